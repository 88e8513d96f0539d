"""What a format of your own is written with. Programs may rely on these names from one release to the next."""

from rebut.engine.debate import Debate
from rebut.engine.format import Expected, Format, Options
from rebut.engine.replies import Reply
from rebut.engine.seat import Seat
from rebut.engine.templates import Prompts
from rebut.evidence.arguing import Point
from rebut.evidence.clerk import Clerk, Draft
from rebut.evidence.retrieval import Dossier
from rebut.record.blocks import Claim, Claims, Heading, Items, Quotes, Table, Text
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
    "Table",
    "Text",
]
