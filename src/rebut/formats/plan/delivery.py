"""What the executor delivered, and what code can check of it."""

import re
from collections.abc import Sequence

from rebut.case.entries import Concluded
from rebut.clerk.checks.tracing import Known
from rebut.formats.plan.setting import Setting
from rebut.formats.plan.types import PlanStep
from rebut.tools.moves import FINISH, Move
from rebut.tools.toolbox import ToolUse

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_EVERYDAY = re.compile(r"\d|10|12|24|52|60|100|365|1000")  # Counts, numbering and conversions need no source.
_OWN_WORK = ("calculate", "write_file")


class Delivery:
    def __init__(self, setting: Setting, plan: Sequence[PlanStep], uses: Sequence[ToolUse], ending: Move) -> None:
        self._setting, self.plan, self.uses = setting, plan, list(uses)
        self.declared_done, self.account = ending.tool == FINISH, ending.summary
        self.files = {  # Each as it was last written.
            change.path: str(use.arguments["content"])
            for use in uses
            for change in use.changes
            if use.tool == "write_file"
        }

    @property
    def untraced(self) -> dict[str, list[str]]:
        """Return, by file, the figures that come from nothing that was read or soundly calculated."""
        known = self._known(*self._sound_results)
        found = {path: _worth_tracing(known.untraced_figures(text)) for path, text in self.files.items()}
        return {path: items for path, items in found.items() if items}

    def mark(self, prose: str) -> str:
        """Add a warning after each figure or quotation in `prose` that is not in the work or its sources."""
        seen = (f"{' '.join(map(str, use.arguments.values()))}\n{use.output}" for use in self.uses)
        numbering = " ".join(map(str, range(len(self.uses) + len(self.plan) + 1)))  # Of steps and calls.
        return self._known(*seen, numbering).mark(prose)

    def unused(self) -> list[ToolUse]:
        """Return the files that were read and have figures, none of which went into a calculation or a file."""
        own = (str(use.arguments.get("expression", "")) for use in self.uses if use.ok)
        used = _numbers(" ".join([*own, *self.files.values()]))
        reads = {use.path: use for use in self.uses if use.ok and use.tool == "read_file"}
        return [use for use in reads.values() if used and (given := _numbers(use.output)) and not given & used]

    @property
    def _sources(self) -> list[str]:
        """Return the texts that a figure may come from. Reading back what the run wrote is no source for it."""
        texts, written = [passage.text for passage in self._setting.passages], set[str]()
        case = self._setting.debate.case
        texts += [
            *(claim.text for claim in case.claims if claim.stands),
            *(decision.model_dump_json() for decision in case.all(Concluded)),
        ]
        texts += (use.output for use in self._setting.reading.uses if use.ok and use.path not in self.files)
        for use in self.uses:
            written |= {change.path for change in use.changes}
            if use.ok and use.tool not in _OWN_WORK and use.path.removeprefix("./") not in written:
                texts.append(use.output)
        return texts

    @property
    def _sound_results(self) -> list[str]:
        """Return the results of the calculations whose own inputs can be traced."""
        results: list[str] = []
        calculations = [use for use in self.uses if use.ok and use.tool == "calculate"]
        for use in calculations:
            inputs = "; ".join(_NUMBER.findall(str(use.arguments["expression"])))
            if not _worth_tracing(self._known(*results).untraced_figures(inputs)):
                results.append(use.output)
        return results

    def _known(self, *more: str) -> Known:
        spec = self._setting.debate.spec
        names = [*self._setting.files, *(use.path for use in (*self._setting.reading.uses, *self.uses))]
        return Known([spec.question, spec.context, *names, *self._sources, *more])


def unmet(plan: Sequence[PlanStep], uses: Sequence[ToolUse]) -> list[PlanStep]:
    """Return the steps that need a tool and for which no call worked."""
    return [step for step in plan if step.tool and not any(use.ok and use.step == step.number for use in uses)]


def _worth_tracing(found: list[str]) -> list[str]:
    return [figure for figure in found if not _EVERYDAY.fullmatch(figure)]


def _numbers(text: str) -> set[float]:
    return {float(number) for number in _worth_tracing(_NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text)))}
