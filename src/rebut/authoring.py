"""What a format of your own is written with. Programs may rely on these names from one release to the next."""

from rebut.case.claims import Claim
from rebut.clerk.arguing import Point
from rebut.clerk.checks.inspection import Draft
from rebut.clerk.checks.sums import Sum
from rebut.clerk.clerk import Clerk
from rebut.clerk.search.source_search import Dossier
from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format
from rebut.engine.replies import Reply
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompts
from rebut.options.base import Options
from rebut.record.blocks import Claims, Heading, Items, Quotes, Table, Text
from rebut.record.results import Outcome, Result

__all__ = [
    "Claim",
    "Claims",
    "Clerk",
    "Debate",
    "Dossier",
    "Draft",
    "Expected",
    "Format",
    "Heading",
    "Items",
    "Options",
    "Outcome",
    "Point",
    "Prompts",
    "Quotes",
    "Reply",
    "Result",
    "Seat",
    "Sum",
    "Table",
    "Text",
]
