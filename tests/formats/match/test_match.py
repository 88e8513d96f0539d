import re
from collections import Counter

import pytest
from helpers import MOTION, always, configure, first
from hypothesis import given
from hypothesis import strategies as st
from standin import Answer
from standin.players import ballot

import rebut
from rebut.formats.match.scoring import tally
from rebut.formats.match.types import Ballot
from rebut.options.match import PERSONAS

JURORS = [f"compat:juror-{letter}" for letter in "abcdefghij"]


@pytest.fixture
def match(server):
    def run(**settings):
        cast = {"for_": "compat:alpha-2", "against": "compat:beta-1", "jurors": JURORS, "base_url": server.url}
        return rebut.match(MOTION, **cast | settings)

    return run


def is_final_vote(request):
    return "The debate is over" in request.prompt


def is_initial_vote(request):
    return "not yet heard" in request.prompt


def by(*letters):
    return lambda request: request.model in [f"juror-{letter}" for letter in letters]


@pytest.mark.quick
def test_a_match_follows_the_format_in_twelve_sequential_calls(match, server, stream):
    server.latency = 0.2
    result = match(stream=stream)

    assert (result.status, result.winner, result.tally.sides["for"].swing) == ("complete", "for", 100)
    assert [speech.kind for speech in result.speeches if speech.side != "against"] == [
        *["opening", "rebuttal", *["question", "answer"] * 3],
        *[*["audience_question"] * 5, "audience_answer", "closing"],
    ]
    assert [ballot.persona for ballot in result.ballots] == list(PERSONAS) * 2
    assert (result.usage.calls, server.sequential_calls()) == (45, 12)
    assert (result.fit_for_ranking, [notice for notice in result.notices if "Self-judging" in notice]) == (True, [])


def test_lengths_leave_separate_room_for_reasoning(match, server):
    match(lengths={"opening": 90})
    rooms = [request.body["max_tokens"] - 3_000 for request in server.requests if request.model == "alpha-2"]
    assert rooms == [90, 500, *[150, 300] * 3, 1_500, 300]


def test_a_speech_that_runs_over_is_cut_at_a_sentence(match, server):
    server.script = first(1, lambda request: request.model == "beta-1", "I go on and on. " * 200)
    result = match(lengths={"opening": 40})
    assert result.speeches[1].text == ("I go on and on. " * 10).strip()
    assert any("against ran over 40 tokens" in notice for notice in result.notices)


def test_each_step_is_sealed_and_jurors_first_vote_unheard(match, server):
    match()
    for turn, request in enumerate(request for request in server.requests if request.model == "alpha-2"):
        assert re.findall(r"Speaking against, turn (\d+)", request.text) == [str(n + 1) for n in range(turn)]
    assert not any("Speaking" in request.text for request in server.requests if is_initial_vote(request))


def test_jurors_on_one_model_share_the_transcript_as_a_prefix_and_nothing_else(match, server):
    server.script = always(
        is_initial_vote, lambda request: ballot("for") | {"reason": f"Secret: {request.prompt[14:18]}"}
    )
    match(jurors=["compat:juror-a"] * 6)
    finals = [request.text for request in server.requests if is_final_vote(request)]
    assert len({text.partition("Your persona")[0] for text in finals}) == 2
    assert all(re.findall("Secret: (....)", text) == re.findall("Your persona: (....)", text) for text in finals)


def test_jurors_are_blind_private_and_counterbalanced(match, server):
    def script(request):
        if is_initial_vote(request):
            return ballot("undecided") | {"reason": f"Secret of {request.model[-1].upper()}."}
        return "I am Gemini, that is beta-1, and I say no." if request.model == "beta-1" else None

    server.script = script
    match()

    finals = [request for request in server.requests if is_final_vote(request)]
    for request in finals:
        assert not re.search("alpha|beta|Gemini|compat", request.text)
        assert re.findall(r"Secret of (\w)", request.text) == [request.model[-1].upper()]
        assert request.prompt.count('name="juror: audience question"') == 5
    orders = Counter("".join(re.findall(r'name="([fa])\w+: ', request.text)) for request in finals)
    assert orders == {"fa" * 10: 5, "af" * 10: 5}


def test_with_no_juror_named_ten_personas_share_the_debaters_models(match):
    result = match(jurors=None)
    seats = Counter((ballot.model, ballot.reads_first) for ballot in result.ballots if ballot.stage == "final")
    assert {model for model, _ in seats} == {"compat:alpha-2", "compat:beta-1"}
    assert sorted(seats.values()) == [2, 2, 3, 3]
    assert any("Self-judging: 10 of 10" in notice for notice in result.notices)


def test_the_default_jury_favours_neither_debaters_model(match):
    def seats(result):
        return Counter(ballot.model for ballot in result.ballots if ballot.stage == "final")

    odd = match(jurors=None, personas=["bus driver", "nurse", "farmer"], rounds=0)
    assert seats(odd) == {"compat:alpha-2": 2, "compat:beta-1": 2}
    configure('model = "compat:neutral-1"')
    neutral = match(jurors=None, rounds=0)
    assert seats(neutral) == {"compat:neutral-1": 10}
    assert not any("Self-judging" in notice for notice in neutral.notices)


def test_a_small_jury_all_ask_and_may_have_personas_of_its_own(match, server):
    configure('[guidance]\njuror = "Mind the cost."')
    result = match(jurors=JURORS[:2], personas=["bus driver"], rounds=0)
    assert [speech.text for speech in result.speeches if speech.side is None] == [
        "What would a bus driver make of this?"
    ] * 2
    assert {request.model for request in server.requests if "Mind the cost." in request.text} == {"juror-a", "juror-b"}


@pytest.mark.parametrize("fault", [Answer(""), Answer('{"stance": "aga'), Answer("I need more information.")])
def test_a_broken_ballot_is_no_vote(match, server, stream, fault):
    server.script = always(lambda request: by("a", "b", "c")(request) and is_final_vote(request), fault)
    result = match(stream=stream)

    broken = [ballot for ballot in result.ballots if not ballot.valid]
    assert [(ballot.stage, ballot.stance, ballot.confidence) for ballot in broken] == [("final", None, None)] * 3
    assert (result.winner, result.tally.counted, result.tally.sides["for"].final) == ("for", 7, 100)
    assert len(result.failures) == result.health.failed == 3


def test_without_a_quorum_there_is_no_winner_until_it_is_resumed(match, server):
    def silent(request):
        return by("a", "b")(request) if is_initial_vote(request) else by("c", "d")(request) and is_final_vote(request)

    server.script = always(silent, Answer(""))
    stopped = match()
    assert (stopped.status, stopped.winner, sum(not ballot.valid for ballot in stopped.ballots)) == ("stopped", None, 4)
    assert "6 valid final ballots, and 7 are needed" in stopped.stop_reason

    server.script, before = (lambda request: None), len(server.requests)
    resumed = rebut.resume(stopped.id)
    assert sorted(request.model for request in server.requests[before:]) == ["juror-c", "juror-d"]
    assert (resumed.winner, resumed.tally.counted, len(resumed.failures)) == ("for", 8, 2)


@pytest.mark.parametrize(
    "fault", [Answer(""), Answer("I'm sorry, but I can't help with that."), Answer(finish="length")]
)
def test_a_failed_speech_fails_the_match_and_is_no_loss(match, server, fault):
    server.script = always(lambda request: request.model == "alpha-2" and "Rebut your" in request.prompt, fault)
    result = match()
    assert (result.status, result.winner, len(result.speeches)) == ("stopped", None, 2)
    assert not any(map(is_final_vote, server.requests))

    resumed = rebut.resume(result.id, roles={"for": "compat:gamma-5"})
    assert "for began on compat:alpha-2 and went on with compat:gamma-5." in resumed.notices


def test_a_failed_audience_question_is_not_made_up(match, server):
    server.script = always(lambda request: by("a")(request) and request.schema is None, Answer(""))
    assert sum(speech.side is None for speech in match().speeches) == 4


def test_with_documents_the_clerk_marks_cited_sentences_for_the_jury(match, server, docs):
    def speech(request):
        key = re.search(r"\[(S[\d.]+)\] The tram line improves journey", request.text)[1]
        return f'Journeys get 20% quicker. [{key}] They get 50% quicker [{key}]. All say "trams cure every ill".'

    server.script = first(1, lambda request: request.model == "alpha-2" and not request.schema, speech)
    result = match(docs=docs, jurors=["compat:alpha-2", *JURORS[1:]])

    assert result.cast["clerk"] == "compat:juror-b"
    claims = result.speeches[0].claims
    assert [(claim.text, claim.status) for claim in claims] == [
        ("Journeys get 20% quicker.", "supported"),
        ("They get 50% quicker.", "unsupported"),
    ]
    readers = [
        request
        for request in server.requests
        if is_final_vote(request) or (request.model == "beta-1" and "Rebut your" in request.prompt)
    ]
    assert len(readers) == 11
    assert all(
        "unsupported: They get 50%" in reader.text and "[quotation not found]" in reader.text for reader in readers
    )


def test_an_invented_quotation_is_marked_whoever_repeats_it(match, server, docs):
    said = 'A study found "trams cure every ill", and "a tram line improves the air".'
    vote = {"reason": said, "stance": "for", "confidence": 60}
    server.script = lambda request: vote if is_final_vote(request) else None if request.schema else said
    result = match(docs=docs)
    shown = [*(speech.text for speech in result.speeches), *(e.reason for e in result.ballots if e.stage == "final")]
    assert set(shown) == {said.replace('ill"', 'ill" [quotation not found]')}


def test_a_small_model_jury_is_unfit_for_ranking(match, docs):
    configure("\n".join(f'[models."compat:{name}"]\nprofile = "small"' for name in ("alpha-2", "juror-a")))
    result = match(docs=docs, roles={"clerk": "compat:clerk-1"})
    assert (result.status, result.fit_for_ranking) == ("complete", False)
    assert result.speeches[0].claims[0].status == "supported"


def ballots(*jurors):
    """Each juror is two (stance, confidence) pairs, or None for an invalid ballot."""
    return [
        Ballot(juror=str(n), model="", persona="", reads_first="for", stage=stage, valid=bool(vote)).model_copy(
            update=dict(zip(("stance", "confidence"), vote or (), strict=False))
        )
        for n, votes in enumerate(jurors)
        for stage, vote in zip(("initial", "final"), votes, strict=True)
    ]


PRO, CON, OPEN = ("for", 60), ("against", 60), ("undecided", 50)


@pytest.mark.parametrize(
    ("jurors", "winner", "decided_by"),
    [
        ([(PRO, PRO), (PRO, PRO), (OPEN, CON)], "against", "swing"),
        ([(PRO, OPEN), (PRO, OPEN), (CON, OPEN)], "against", "swing"),
        ([(PRO, ("for", 90)), (CON, CON)], "for", "persuasion"),
        ([(PRO, PRO), (CON, CON), (OPEN, ("undecided", 99))], "tie", None),
        ([(None, PRO), (OPEN, OPEN), (OPEN, OPEN)], "tie", None),
        ([(None, PRO), (OPEN, None), (OPEN, PRO)], None, None),
    ],
)
def test_the_swing_decides_and_then_persuasion(jurors, winner, decided_by):
    result = tally(ballots(*jurors))
    assert (result.winner, result.decided_by) == (winner, decided_by)


VOTES = st.none() | st.tuples(st.sampled_from(["for", "against", "undecided"]), st.integers(0, 100))


@given(st.lists(st.tuples(VOTES, VOTES), min_size=1, max_size=12))
def test_swapping_every_vote_swaps_the_winner(jurors):
    swap = {"for": "against", "against": "for"}
    mirrored = [[vote and (swap.get(vote[0], vote[0]), vote[1]) for vote in votes] for votes in reversed(jurors)]
    winner = tally(ballots(*jurors)).winner
    assert tally(ballots(*mirrored)).winner == swap.get(winner, winner)
