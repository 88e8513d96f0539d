"""Every name that `import rebut` offers. Programs may rely on these from one release to the next."""

from rebut.api import (
    audit,
    audit_async,
    check,
    check_async,
    decide,
    decide_async,
    delete,
    delete_async,
    estimate,
    estimate_async,
    export,
    export_async,
    match,
    match_async,
    plan,
    plan_async,
    rate,
    rate_async,
    rejudge,
    rejudge_async,
    research,
    research_async,
    resume,
    resume_async,
    runs,
    runs_async,
    show,
    show_async,
    source_text,
    source_text_async,
    tournament,
    tournament_async,
)
from rebut.beliefs import Beliefs
from rebut.engine.approval import Approval
from rebut.engine.tools import Tool, tool
from rebut.errors import InputError, RebutError, StoreError
from rebut.evidence.beliefs.types import Snapshot
from rebut.evidence.quotes import find_quote
from rebut.formats.check.types import CheckResult
from rebut.formats.decide.types import DecideResult
from rebut.formats.match.types import MatchResult
from rebut.formats.plan.types import PlanResult
from rebut.formats.research.types import ResearchResult
from rebut.record.blocks import Claim, Evidence
from rebut.record.events import Event
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.studies.types import Leaderboard, TournamentResult

__all__ = [
    "Approval",
    "Beliefs",
    "CheckResult",
    "Claim",
    "DecideResult",
    "Estimate",
    "Event",
    "Evidence",
    "InputError",
    "Leaderboard",
    "MatchResult",
    "PlanResult",
    "RebutError",
    "Record",
    "ResearchResult",
    "Result",
    "RunSummary",
    "Snapshot",
    "StoreError",
    "Tool",
    "TournamentResult",
    "audit",
    "audit_async",
    "check",
    "check_async",
    "decide",
    "decide_async",
    "delete",
    "delete_async",
    "estimate",
    "estimate_async",
    "export",
    "export_async",
    "find_quote",
    "match",
    "match_async",
    "plan",
    "plan_async",
    "rate",
    "rate_async",
    "rejudge",
    "rejudge_async",
    "research",
    "research_async",
    "resume",
    "resume_async",
    "runs",
    "runs_async",
    "show",
    "show_async",
    "source_text",
    "source_text_async",
    "tool",
    "tournament",
    "tournament_async",
]
