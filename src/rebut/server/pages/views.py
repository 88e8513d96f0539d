"""What a run's page reads. The server and a static site give the same."""

from pydantic import BaseModel, Field, SerializeAsAny

from rebut.case.claims import SIDES
from rebut.formats.decide.protocol import ENDED_EARLY
from rebut.formats.decide.types import Decision
from rebut.record import ballots, runs
from rebut.record.blocks import Block, IntervalPlot, Items, Table, Text
from rebut.record.history import ASIDES, history_of
from rebut.record.results import Result
from rebut.record.runs import StoredRun
from rebut.record.store import Store
from rebut.remedies import Remedy, advice_in
from rebut.report import document, plots
from rebut.report.plots import Drawing
from rebut.runner.origins import is_older
from rebut.runner.registry import find_format, installed
from rebut.server.pages.arena import Agreement, agreement
from rebut.server.pages.formulas import Formulas, formulas_of
from rebut.server.pages.links import Link, links
from rebut.server.pages.wording import page_words, sources_in_page_words
from rebut.stats.games import elo_steps
from rebut.studies import truth_memo
from rebut.studies.biases import Bias, biases
from rebut.studies.leaderboard import ratings_plot
from rebut.studies.registry import RANKINGS, size_of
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
    keyless: bool = Field(description="No model argued or ruled, so nothing could weigh an objection.")
    is_older: bool = Field(description="Its case has moved on, so going on from it makes a what-if.")
    has_folders: bool = Field(description="Its case came from folders or files that can be read again.")
    opening: list[Block] = Field(description="What the format's own memo has before its first heading.")
    remedy: str | None = Field(description="What would let a stopped run go on, as in an error.")
    needed_budget: float | None = Field(description="If the budget stopped it, the least that allows its next call.")
    routine_notes: list[str] = Field(description="The notices about models and procedure, which qualify no answer.")
    formulas: dict[str, Formulas] = Field(description="By claim, so that a reader can try other figures.")
    links: list[Link]
    planned: int = Field(description="A study's debates or questions.")
    budget: float
    elo: list[EloStep] = []
    biases: list[Bias] = []
    people: Agreement | None = Field(default=None, description="Visitors against juries, in a tournament.")
    drawings: dict[int, Drawing] = Field(default={}, description="The plots of the memo's tables, by their index.")
    whiskers: dict[str, Drawing] = Field(default={}, description="A leaderboard's intervals, by model or bias.")
    truth_plot: Drawing | None = None


def view(store: Store, run: StoredRun, stored: Result) -> View:
    """Lay out a run's result: the whole of it for its owner, or what may be shared for a site."""
    result, advice = _in_page_words(stored), advice_in(stored.stop_reason or "")
    format = find_format(result.format) if result.format in installed() and result.status == "complete" else None
    memo = list(map(_block_in_page_words, document.memo(result)))
    shown = View(
        result=result,
        memo=memo,
        opening=list(map(_block_in_page_words, document.opening(result))),
        drawings=_drawings(memo),
        contestable=bool(format and format.contestable),
        rejudgeable=bool(format and format.judge),
        keyless=run.spec.get("keyless", False),
        is_older=bool(format) and run.link not in ASIDES and is_older(history_of(store, run.case), run.id),
        has_folders=bool(format and format.judge and runs.case_of(store, run).sources.folders),
        remedy=advice.remedy.name.lower() if advice else None,
        needed_budget=float(advice.blanks["needed"]) if advice and "needed" in advice.blanks else None,
        routine_notes=[page_words(notice) for notice in stored.notices if _is_routine(notice, run)],
        formulas=formulas_of(result.claims) if isinstance(result, Decision) else {},
        links=links(store, run),
        planned=size_of(run),
        budget=run.spec["limits"]["budget"],
    )
    if isinstance(result, TournamentResult):
        _add_leaderboard(shown, result)
        shown.people = agreement(ballots.cast_in(store, run.id))
    return shown


def _drawings(memo: list[Block]) -> dict[int, Drawing]:
    tables = {index: block for index, block in enumerate(memo) if isinstance(block, Table)}
    return {index: drawing for index, table in tables.items() if (drawing := plots.draw(table))}


def _add_leaderboard(shown: View, result: TournamentResult) -> None:
    scored = [debate for debate in result.debates if debate.winner]
    steps = zip(scored, elo_steps(games_of(scored)), strict=True)
    shown.elo = [EloStep(debate=debate.id, ratings=ratings) for debate, ratings in steps]
    shown.biases = biases(result.analysis) if result.analysis else []
    leanings = IntervalPlot(rows=[bias.interval for bias in shown.biases if bias.interval], reference=0)
    if result.truth and (plot := truth_memo.plot(result.truth, result.ratings)).points:
        shown.truth_plot = plots.scatter(plot)
    shown.whiskers = plots.whiskers(ratings_plot(result.ratings)) | plots.whiskers(leanings)


def _in_page_words(result: Result) -> Result:
    worded = {
        "stop_reason": result.stop_reason and _with_seat_titles(page_words(result.stop_reason), result),
        "notices": list(map(page_words, result.notices)),
        "memo": list(map(_block_in_page_words, result.memo)),
        "sources": sources_in_page_words(result.sources),
    }
    return result.model_copy(update=worded)


def _with_seat_titles(reason: str, result: Result) -> str:
    """Name an advocate as its turns do. Among several options, the roles bull and bear take turns to play them."""
    if not isinstance(result, Decision):
        return reason
    is_two_sided = [option.id for option in result.options] == list(SIDES)
    for role in ("bull", "bear"):
        title = f"the {role.capitalize()}" if is_two_sided else "an Advocate"
        reason = reason.replace(f"{role} ({result.cast.get(role)})", f"{title} ({result.cast.get(role)})")
    return reason[:1].upper() + reason[1:]


def _is_routine(notice: str, run: StoredRun) -> bool:
    """Tell whether a notice can wait behind a click. In a ranking, whatever is said of a model bears on the result."""
    if run.format in RANKINGS:
        return False
    if advice := advice_in(notice):
        return advice.remedy is Remedy.VARY_CAST
    models = [*run.spec["cast"].values(), *run.spec.get("encoders", {}).values()]
    return notice.startswith(ENDED_EARLY) or any(model in notice for model in models)


def _block_in_page_words(block: Block) -> Block:
    if isinstance(block, Text):
        return block.model_copy(update={"text": page_words(block.text)})
    return Items(items=list(map(page_words, block.items))) if isinstance(block, Items) else block
