"""From a file of questions to a comparison: a new one, or the one that this file began."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from rebut.case.motion import parse_motion
from rebut.engine.format import Job
from rebut.engine.spec import Spec
from rebut.errors import InputError
from rebut.record import runs
from rebut.record.documents import SourceFile
from rebut.record.store import Store
from rebut.runner.assembly import Assembly
from rebut.runner.config import Config
from rebut.runner.preparation import assemble
from rebut.runner.settings import Settings
from rebut.sources.candidates import Upload, as_list, is_url
from rebut.studies.caps import carry_on, has_same_sources
from rebut.studies.comparison.questions import draw, read_questions
from rebut.studies.comparison.types import CompareOptions, Holdings, Question
from rebut.text import counted, estimate_tokens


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

    common = as_list(settings.get("docs"))
    own = {
        question.id: [_located(name, question, path) for name in question.documents]
        for question in questions
        if question.documents
    }
    docs = [*common, *dict.fromkeys(name for names in own.values() for name in names if path)]
    title = f"{path.name if path else file}: five formats on {counted(len(questions), 'question')}"
    chosen = {"questions": questions, "formats": formats}
    assembly = assemble(job, title, chosen, {**settings, "docs": docs}, config, store)

    spec = assembly.spec
    if spec.card("judge").small:
        _require_sides(questions)
    on_disk = [os.fspath(document) for document in common if not isinstance(document, Upload)]
    spec.options["holdings"] = _holdings(assembly.files, questions, own, on_disk).model_dump(mode="json")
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
    return spec.model_dump(exclude={"question", "limits", "models", "skipped", "options"}), options


def _located(name: str, question: Question, file: Path | None) -> str:
    """Resolve a document's path, which is relative to the file of questions and may have been written on Windows."""
    if file is None or is_url(name):
        return name
    found = os.path.realpath(file.parent / Path(name.replace("\\", "/")).expanduser())
    if not os.path.exists(found):  # noqa: PTH110  Path.exists raises on a name too long.
        raise InputError(f"{file}, {question.place}: there is no '{name}'. Separate several documents with ; or |.")
    return found


def _holdings(
    files: Sequence[SourceFile], questions: Sequence[Question], own: Mapping[str, list[str]], common: Sequence[str]
) -> Holdings:
    """Work out which files belong to which questions. A file that was also named for all belongs to none."""
    within: defaultdict[PurePath, list[SourceFile]] = defaultdict(list)
    for file in files if own else ():
        for place in {folder for name in _spellings(file.name) for folder in (name, *name.parents)}:
            within[place].append(file)
    shared = {file.name for path in common for name in _spellings(path) for file in within[name]}
    holdings = Holdings()
    for question in (question for question in questions if question.id in own):
        for given, name in zip(question.documents, own[question.id], strict=True):
            if not within[PurePath(name)]:
                raise InputError(f"Nothing in '{given}', named on {question.place}, could be read.")
        held = {file.name: file for name in own[question.id] for file in within[PurePath(name)]}
        holdings.files[question.id] = [name for name in held if name not in shared]
        holdings.tokens |= {
            file_name: sum(estimate_tokens(d.text) for d in held[file_name].documents)
            for file_name in held.keys() - shared
        }
    return holdings


def _spellings(name: str) -> set[PurePath]:
    return {PurePath(name), PurePath(os.path.realpath(os.path.expanduser(name)))}  # noqa: PTH111


def _require_sides(questions: Sequence[Question]) -> None:
    for question in (question for question in questions if not question.options):
        try:
            parse_motion(question.text)
        except InputError as error:
            raise InputError(
                f"On {question.place}: {error} Or add a column of options, which small models need."
            ) from None
