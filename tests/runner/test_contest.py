import json
from itertools import combinations

import pytest
from helpers import AGAINST, FOR, MOTION, always, cli, configure, is_ruling, write_files
from hypothesis import given
from hypothesis import strategies as st
from standin.players import ruling
from standin.reading import shown

import rebut
from rebut.case.score import favoured
from rebut.case.stability import by_sources


def names(sources):
    return sorted(source.replace("\\", "/").rpartition("/")[2] for source in sources)


def test_the_memo_says_whether_the_verdict_holds(decide, tmp_path):
    narrow = decide()  # Four sources against two.
    assert (narrow.stability.order_swap, narrow.stability.holds_without_any_one_source) == ("held", False)
    assert names(narrow.stability.pivotal_sources) == sorted(FOR)

    wide = decide(docs=write_files(tmp_path / "wide", FOR | {"shops.txt": AGAINST["shops.txt"]}))
    assert (wide.stability.holds_without_any_one_source, len(wide.stability.turning_sources)) == (True, 3)
    memo = rebut.export(wide.id)
    assert "without any one of them, the evidence score still favours" in memo
    assert "Other judges: none was asked." in memo


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=7))
def test_the_turning_set_is_the_smallest(weights):
    sources = dict(zip("abcdefg", weights, strict=False))

    def weigh(gone):
        kept = [pair for name, pair in sources.items() if name not in gone]
        return {"for": sum(pair[0] for pair in kept), "against": sum(pair[1] for pair in kept)}

    every = (subset for size in range(1, len(sources) + 1) for subset in combinations(sources, size))
    smallest = next((subset for subset in every if favoured(weigh(subset)) != favoured(weigh(()))), ())
    found = by_sources(list(sources), weigh).turning_sources
    assert len(found) == len(smallest)
    assert not found or favoured(weigh(found)) != favoured(weigh(()))


def test_every_ruling_on_a_debate_shows_in_the_others(decide, server):
    original = decide()
    second = rebut.rejudge(original.id, model="compat:judge-2")
    server.script = always(is_ruling, lambda request: ruling(request, "against"))
    third = rebut.rejudge(second.id, model="compat:judge-3")
    rejudged = rebut.show(original.id).stability.rejudged
    assert [(ruling.id, ruling.agrees) for ruling in rejudged] == [(second.id, True), (third.id, False)]
    assert [ruling.agrees for ruling in third.stability.rejudged] == [False, False]
    assert 'compat:judge-3 ruled "No" instead' in rebut.export(original.id)


def test_striking_a_source_recomputes_the_score_with_no_call(decide, server):
    original = decide()
    sent = len(server.requests)
    struck = rebut.contest(original.id, strike="air.txt")
    assert (len(server.requests), struck.usage.calls, struck.parent) == (sent, 0, original.id)
    assert (original.evidence_score.favours, struck.evidence_score.favours) == ("for", None)
    assert names(struck.struck) == ["air.txt"]
    assert all(claim.struck == ("air.txt" in names(e.source for e in claim.evidence)) for claim in struck.claims)
    memo = rebut.export(struck.id)
    assert 'turns from "for" to neither side' in memo
    assert "Out of date, since it was ruled before air.txt was struck" in memo
    assert rebut.show(original.id) == original

    again = rebut.contest(struck.id, strike=["money.txt", "jobs.txt"])
    assert (again.evidence_score.favours, len(again.struck)) == ("against", 3)

    rebut.delete(original.id)
    ruled = rebut.rejudge(again.id)
    assert (ruled.status, ruled.usage.calls, ruled.evidence_score) == ("complete", 2, again.evidence_score)
    assert not any(FOR[name].strip() in server.requests[-1].text for name in ("air.txt", "money.txt", "jobs.txt"))


def test_a_struck_source_takes_its_copies_and_a_claim_takes_its_sentences(decide, docs):
    write_files(docs, {"air-copy.txt": FOR["air.txt"]})
    original = decide()
    left = rebut.contest(original.id, strike="air-copy.txt").evidence_score
    assert "air.txt" not in names(finding.evidence.source for finding in left.findings)

    claim = next(claim for claim in original.claims if claim.id == "A1")
    struck = rebut.contest(original.id, strike="a1")
    assert [claim.id for claim in struck.claims if claim.struck] == ["A1"]
    assert claim.evidence[0].quote not in [finding.evidence.quote for finding in struck.evidence_score.findings]


def test_a_verdict_that_came_from_code_follows_a_strike(decide, docs):
    (docs / "cost.txt").unlink()
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    original = decide()
    assert (original.verdict, rebut.contest(original.id, strike=list(FOR)).verdict) == ("for", "against")
    assert rebut.contest(original.id, strike=[*FOR, "shops.txt"]).verdict == "insufficient_evidence"


def test_research_can_be_contested(hosted, server):
    original = rebut.research("Should we build a tram line?", **hosted)
    belief = original.beliefs[0]
    for name in (belief.id, belief.sources[0]):
        struck = rebut.contest(original.id, strike=name)
        assert {belief.text for belief in original.beliefs} - {belief.text for belief in struck.beliefs} == {
            belief.text
        }
    assert [belief.text for belief in rebut.rejudge(struck.id).beliefs] == [belief.text for belief in struck.beliefs]
    assert rebut.contest(original.id, docs=hosted["docs"]).status == "complete"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either --strike or --docs"),
        ({"strike": "air.txt", "docs": "."}, "either --strike or --docs"),
        ({"strike": "air.text"}, "Did you mean 'air.txt'"),
        ({"strike": ""}, "no source of this run"),
    ],
)
def test_a_bad_challenge_is_refused_and_stores_nothing(decide, arguments, message):
    original = decide()
    with pytest.raises(rebut.InputError, match=message):
        rebut.contest(original.id, **arguments)
    assert len(rebut.runs()) == 1


def test_only_a_finished_decision_can_be_contested(decide, hosted):
    with pytest.raises(rebut.InputError, match="not finished"):
        rebut.contest(decide(max_calls=3).id, strike="air.txt")
    with pytest.raises(rebut.InputError, match="cannot be contested"):
        rebut.contest(rebut.check(MOTION, **hosted).id, strike="air.txt")


@pytest.mark.parametrize(("side", "reopen"), [("for", True), ("against", False)])
def test_new_documents_reopen_a_question_if_they_meet_the_winners_condition(decide, server, tmp_path, side, reopen):
    original = decide()
    new = write_files(tmp_path / "new", {"trial.txt": "A longer trial of the tram line ended in May."})
    server.script = always(
        lambda request: f"undoes the {side} case" in request.prompt,
        lambda request: {"reason": "", "supporting": [shown(request)[0][0]], "refuting": []},
    )
    result = rebut.contest(original.id, docs=new)
    assert (result.status, result.parent, result.reopen) == ("complete", original.id, reopen)
    (met,) = [condition for condition in result.conditions if condition.met]
    assert (met.side, met.evidence[0].quote) == (side, "A longer trial of the tram line ended in May.")
    assert {claim.label for claim in result.claims} == {"unknown"}


def test_the_command(decide):
    done = cli("contest", decide().id[:6], "--strike", "air.txt", "--strike", "F1", "--json")
    assert (done.returncode, len(json.loads(done.stdout)["struck"])) == (0, 2)
