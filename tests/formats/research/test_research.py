import json
from pathlib import Path

import pytest
from helpers import AGAINST, FOR, ROOT, always, cli, configure, substance, write_files
from standin import Answer, play
from standin.reading import shown

import rebut
from rebut.case.beliefs import Clarity, Contradiction, Gap, Move, Snapshot
from rebut.formats.research.protocol import reason_to_stop
from rebut.formats.research.types import Round
from rebut.keyless.research import _is_record
from rebut.readers.document import Document

QUESTION = "Should we build a tram line?"
DISTRICTS = {
    "n1.txt": "A survey found that the tram improves trade in north district.",
    "n2.txt": "Shop takings show how the tram helps trade in north district.",
    "n3.txt": "Tax records confirm a tram benefit to trade in north district.",
    "s1.txt": "One study says the tram improves safety in south district.",
    "s2.txt": "Police figures show that the tram harms safety in south district.",
    "s3.txt": "Hospital data say the tram harms road safety in south district.",
    "w1.txt": "Residents report that the tram harms sleep in west district.",
    "w2.txt": "Noise meters indicate a tram harms night sleep in west district.",
}


@pytest.fixture
def research(server, tmp_path):
    folder = write_files(tmp_path / "docs", FOR | AGAINST | DISTRICTS)

    def run(question=QUESTION, **settings):
        return rebut.research(question, **{"model": "compat:m-1", "base_url": server.url, "docs": folder} | settings)

    return run


def belief(result, words):
    return next(belief for belief in result.beliefs if any(words in quoted.quote for quoted in belief.evidence))


@pytest.mark.quick
def test_both_sides_fill_one_graph_whose_tiers_fill_the_verdict(research, stream):
    result = research(stream=stream)

    tiers = [belief(result, words).tier for words in ("Tax records", "Police", "Noise meters", "One study", "cyclists")]
    assert tiers == ["established", "contested", "contested", "weak", "weak"]
    sections = {name: each[0].beliefs[0] for name, each in result.verdict.sections.items()}
    assert sections.keys() == {
        "clearly_supported",
        "actively_contested",
        "partly_supported",
        "reported_once",
        "outweighed",
    }
    assert sections["actively_contested"] == belief(result, "Police").id
    assert sections["outweighed"] == belief(result, "One study").id
    assert [set(conflict.beliefs) for conflict in result.contradictions] == [
        {sections["actively_contested"], sections["outweighed"]}
    ]
    assert {gap.text: gap.resolved_by for gap in result.gaps} == {
        "Journey times?": [belief(result, "journey").id],
        "Debt?": [belief(result, "debt").id],
        "Noise?": [],
        "Fares?": [],
    }
    assert result.verdict.unknown == ["Fares?", "Noise?"]
    assert ([round.findings for round in result.rounds], result.ended_because) == (
        [12, 4, 0],
        "The last round added nothing.",
    )
    assert all(entry.cause for entry in result.ledger)
    assert all(
        text in rebut.export(result.id) for text in ("## Scorecard", "## Unknown", "## Round 2", "n3.txt, line 1")
    )


def test_a_page_is_read_once_and_the_judge_reads_no_page(research, server):
    research()
    pages = [request.prompt for request in server.asked("findings")]
    assert all(sum(text in page for page in pages) == 1 for text in DISTRICTS.values())
    assert [page.count("\nFrom ") for page in pages[:2]] == [6, 6]
    [judged] = server.asked("answer")
    assert "[S" not in judged.prompt
    assert "Traffic study" not in judged.text


@pytest.mark.parametrize(
    ("second_look", "possible"), [({"could_both_be_true": True}, True), ({"same_subject_place_and_time": False}, False)]
)
def test_a_conflict_that_the_second_check_does_not_confirm_changes_nothing(research, server, second_look, possible):
    doubt = lambda request: {key: check | second_look for key, check in play(request).items()}  # noqa: E731
    server.script = always(lambda request: "could_both_be_true" in request.prompt, doubt)
    result = research()
    assert (result.contradictions, bool(result.possible_contradictions)) == ([], possible)
    assert (belief(result, "Police").opposition, result.clarity.sides["against"].coherence) == (0, 1)


def test_an_extracted_claim_that_fails_is_shown_and_weighs_nothing(research, server):
    def inflate(request):
        return {
            "findings": [found | {"claim": found["claim"].replace("20%", "90%")} for found in play(request)["findings"]]
        }

    server.script = always(lambda request: request.wants("findings"), inflate)
    result = research()
    assert ["90%" in claim.text for round in result.rounds for claim in round.failed_claims] == [True]
    assert not any("90%" in belief.text for belief in result.beliefs)


def test_a_sentence_of_the_verdict_must_rest_on_beliefs_of_its_section(research, server):
    def verdict(request):
        reply = play(request)
        [own], other = reply["clearly_supported"][0]["beliefs"], reply["reported_once"][0]["beliefs"]
        loose = [
            ([], "From memory."),
            (["B99"], "Invented."),
            (other, "Promoted."),
            ([own], "Up 73%."),
            ([own.lower()], "Sound."),
        ]
        return reply | {"clearly_supported": [{"beliefs": ids, "sentence": text} for ids, text in loose]}

    server.script = always(lambda request: request.wants("answer"), verdict)
    result = research()
    assert [sentence.text for sentence in result.verdict.sections["clearly_supported"]] == ["Sound."]
    assert sum("Left out of the verdict" in notice for notice in result.notices) == 4


def test_no_evidence_is_unknown_and_no_judge_is_asked(research, server, tmp_path):
    result = research(docs=write_files(tmp_path / "other", {"bread.txt": "Knead the dough and let it rest."}))
    assert (result.verdict.leaning, result.beliefs, result.clarity.score) == ("unknown", [], 0)
    assert (len(result.verdict.unknown), server.asked("answer")) == (4, [])


def test_new_gaps_may_open(research, server):
    server.script = always(
        lambda request: request.wants("new_gaps"), lambda request: play(request) | {"new_gaps": ["Ice?"]}
    )
    result = research()
    assert ([round.gaps_opened for round in result.rounds], "Ice?" in result.verdict.unknown) == (
        [["Ice?"], [], []],
        True,
    )


def test_sources_that_agree_are_more_coherent(research, tmp_path):
    assert research().clarity.coherence < research(docs=write_files(tmp_path / "agree", FOR)).clarity.coherence == 1


def test_trust_is_the_users_to_set(research):
    assert belief(research(trust={"bikes.txt": 4}), "cyclists").tier == "established"


def test_later_research_and_other_agents_extend_a_namespace(research, tmp_path):
    research(namespace="tram", docs=write_files(tmp_path / "a", {"n1.txt": DISTRICTS["n1.txt"]}))
    rebut.Beliefs("tram", "visitor").add("The tram line harms the swans.")
    later = research(
        "Is the tram line good?", namespace="tram", docs=write_files(tmp_path / "b", {"n2.txt": DISTRICTS["n2.txt"]})
    )
    assert [(belief.side, belief.independent_sources) for belief in later.beliefs] == [("for", 2), ("against", 1)]
    assert len(rebut.Beliefs("tram").read().beliefs) == 2


@pytest.mark.parametrize("namespace", [False, True])
def test_stopping_at_any_call_and_resuming_gives_the_same_graph(research, namespace):
    whole = research(namespace="whole" if namespace else None)
    for cap in range(0, whole.usage.calls, 1 + 2 * namespace):
        stopped = research(max_calls=cap, namespace=f"cap {cap}" if namespace else None)
        resumed = rebut.resume(stopped.id, max_calls=99)
        assert (stopped.verdict, substance(resumed), resumed.usage) == (None, substance(whole), whole.usage)


def test_a_failed_extraction_is_not_an_empty_page(research, server):
    server.script = always(lambda request: request.wants("findings"), Answer('{"findings": ['))
    result = research()
    assert (result.status, result.verdict) == ("stopped", None)


def test_with_small_models_only_the_clerk_is_called_and_beliefs_are_quotations(research, server):
    configure('[models."compat:m-1"]\nprofile = "small"')
    result = research("What are the effects of a tram line?")
    assert {belief.side for belief in result.beliefs} == {"for", "against"}
    assert all(belief.text in [quoted.quote for quoted in belief.evidence] for belief in result.beliefs)
    assert result.frame.sides["against"].angle == "harms and risks of a tram line"
    assert {call.role for call in rebut.audit(result.id).calls} == {"clerk"}
    assert "No model argued or ruled. compat:m-1 sorted the evidence." in result.notices
    assert {sentence.text for sentence in result.verdict.answer} <= {belief.text for belief in result.beliefs}


def test_small_models_are_not_left_to_guess_three_options(research, server):
    configure('[models."compat:m-1"]\nprofile = "small"')
    with pytest.raises(rebut.InputError, match="--option"):
        research("Should we choose Elm, Oak or Ash?")
    assert not server.requests


SITES = {
    "oak.txt": "Oak saves on rent every single year. Oak improves deliveries to the north.",
    "oak-again.txt": "A survey found that Oak helps with hiring.",
    "elm.txt": "Elm improves access for the largest lorries.",
    "ash.txt": "Ash is far too expensive to heat in winter.",
}


@pytest.fixture
def choose(research, tmp_path):
    given = {"docs": write_files(tmp_path / "sites", SITES), "options": ["Elm", "Oak", "Ash"]}
    return lambda question="Where should the depot go?", **settings: research(question, **given | settings)


@pytest.mark.parametrize("asked", [{}, {"question": "Should we choose Elm, Oak or Ash?", "options": None}], ids=str)
def test_each_of_three_options_has_a_side_that_a_decision_takes_over(choose, server, asked):
    result = choose(**asked)
    assert {side: camp.name for side, camp in result.frame.sides.items()} == {"A": "Elm", "B": "Oak", "C": "Ash"}
    assert [list(round.queries) for round in result.rounds] == [list(result.clarity.sides)] * 2 == [list("ABC")] * 2
    bearings = [(belief(result, words).side, belief(result, words).against) for words in ("lorries", "rent", "heat")]
    assert bearings == [("A", None), ("B", None), (None, "C")]
    one = result.beliefs[0].confidence
    assert result.weights == pytest.approx({"A": 1.5 * one, "B": 3.5 * one, "C": 0}, abs=1e-3)
    assert (result.verdict.leaning, result.stability.favours) == ("B", "B")
    assert all(text in rebut.export(result.id) for text in ("Against Ash", 'favours "Oak", but not without'))

    decided = rebut.decide("", from_run=result.id, model="compat:m-1", base_url=server.url)
    assert [option.text for option in decided.options] == ["Elm", "Oak", "Ash"]


def test_three_options_can_be_struck_from_rejudged_and_asked_about(choose, server):
    first = choose()
    assert [Path(source).name for source in first.stability.pivotal_sources] == ["oak.txt"]
    struck = rebut.contest(first.id, strike=["oak.txt", "oak-again.txt"])
    assert (struck.verdict.leaning, struck.summary.split(".")[0]) == ("A", "The evidence leans to one side: Elm")
    assert 'turns from "Oak" to "Elm"' in rebut.export(struck.id)
    again = rebut.rejudge(struck.id, model="compat:other-1")
    assert (again.beliefs, again.verdict.leaning, again.usage.calls) == (struck.beliefs, "A", 1)
    rebut.ask(again.id, "What about the lorries?")
    assert f"{belief(again, 'lorries').id} [supported" in server.requests[-1].text


def test_two_named_options_are_for_and_against(choose):
    result = choose(options=["Elm", "Oak"])
    assert {side: camp.name for side, camp in result.frame.sides.items()} == {"for": "Elm", "against": "Oak"}
    assert list(result.clarity.sides) == list(result.weights) == ["for", "against"]


def test_a_namespace_does_not_confuse_the_letters_of_two_sets_of_options(choose):
    choose(namespace="depot")
    later = choose(namespace="depot", options=["Oak", "Ash", "Elm"])
    assert (belief(later, "rent").side, belief(later, "lorries").side, belief(later, "heat").against) == ("A", "C", "B")


def test_small_models_sort_each_sentence_for_the_option_that_it_names(choose):
    configure('[models."compat:m-1"]\nprofile = "small"')
    result = choose()
    assert (belief(result, "rent").side, belief(result, "heat").against, result.verdict.leaning) == ("B", "C", "B")


@pytest.mark.parametrize("options", [["Elm"], ["Elm", "elm"], list("abcdefg")])
def test_too_few_or_too_many_options_are_refused(choose, server, options):
    with pytest.raises(rebut.InputError, match="options"):
        choose(options=options)
    assert not server.requests


def test_a_record_stands_alone_and_editions_are_explained_by_their_dates(research, server):
    def sweep(request):
        facts = [(key, text) for key, text in shown(request) if "tree nuts" in text or "Total; Cost" in text]
        common = {"kind": "record", "confidence": 0.9, "helps": "neither"}
        return {"findings": [{"cites": [key], "claim": text, **common} for key, text in facts]}

    def script(request):
        if request.wants("findings"):
            return sweep(request) if "look above all" in request.prompt else {"findings": []}
        if request.wants("answer"):
            return play(request) | {"answer": [{"beliefs": ["B1"], "sentence": "Stay within 1.5 million."}]}
        return play(request) | {"is_open": True} if request.wants("for_side") else None

    configure('[models."compat:m-1"]\ncontext_window = 64_000')
    server.script = script
    result = research("Where should we go?", docs=ROOT / "examples/cold-store/documents", context="We have £1,500,000.")

    assert [belief(result, words).tier for words in ("tree nuts", "465,000")] == ["established"] * 2
    assert not any("210,000" in belief.text for belief in result.beliefs)
    assert result.summary == "Stay within 1.5 million."
    [editions] = result.editions
    assert (editions.dates, editions.replaced) == (("2026-09-11", "2026-11-20"), True)
    assert ("210,000", "465,000") in [(was.quote[-7:], now.quote[-7:]) for was, now in editions.differences]
    assert rebut.contest(result.id, strike=editions.later).editions == []


def test_a_belief_keeps_its_id_through_later_rounds_and_a_strike(research):
    early, whole = research(rounds=1), research()
    ids = {
        belief.id for belief in whole.beliefs for name in belief.observations if name in early.beliefs[-1].observations
    }
    assert ids == {early.beliefs[-1].id}
    struck = rebut.contest(whole.id, strike=belief(whole, "cyclists").id)
    assert {(belief.id, belief.text) for belief in struck.beliefs} < {
        (belief.id, belief.text) for belief in whole.beliefs
    }


def test_it_can_be_rejudged(research, server):
    first = research()
    again = rebut.rejudge(first.id, model="compat:other-1")
    assert (again.beliefs, again.usage.calls) == (first.beliefs, 1)


@pytest.mark.parametrize(
    ("value", "gap", "conflicts", "findings", "reason"),
    [
        (None, "open", [], 1, "No move remains"),
        (0.09, "open", [], 1, "less than 0.1"),
        (0.5, "resolved", ["confirmed"] * 2, 1, "2 contradictions stand"),
        (0.5, "open", [], 0, "added nothing"),
        (0.5, "open", ["confirmed"] * 2, 1, None),
        (0.1, "resolved", ["confirmed", "possible"], 1, None),
    ],
)
def test_the_reasons_to_stop(value, gap, conflicts, findings, reason):
    graph = Snapshot(
        moves=[Move(action="test_belief", subject="", value=value)] if value else [],
        gaps=[Gap(id="", text="", side=None, status=gap, resolved_by=[])],
        contradictions=[Contradiction(beliefs=("", ""), texts=("", ""), status=conflict) for conflict in conflicts],
    )
    given = reason_to_stop(graph, Round.model_construct(findings=findings, gaps_resolved=[], clarity=Clarity()))
    assert given is None if reason is None else reason in given


def test_the_command_gives_the_documented_json_and_needs_sources(server, docs):
    options = ["-m", "compat:m-1", "--base-url", server.url, "--json"]
    assert "--docs, --web or both" in json.loads(cli("research", QUESTION, *options).stdout)["error"]
    done = cli("research", QUESTION, *options, "--docs", docs, "--trust", "air=2")
    result = json.loads(done.stdout)
    assert result["beliefs"][0].keys() >= {"id", "text", "side", "confidence", "tier", "evidence"}
    assert result["clarity"].keys() >= {"score", "decision_resolution", "knowledge_certainty", "coherence", "coverage"}
    assert "Round 1" in done.stderr


@pytest.mark.parametrize(
    ("ending", "is_record"),
    [
        ("Signed for both parties.", True),
        ("EXECUTED as a deed on 3 May.", True),
        ("It has not been signed by anyone.", False),
        ("It is still to be\nsigned by the council.", False),
        ("Once signed by both parties, it is binding.", False),
        ("Signed by: ________", False),
    ],
)
def test_with_no_capable_model_only_a_signature_line_makes_a_contract_a_record(ending, is_record):
    text = f"Supply agreement\n\nThe tram line will be kept open.\n\n{ending}"
    sentence = rebut.Evidence(id="S1.1", source="a.txt", quote="", location="", start=18, end=50)
    assert _is_record(sentence, Document(text)) is is_record
