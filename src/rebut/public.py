"""Every name that `import rebut` offers. Programs may rely on these from one release to the next."""

from rebut.api.documents import preview, preview_async
from rebut.api.formats import (
    check,
    check_async,
    decide,
    decide_async,
    match,
    match_async,
    panel,
    panel_async,
    plan,
    plan_async,
    research,
    research_async,
    run,
    run_async,
    solo,
    solo_async,
)
from rebut.api.models import list_models, list_models_async
from rebut.api.reopening import (
    ask,
    ask_async,
    cancel,
    cancel_async,
    contest,
    contest_async,
    rejudge,
    rejudge_async,
    reopen,
    reopen_async,
    resume,
    resume_async,
)
from rebut.api.stored import (
    adopt,
    adopt_async,
    audit,
    audit_async,
    cases,
    cases_async,
    delete,
    delete_async,
    export,
    export_async,
    export_site,
    export_site_async,
    runs,
    runs_async,
    show,
    show_async,
    source_text,
    source_text_async,
)
from rebut.api.studies import (
    compare,
    compare_async,
    estimate,
    estimate_async,
    rate,
    rate_async,
    tournament,
    tournament_async,
    worker,
    worker_async,
)
from rebut.beliefs import Beliefs
from rebut.case.beliefs import Snapshot
from rebut.case.claims import Claim, Evidence
from rebut.clerk.checks.quotes import find_quote
from rebut.engine.approval import Approval
from rebut.engine.pauses import Interjection, Pause
from rebut.errors import InputError, RebutError, StoreError
from rebut.formats.ask.types import AskResult
from rebut.formats.check.contest import ContestResult
from rebut.formats.check.types import CheckResult
from rebut.formats.decide.panel.types import PanelResult
from rebut.formats.decide.solo import SoloResult
from rebut.formats.decide.types import DecideResult
from rebut.formats.match.types import MatchResult
from rebut.formats.plan.types import PlanResult
from rebut.formats.research.types import ResearchResult
from rebut.record.events import Event
from rebut.record.results import Estimate, Record, Result, RunSummary
from rebut.runner.checkup import ModelList
from rebut.sources.preview import Preview
from rebut.studies.comparison.types import CompareResult
from rebut.studies.types import Leaderboard, TournamentResult
from rebut.tools.tool import Tool, tool

__all__ = [
    "Approval",
    "AskResult",
    "Beliefs",
    "CheckResult",
    "Claim",
    "CompareResult",
    "ContestResult",
    "DecideResult",
    "Estimate",
    "Event",
    "Evidence",
    "InputError",
    "Interjection",
    "Leaderboard",
    "MatchResult",
    "ModelList",
    "PanelResult",
    "Pause",
    "PlanResult",
    "Preview",
    "RebutError",
    "Record",
    "ResearchResult",
    "Result",
    "RunSummary",
    "Snapshot",
    "SoloResult",
    "StoreError",
    "Tool",
    "TournamentResult",
    "adopt",
    "adopt_async",
    "ask",
    "ask_async",
    "audit",
    "audit_async",
    "cancel",
    "cancel_async",
    "cases",
    "cases_async",
    "check",
    "check_async",
    "compare",
    "compare_async",
    "contest",
    "contest_async",
    "decide",
    "decide_async",
    "delete",
    "delete_async",
    "estimate",
    "estimate_async",
    "export",
    "export_async",
    "export_site",
    "export_site_async",
    "find_quote",
    "list_models",
    "list_models_async",
    "match",
    "match_async",
    "panel",
    "panel_async",
    "plan",
    "plan_async",
    "preview",
    "preview_async",
    "rate",
    "rate_async",
    "rejudge",
    "rejudge_async",
    "reopen",
    "reopen_async",
    "research",
    "research_async",
    "resume",
    "resume_async",
    "run",
    "run_async",
    "runs",
    "runs_async",
    "show",
    "show_async",
    "solo",
    "solo_async",
    "source_text",
    "source_text_async",
    "tool",
    "tournament",
    "tournament_async",
    "worker",
    "worker_async",
]
