"""Every name that `import rebut` offers. Programs may rely on these from one release to the next."""

from rebut.api import (
    audit,
    audit_async,
    decide,
    decide_async,
    delete,
    delete_async,
    estimate,
    estimate_async,
    export,
    export_async,
    rejudge,
    rejudge_async,
    resume,
    resume_async,
    runs,
    runs_async,
    show,
    show_async,
    source_text,
    source_text_async,
)
from rebut.errors import InputError, RebutError, StoreError
from rebut.evidence.quotes import find_quote
from rebut.formats.decide.types import DecideResult
from rebut.record.blocks import Claim, Evidence
from rebut.record.events import Event
from rebut.record.results import Estimate, Record, Result, RunSummary

__all__ = [
    "Claim",
    "DecideResult",
    "Estimate",
    "Event",
    "Evidence",
    "InputError",
    "RebutError",
    "Record",
    "Result",
    "RunSummary",
    "StoreError",
    "audit",
    "audit_async",
    "decide",
    "decide_async",
    "delete",
    "delete_async",
    "estimate",
    "estimate_async",
    "export",
    "export_async",
    "find_quote",
    "rejudge",
    "rejudge_async",
    "resume",
    "resume_async",
    "runs",
    "runs_async",
    "show",
    "show_async",
    "source_text",
    "source_text_async",
]
