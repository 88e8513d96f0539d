"""The ways in which a job ends without a result."""

from collections.abc import Iterable
from difflib import get_close_matches

CANCELLED = "Cancelled."


class RebutError(Exception):
    """Base of the errors that Rebut raises on purpose. The message names the cause and the remedy."""


class InputError(RebutError):
    """Bad input or configuration, found before anything was spent. The command exits with status 2."""


class NoSuchRun(InputError):
    """No stored run has that id."""


class Stopped(RebutError):
    """The run cannot go on now, and can be resumed. The command exits with status 3."""


class Incomplete(Stopped):
    """The run lacks a turn or a quorum that it needs. Other runs may still do well."""


class StoreError(Stopped):
    """The store cannot be read or written, as when the disk is full."""


class Superseded(StoreError):
    """Another process has taken the run over, so this one may write no more to it."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """Suggest the valid name nearest to a misspelt one, or else list them all."""
    names = sorted(valid)
    close = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."
