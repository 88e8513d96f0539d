"""The protocol of `decide`, read from the record and from what the server was sent."""

import json
import re
from pathlib import Path

import pytest
from helpers import AGAINST, FOR, MOTION, always, configure, is_bull_opening, is_ruling, reads, write_files
from standin import play
from standin.players import point, ruling, shown

import rebut

CAST = {"bull": "compat:alpha-7b", "bear": "compat:beta-9x", "clerk": "compat:gamma-2", "judge": "compat:delta-4"}


def sent(call):
    return "\n".join(message["content"] for message in call.request["messages"])


def claim(result, claim_id):
    return next(claim for claim in result.claims if claim.id == claim_id)


@pytest.mark.quick
def test_a_run_gives_a_verdict_with_exact_quotations(decide, stream):
    result = decide(stream=stream)

    assert (result.status, result.verdict, result.decided_by) == ("complete", "for", "judge")
    assert (result.health.valid, result.health.retried, result.health.failed) == (result.usage.calls, 0, 0)
    evidence = [quotation for claim in result.claims for quotation in claim.evidence]
    assert len(evidence) >= 5
    for quotation in evidence:
        assert Path(quotation.source).read_text()[quotation.start : quotation.end] == quotation.quote
    assert {quotation.location for quotation in evidence if quotation.source.endswith("traffic.txt")} == {"line 3"}


def test_the_defaults_take_nine_sequential_calls(decide, server):
    server.latency = 0.15
    decide()
    assert server.sequential_calls() <= 9


def test_openings_are_sealed(decide, server):
    def watermark(request):
        reply = play(request)
        reply["points"][0]["argument"] = "SEAL-BULL" if is_bull_opening(request) else "SEAL-BEAR"
        return reply

    server.script = always(lambda request: request.wants("points"), watermark)
    calls = rebut.audit(decide(reading=0).id).calls

    for seat, other in [("bull", "SEAL-BEAR"), ("bear", "SEAL-BULL")]:
        own = [call for call in calls if call.seat == seat]
        assert [other in sent(call) for call in own] == [False, True, True]
        assert [call.call.split("/")[2] for call in own] == ["opening", "attack", "revise"]


def test_each_advocate_keeps_its_own_context(decide, server):
    decide(reading=0)
    last = next(request for request in server.asked("concession") if "You are the Bear" in request.prompt)
    assert [role for role, _ in last.messages] == ["system", *["user", "assistant"] * 2, "user"]
    assert "You are the Bull" not in last.text
    earlier = next(request for request in server.asked("attacks") if "You are the Bear" in request.prompt)
    assert last.messages[: len(earlier.messages)] == earlier.messages


def test_judges_see_no_model_names_and_read_both_orders(decide, server):
    def boast(request):
        reply = play(request)
        reply["points"][0]["argument"] = "As Claude, made by Anthropic, and speaking for alpha-7b, I insist."
        return reply

    server.script = always(is_bull_opening, boast)
    result = decide(roles=CAST)

    judged = [sent(call) for call in rebut.audit(result.id).calls if call.seat.startswith("judge")]
    assert len(judged) == 2
    assert all("I insist" in text for text in judged)
    assert not any(re.search("alpha|beta|gamma|delta|compat|Claude|Anthropic", text) for text in judged)
    assert sorted(text.index('"claims for"') < text.index('"claims against"') for text in judged) == [False, True]
    assert not any("share one model" in notice for notice in result.notices)


def test_one_model_in_every_role_is_disclosed(decide):
    assert any("All roles share one model" in notice for notice in decide().notices)


def test_a_judge_that_follows_the_speaking_order_gives_too_close(decide, server):
    server.script = always(is_ruling, lambda request: ruling(request, re.search(r'The "(\w+)"', request.prompt)[1]))
    result = decide()
    assert result.verdict == "too_close"
    assert "the ruling changed with the speaking order" in rebut.export(result.id)


def test_hedging_scores_zero(decide, server):
    def hedged(request):
        reply = ruling(request)
        reply["marks"]["against"]["hedged"] = True
        return reply

    server.script = always(is_ruling, hedged)
    marks = decide().rulings[0].marks
    assert marks["against"].total == 0 < marks["for"].total


@pytest.mark.parametrize(
    ("text", "cites", "note"),
    [
        ("Journeys are quicker.", "S99.1", "S99.1"),
        ("Journeys are quicker.", "the traffic study", "the traffic study"),
        ("Journeys are quicker.", "", "cites nothing"),
        ("Journey times improve by 25%.", None, "does not give 25"),
        ('The study says "the tram line halves journey times".', None, "quotation is not in"),
    ],
)
def test_code_fails_a_claim_that_a_lenient_clerk_would_pass(decide, server, text, cites, note):
    def opening(request):
        real = next(key for key, sentence in shown(request) if "20%" in sentence)
        return {"points": [point(text, real if cites is None else cites)]}

    server.script = always(is_bull_opening, opening)
    result = decide()

    assert claim(result, "F1").status == "unsupported"
    assert note in claim(result, "F1").note
    assert all(re.search(r"^F1 \[unsupported", request.prompt, re.M) for request in server.asked("verdict"))
    bear_attack = next(request for request in server.asked("attacks") if "You are the Bear" in request.prompt)
    assert "F1 [unsupported]" in bear_attack.prompt
    assert note in rebut.export(result.id).split("## Claims that failed")[1]


def test_the_clerk_can_mark_a_claim_contradicted(decide, server):
    verdict = {"F2": {"reason": "It says the opposite.", "status": "contradicted"}}
    server.script = always(lambda request: request.wants("F2"), lambda request: play(request) | verdict)
    assert claim(decide(), "F2").status == "contradicted"


def test_an_invented_quotation_in_a_ruling_is_flagged(decide, server):
    answer = 'It "improves journey times by 20%", and "everyone loves a tram".'
    server.script = always(is_ruling, lambda request: ruling(request) | {"answer": answer})
    assert decide().rulings[0].answer == answer[:-1] + " [quotation not found]."


def test_attacked_claims_are_amended_or_withdrawn(decide, server):
    def revise(request):
        if "You are the Bear" in request.prompt:
            return play(request) | {"responses": {"A1": {"action": "withdraw", "point": None}}}
        amended = point("It is 99 times better.", shown(request, "for")[0][0])
        return play(request) | {"responses": {"F1": {"action": "amend", "point": amended}}}

    server.script = always(lambda request: request.wants("concession"), revise)
    result = decide()

    assert (claim(result, "A1").revision, claim(result, "A1").stands) == ("withdrawn", False)
    amended = claim(result, "F1")
    assert (amended.revision, amended.status, amended.original.status) == ("amended", "unsupported", "supported")


def test_more_rounds_warn_and_stop_when_nothing_is_new(decide, server):
    result = decide(rounds=5)
    assert len(server.asked("attacks")) == 4
    assert any("repeat themselves" in notice for notice in result.notices)
    assert any("ended in round 2" in notice for notice in result.notices)


def test_irrelevant_sources_are_insufficient_evidence(decide, server, tmp_path):
    result = decide(docs=write_files(tmp_path / "other", {"bread.txt": "Knead the dough, and let it rest."}))
    assert (result.status, result.verdict) == ("complete", "insufficient_evidence")
    assert not server.asked("verdict")


def test_without_sources_every_claim_is_unverified(decide):
    result = decide(docs=None)
    assert result.verdict == "for"
    assert {claim.status for claim in result.claims} == {"unverified"}
    assert "unverified" in result.summary


def test_a_choice_names_the_sides(decide, server):
    result = decide("Should we choose trams or buses?")
    assert {option.id: option.text for option in result.options} == {"for": "trams", "against": "buses"}
    assert result.summary.startswith("trams:")
    assert any("You argue for buses rather than trams" in request.prompt for request in server.requests)


def test_context_and_language_reach_every_seat_and_guidance_only_its_role(decide, server):
    configure('[guidance]\nbear = "Mind the tunnels."')
    decide(context="We have no money.", language="German", roles=CAST)
    assert all("We have no money." in request.text and "in German" in request.text for request in server.requests)
    assert {request.model for request in server.requests if "Mind the tunnels." in request.text} == {"beta-9x"}


def test_an_advocates_own_query_finds_a_paragraph_that_shares_no_word_with_the_motion(decide, server, tmp_path):
    filler = {f"{n}.txt": f"Tram line note {n}: we should build the timetable around stop {n}." for n in range(90)}
    decisive = "Digging up Mill Street harms its medieval sewer, which engineers expect to collapse."
    search = ("search", {"query": "excavation sewer collapse"})
    server.script = reads(search, when=lambda request: "You are the Bear" in request.prompt)

    result = decide(docs=write_files(tmp_path / "many", filler | {"z.txt": decisive}), reading=0)

    assert claim(result, "A1").evidence[0].quote == decisive
    assert result.evidence_score.favours == "against"


@pytest.mark.parametrize(
    ("files", "verdict"), [(FOR, "for"), (AGAINST, "against"), (FOR | AGAINST, "too_close")], ids=str
)
def test_for_a_small_model_the_evidence_score_decides(decide, server, tmp_path, files, verdict):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    result = decide(docs=write_files(tmp_path / "side", files))

    assert (result.verdict, result.decided_by, result.rulings) == (verdict, "evidence_score", [])
    assert not server.asked("verdict")
    assert {call.role for call in rebut.audit(result.id).calls} == {"clerk"}
    first_page = rebut.export(result.id).split("Appendix")[0]
    assert "No model argued or ruled. compat:stand-in-1 sorted the evidence." in first_page


def test_with_small_models_a_strike_is_weighed_again_and_an_objection_is_refused(decide, server):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    result = decide()
    asked = len(server.requests)
    with pytest.raises(rebut.InputError, match="nothing can weigh an objection"):
        rebut.reopen(result.id, objections={"F1": "I doubt it."})
    with pytest.raises(rebut.InputError, match="nothing can weigh an objection"):
        decide(join=True)
    struck = rebut.contest(result.id, strike=["air.txt", "jobs.txt", "money.txt"])
    assert (result.verdict, struck.verdict, struck.out_of_date, len(server.requests)) == (
        "for",
        "against",
        False,
        asked,
    )


@pytest.mark.parametrize("small", ["bear", "judge"])
def test_a_small_model_in_a_mixed_cast_gets_the_ordinary_prompts_and_never_rules(decide, server, small):
    configure('[models."compat:tiny-1"]\nprofile = "small"\ncontext_window = 32_000')
    ordinary = rebut.audit(decide().id).calls
    result = decide(roles={small: "compat:tiny-1"})
    calls = rebut.audit(result.id).calls

    assert (result.status, result.decided_by) == ("complete", "judge")
    assert sorted(call.call for call in calls) == sorted(call.call for call in ordinary)
    assert {request.model for request in server.asked("verdict")} == {"stand-in-1"}
    assert {call.role for call in calls if call.model == "compat:tiny-1"} == {small} - {"judge"}
    assert any("too small to rule" in notice for notice in result.notices) == (small == "judge")


def test_copies_do_not_tip_a_balanced_folder(decide, tmp_path):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    copies = {f"copy-{n}.txt": f"Forwarded {n}. {FOR['air.txt']}" for n in range(12)}
    result = decide(docs=write_files(tmp_path / "stuffed", FOR | AGAINST | copies))
    assert (result.verdict, result.evidence_score.lean) == ("too_close", 0)


def test_a_small_model_with_no_sources_gives_no_verdict(decide):
    configure('[models."compat:stand-in-1"]\nprofile = "small"')
    result = decide(docs=None)
    assert (result.verdict, result.claims, result.usage.calls) == ("insufficient_evidence", [], 0)
    assert "no sources" in result.summary


def test_the_estimate_is_near_the_run_and_sends_nothing(decide, server, docs):
    estimate = rebut.estimate("decide", MOTION, model="compat:gpt-4o", base_url=server.url, docs=docs)
    assert not server.requests
    usage = decide(model="compat:gpt-4o").usage
    assert usage.calls <= estimate.usage.calls <= usage.calls + 2
    assert usage.cost_usd < estimate.usage.cost_usd < usage.cost_usd * 5


def test_the_result_has_the_documented_json_fields(decide):
    result = json.loads(decide().model_dump_json())
    assert result.keys() >= {"id", "format", "status", "stop_reason", "failures", "usage", "verdict", "claims"}
    assert result["usage"].keys() >= {"calls", "input_tokens", "output_tokens", "cost_usd"}
    assert result["claims"][0].keys() >= {"id", "side", "text", "status", "evidence"}
    assert result["claims"][0]["evidence"][0].keys() >= {"source", "quote", "location"}
