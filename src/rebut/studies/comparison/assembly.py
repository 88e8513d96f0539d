"""From a file of questions to a comparison: a new one, or the one that this file began."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rebut.case.motion import parse_motion
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import runs
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config
from rebut.runner.preparation import assemble
from rebut.runner.settings import Settings
from rebut.sources.candidates import as_list
from rebut.studies.caps import carry_on, has_same_sources
from rebut.studies.comparison.types import CompareOptions
from rebut.studies.holdings import Documents
from rebut.studies.questions import Question, draw, read_questions, unread_answers
from rebut.text import counted


def assemble_comparison(
    job: Job[Any, Any], file: str, options: Mapping[str, Any], settings: Settings, config: Config, store: Store
) -> Assembly:
    """If the options hold the `questions`, then `file` is only a name, and their documents are among the uploads."""
    path = None if "questions" in options else Path(file).expanduser()
    questions = read_questions(path) if path else options["questions"]
    if (sample := options.get("sample")) is not None:
        seed = settings.get("seed")
        questions = draw(questions, sample, (config.seed or 0) if seed is None else seed)
    formats = {name: config.formats.get(name, {}) for name in ("solo", "panel", "decide")}
    formats["panel"] = formats["panel"] | {"escalate": False}
    formats["decide"] = formats["decide"] | {"confirm": False, "join": False}

    documents = Documents(questions, path, as_list(settings.get("docs")))
    title = f"{path.name if path else file}: five formats on {counted(len(questions), 'question')}"
    chosen = {"questions": questions, "formats": formats}
    assembly = assemble(job, title, chosen, {**settings, "docs": documents.to_read}, config, store)

    spec = assembly.spec
    if spec.card("judge").small:
        _require_sides(questions)
    assembly.notes += unread_answers(questions)
    spec.options["holdings"] = documents.share_out(assembly, [Path(file).name]).model_dump(mode="json")
    assembly = replace(assembly, spec=spec)  # The old one has cached its options without the holdings.
    same = (
        run
        for run in runs.of_format(store, job.name)
        if _setting(Spec.model_validate(run.spec)) == _setting(spec) and has_same_sources(store, run, assembly)
    )
    return carry_on(assembly, None if options.get("new") else next(same, None), config, settings)


def _setting(spec: Spec) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return all that two runs of one comparison have in common, besides their sources."""
    options = CompareOptions.model_validate(spec.options).model_dump(exclude={"holdings": {"tokens"}})
    may_differ = {"question", "limits", "models", "served", "seat_tests", "skipped", "temporal", "options"}
    return spec.model_dump(exclude=may_differ), options


def _require_sides(questions: Sequence[Question]) -> None:
    for question in (question for question in questions if not question.options):
        try:
            parse_motion(question.text)
        except InputError as error:
            raise InputError(
                f"On {question.place}: {error} Or add a column of options, which small models need."
            ) from None
