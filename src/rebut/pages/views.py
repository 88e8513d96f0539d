"""What a run's page reads. The server and a static site give the same."""

from collections.abc import Mapping

from pydantic import BaseModel, Field, SerializeAsAny

from rebut.errors import NoSuchRun
from rebut.record.blocks import Block, Items, Table, Text
from rebut.record.documents import Document, named_by
from rebut.record.results import Result
from rebut.remedies import for_pages
from rebut.report import document, plots
from rebut.report.plots import Drawing
from rebut.runner.registry import find_format, installed
from rebut.stats.games import elo_steps
from rebut.studies.standings import games_of
from rebut.studies.types import TournamentResult


class EloStep(BaseModel):
    debate: str
    ratings: dict[str, float]


class View(BaseModel):
    """All that a run's page shows, besides its events."""

    result: SerializeAsAny[Result]
    memo: list[Block]
    contestable: bool
    rejudgeable: bool
    elo: list[EloStep] = []
    drawings: dict[int, Drawing] = Field(default={}, description="The plots of the memo's tables, by their index.")
    whiskers: dict[str, Drawing] = Field(default={}, description="Each interval of those plots alone, by its label.")


class Passage(BaseModel):
    """A span of a source, as the run read it, between the text around it."""

    source: str
    before: str
    quote: str
    after: str


def view(result: Result) -> View:
    format = find_format(result.format) if result.format in installed() and result.status == "complete" else None
    scored = [each for each in result.debates if each.winner] if isinstance(result, TournamentResult) else []
    result = _in_page_words(result)
    memo = list(map(_block_in_page_words, document.memo(result)))
    tables = {n: block for n, block in enumerate(memo) if isinstance(block, Table)}
    return View(
        result=result,
        memo=memo,
        drawings={n: drawing for n, table in tables.items() if (drawing := plots.draw(table))},
        whiskers={k: v for table in tables.values() if table.plot for k, v in plots.whiskers(table.plot).items()},
        contestable=bool(format and format.contestable),
        rejudgeable=bool(format and format.judge),
        elo=[EloStep(debate=e.id, ratings=step) for e, step in zip(scored, elo_steps(games_of(scored)), strict=True)],
    )


def _in_page_words(result: Result) -> Result:
    reason = result.stop_reason and for_pages(result.stop_reason)
    return result.model_copy(update={"stop_reason": reason, "notices": list(map(for_pages, result.notices))})


def _block_in_page_words(block: Block) -> Block:
    if isinstance(block, Text):
        return block.model_copy(update={"text": for_pages(block.text)})
    return Items(items=list(map(for_pages, block.items))) if isinstance(block, Items) else block


def passage(documents: Mapping[str, Document], source: str, start: int, end: int, reach: int) -> Passage:
    """A memo leaves out the folder that its sources share, so the shortest path that ends so is the one meant."""
    if (name := min(named_by(source, documents), key=len, default=None)) is None:
        raise NoSuchRun("This run does not keep that source.")
    text, end = documents[name].text, max(start, end)
    before = "…" * (start > reach) + text[max(0, start - reach) : start]
    after = text[end : end + reach] + "…" * (end + reach < len(text))
    return Passage(source=name, before=before, quote=text[start:end], after=after)
