import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rebut
from rebut.case import confidence as maths
from rebut.case.graph import Graph
from rebut.case.ledger import Entry, GapOpened, GapResolved, Linked, Observed
from rebut.clerk.meaning import relations


def said(text, source, **fields):
    return Observed(text=text, source=source, **{"kind": "measurement", "confidence": 1} | fields)


def link(a, b, relation):
    return Linked(between=tuple(sorted((a.id, b.id))), relation=relation)


def snapshot(*changes, trust=None):
    graph = Graph(trust)
    graph.apply(Entry(change=change, agent="", cause="") for change in changes)
    return graph.snapshot()


def chorus(text, count, **fields):
    """Independent sources that make one point."""
    voices = [said(text, f"{text} {n}", **fields) for n in range(count)]
    return [*voices, *(link(voices[0], voice, "same") for voice in voices[1:])]


@pytest.mark.parametrize(("sources", "tier"), [(1, "weak"), (2, "contested"), (3, "established")])
def test_confidence_grows_with_independent_sources(sources, tier):
    [belief] = snapshot(*chorus("Up", sources)).beliefs
    assert (belief.tier, belief.independent_sources) == (tier, sources)
    assert belief.confidence == pytest.approx(1 - 0.61**sources, abs=1e-4)


def test_nobody_looked_differs_from_forty_findings_split():
    up, down = chorus("Up", 20), chorus("Down", 20)
    split, nothing = snapshot(*up, *down, link(up[0], down[0], "contradicts")), snapshot(GapOpened(text="Which way?"))
    assert [(belief.direction, belief.amount, belief.tier) for belief in split.beliefs] == [(0.5, 1, "contested")] * 2
    assert (split.clarity.decision_resolution, nothing.clarity.decision_resolution) == (0, 0)
    assert split.clarity.knowledge_certainty > nothing.clarity.knowledge_certainty == nothing.clarity.score == 0
    assert nothing.moves[0].value == 1 > 0.1 > split.moves[0].value


def test_kind_and_trust_weigh_evidence():
    def confidence(trust=None, **fields):
        return snapshot(said("Up", "https://lab.example/a", **fields), trust=trust).beliefs[0].confidence

    assert confidence(kind="opinion") < confidence() == confidence({"other.example": 5})
    assert confidence({"lab.example": 3}) > 0.7
    assert confidence({"*.example/*": 3, "lab.example/a": 0}) == 0


@given(st.integers(0, 60))
def test_a_conflict_holds_clarity_down_however_much_else_is_read(more):
    up, down = chorus("Up", 3), chorus("Down", 3)
    rest = [voice for n in range(more) for voice in chorus(f"Fact {n}", 4)]
    assert snapshot(*up, *down, *rest, link(up[0], down[0], "contradicts")).clarity.score <= 0.5
    assert snapshot(*up, *down, *rest, link(up[0], down[0], "possible")).clarity == snapshot(*up, *down, *rest).clarity


STATEMENTS = st.builds(
    said,
    st.sampled_from("abcd"),
    st.sampled_from("xyz"),
    confidence=st.sampled_from([0, 0.3, 1]),
    side=st.sampled_from(["for", "against", None]),
)


@st.composite
def ledgers(draw):
    statements, gap = draw(st.lists(STATEMENTS, min_size=1, max_size=8)), GapOpened(text="Why?")
    one = st.sampled_from(statements)
    links = draw(st.lists(st.builds(link, one, one, st.sampled_from(["same", "contradicts", "possible"])), max_size=6))
    return [*statements, *links, gap, *([GapResolved(gap=gap.id, by=[draw(one).id])] * draw(st.booleans()))]


@given(ledgers(), st.randoms(use_true_random=False))
def test_a_graph_depends_on_neither_the_order_nor_the_repetition_of_its_entries(changes, random):
    shuffled = changes + random.sample(changes, len(changes) // 2)
    random.shuffle(shuffled)
    graph = snapshot(*changes)
    assert snapshot(*shuffled) == graph
    for channels in (graph.clarity, *graph.clarity.sides.values()):
        assert all(0 <= value <= 1 for value in channels.model_dump(exclude={"sides"}).values())


def test_information_gain_is_that_of_a_beta_distribution():
    assert maths._information(1, 1) == pytest.approx(math.log(2) - 0.5)
    assert maths.gain(0, 0) == 1 > maths.gain(1, 1) > maths.gain(5, 5) > 0


@pytest.mark.parametrize(
    ("a", "b", "different"),
    [
        ("Output was 5 GW in 2010.", "Output was 9 GW in 2012.", True),
        ("Most power in Norway is hydro.", "Most power in Poland is coal.", True),
        ("Norway gets most power from dams.", "Poland gets little power from dams.", True),
        ("Output was 5 GW in 2010.", "In 2010, output was 9 GW.", False),
        ("The Nurek dam is the tallest.", "Nurek in Tajikistan is not the tallest dam.", False),
        ("Prices rose by a third.", "Prices fell.", False),
    ],
)
def test_different_years_places_and_subjects_are_told_apart(a, b, different):
    assert relations.about_different_things(a, b) == relations.about_different_things(b, a) == different


def test_agents_share_a_namespace_that_persists(database):
    with rebut.Beliefs("tram", "scout") as scout, rebut.Beliefs("tram", "critic") as critic:
        scout.add("Decide on the tram", "goal")
        [gap] = scout.add("What will the line cost?", "gap")
        critic.after("Budget\n\nThe line will cost 40 million to build.", "budget.txt")
        scout.resolve(gap)
        assert critic.read() == scout.read()

    later = rebut.Beliefs("tram", "reader")
    graph = later.read()
    assert (graph.gaps[0].resolved_by, graph.beliefs[0].evidence[0].location) == ([graph.beliefs[0].id], "line 3")
    assert all(text in later.before() for text in ("Goal: Decide on the tram", "40 million", "resolved: What will"))
    ledger = json.loads(json.dumps(later.snapshot()))["ledger"]
    assert [(entry["agent"], entry["cause"]) for entry in ledger[2:]] == [
        ("critic", "read budget.txt"),
        ("scout", "resolved"),
    ]
    assert rebut.Beliefs("other").read().beliefs == []


def test_a_gap_closes_only_on_evidence():
    beliefs = rebut.Beliefs("tram")
    beliefs.add("What will the line cost?", "gap")
    beliefs.add("Swans nest beside the river.")
    for gap, by in [("what will the line cost", None), ("What will the line cost?", "B0"), ("Who?", None)]:
        with pytest.raises(rebut.InputError, match=r"only on evidence|no gap"):
            beliefs.resolve(gap, by)


def test_copies_and_rereading_count_once_and_independent_reports_add_up():
    beliefs, page = rebut.Beliefs("tram"), "The line carried 9 million people last year."
    for source in ("wire", "wire", "paper", "blog"):
        beliefs.after(page, source)
    [belief] = beliefs.read().beliefs
    assert (belief.independent_sources, belief.sources) == (1, ["blog", "paper", "wire"])
    beliefs.add(page, source="our own count")
    assert beliefs.read().beliefs[0].independent_sources == 2


def test_without_models_a_conflict_is_only_ever_possible():
    beliefs = rebut.Beliefs("tram")
    for source, text in enumerate(
        ["The line is safe.", "The line is not safe.", "It cost 5 in 2010.", "It cost 9 in 2012."]
    ):
        beliefs.add(text, source=str(source))
    assert ([conflict.status for conflict in beliefs.read().contradictions], beliefs.read().clarity.coherence) == (
        ["possible"],
        1,
    )


def test_the_order_of_pages_and_of_agents_at_work_together_does_not_matter(database):
    pages = [
        (f"Bridge {name} carries heavy {name} traffic {n % 2}.", f"s{n}") for name in ("oak", "elm") for n in range(2)
    ]
    in_turn = rebut.Beliefs("in turn")
    for page in pages * 2:
        in_turn.after(*page)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda page: rebut.Beliefs("at once").after(*page), pages[::-1]))
    assert rebut.Beliefs("at once").read() == in_turn.read()


def test_only_a_few_neighbours_are_compared_however_large_the_graph(monkeypatch):
    beliefs, compared = rebut.Beliefs("big"), []
    beliefs.add([f"Stop number {n} of the tram line is busy." for n in range(300)])
    monkeypatch.setattr(
        relations, "by_words", lambda pairs, real=relations.by_words: compared.extend(pairs) or real(pairs)
    )
    beliefs.after("The last stop of the tram line is busy.", "page")
    assert len(compared) == 3


@pytest.mark.parametrize("wrong", [{"text": " "}, {"confidence": 2}, {"kind": "rumour"}, {"type": "wish"}])
def test_a_bad_addition_is_refused_and_stores_nothing(wrong):
    beliefs = rebut.Beliefs("tram")
    with pytest.raises(rebut.InputError):
        beliefs.add(**{"text": "Fine."} | wrong)
    assert beliefs.snapshot()["ledger"] == []
