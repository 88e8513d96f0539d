"""From a file of questions to a comparison: a new one, or the one that this file began."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rebut.engine.format import Job
from rebut.record import runs
from rebut.record.store import Store
from rebut.runner.assembly import Assembly, assemble
from rebut.runner.config import Config
from rebut.runner.settings import Settings
from rebut.studies.caps import carry_on
from rebut.studies.comparison.questions import draw, read_questions
from rebut.text import counted, digest


def assemble_comparison(
    job: Job[Any, Any], file: str, options: Mapping[str, Any], settings: Settings, config: Config, store: Store
) -> Assembly:
    """If the options hold the `questions`, then `file` is only the comparison's name."""
    name = file if "questions" in options else Path(file).name
    questions = options.get("questions") or read_questions(Path(file).expanduser())
    if (sample := options.get("sample")) is not None:
        seed = settings.get("seed")
        questions = draw(questions, sample, (config.seed or 0) if seed is None else seed)
    formats = {each: config.formats.get(each, {}) for each in ("solo", "panel", "decide")}
    formats["panel"] = formats["panel"] | {"escalate": False}
    title = f"{name}: five formats on {counted(len(questions), 'question')}"
    assembly = assemble(job, title, {"questions": questions, "formats": formats}, settings, config, store)

    spec = assembly.spec
    alike = spec.model_dump(mode="json", exclude={"question", "limits", "models", "skipped"})
    identity = spec.options["identity"] = digest(alike, [each.digest for each in assembly.files])
    same = (run for run in runs.of_format(store, job.name) if run.spec["options"]["identity"] == identity)
    return carry_on(assembly, None if options.get("new") else next(same, None), config, settings)
