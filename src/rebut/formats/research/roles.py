"""The one place where `research` picks the roles for small models or those for capable ones."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rebut.case.beliefs import Snapshot
from rebut.engine.debate import Debate
from rebut.formats.research.director import CapableDirector, SmallDirector
from rebut.formats.research.extractor import CapableScouts
from rebut.formats.research.judge import capable_verdict, small_verdict
from rebut.formats.research.scouts import Scouts
from rebut.formats.research.selector import SmallScouts
from rebut.formats.research.types import Research, Verdict


class Roles(NamedTuple):
    director: type[CapableDirector | SmallDirector]
    scouts: type[Scouts]
    judge: Callable[[Debate, Research, Snapshot], Awaitable[Verdict]]


def pick_roles(debate: Debate) -> Roles:
    return Roles(
        director=SmallDirector if debate.spec.keyless else CapableDirector,
        scouts=SmallScouts if debate.spec.keyless else CapableScouts,
        judge=small_verdict if debate.spec.keyless else capable_verdict,
    )
