"""From a file of questions to a comparison: a new one, or the one that this file began."""

from pathlib import Path

from rebut.record import runs
from rebut.record.store import Store
from rebut.runner.assembly import assemble
from rebut.runner.config import load_config
from rebut.runner.settings import Settings
from rebut.studies.comparison.planning import FORMAT
from rebut.studies.comparison.questions import draw, read_questions
from rebut.studies.launching import Entered
from rebut.text import counted, digest


def enter(store: Store, path: Path, settings: Settings, *, sample: int | None, new: bool) -> Entered:
    config, questions = load_config(settings.get("config")), read_questions(path)
    if sample is not None:
        seed = settings.get("seed")
        questions = draw(questions, sample, (config.seed or 0) if seed is None else seed)
    formats = {name: config.formats.get(name, {}) for name in ("solo", "panel", "decide")}
    formats["panel"] = formats["panel"] | {"escalate": False}
    title = f"{path.name}: five formats on {counted(len(questions), 'question')}"
    assembly = assemble(FORMAT, title, {"questions": questions, "formats": formats}, settings, config, store)

    spec = assembly.spec
    alike = spec.model_dump(mode="json", exclude={"question", "limits", "models", "skipped"})
    identity = spec.options["identity"] = digest(alike, [each.digest for each in assembly.files])
    same = (run for run in runs.of_format(store, FORMAT.name) if run.spec["options"]["identity"] == identity)
    return Entered.of(assembly, None if new else next(same, None), config, settings)
