"""The case's files as a plan sees them: its standing sources, and what its earlier plans wrote."""

from collections.abc import Mapping
from pathlib import Path

from rebut.case.entries import Reported
from rebut.engine.debate import Debate
from rebut.options.plan import PlanOptions
from rebut.tools.workspace import Workspace

_WRITTEN = "written"


def workspace_of(debate: Debate, options: PlanOptions) -> Workspace:
    """Lay the workspace over the case's files. A struck file is out of reach, even if it is in the folder."""
    sources = debate.case.sources
    struck = [file for name in sources.struck if (file := sources.files.get(sources.file_of(name)))]
    withheld = {Path(file.origin) for file in struck if file.origin}
    return Workspace(options.workspace, _standing(debate, options) | _written_earlier(debate), withheld)


def keep_written(debate: Debate, files: Mapping[str, str]) -> None:
    if files:
        debate.case.report(_WRITTEN, files)


def _standing(debate: Debate, options: PlanOptions) -> dict[str, str]:
    """Return the text of each standing source that the workspace does not itself hold, by its path."""
    corpus, files = debate.corpus, debate.case.sources.files
    if corpus is None:
        return {}
    root = Path(options.workspace).resolve()
    held = {name for name, file in files.items() if file.origin and Path(file.origin).is_relative_to(root)}
    held.update(options.renamed.values())
    return {
        source.path: source.document.text
        for source in corpus.sources.values()
        if not (source.file in held or source.name in corpus.successors or source.document.in_corpus)
    }


def _written_earlier(debate: Debate) -> dict[str, str]:
    """Return each file as it was last written, unless it repeats text that has since been struck or changed."""
    written: dict[str, str] = {}
    for entry in debate.case.everywhere(Reported):
        if entry.name == _WRITTEN:
            written.update(entry.value)
    return {path: text for path, text in written.items() if not debate.admissible.traces.found_in(text)}
