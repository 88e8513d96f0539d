import json

import pytest
from helpers import cli, write_files
from standin import Answer
from standin.players import shown

import rebut


@pytest.fixture
def check(server, docs):
    """The stand-in clerk cites whichever sentences have the words that follow "+" and "-" in the claim."""

    def clerk(request):
        claim = request.prompt.split('name="claim">\n')[1].split("\n")[0].split()
        cited = {
            sign: [k for k, text in shown(request) for w in claim if w[0] == sign and w[1:] in text] for sign in "+-"
        }
        return {"reason": "", "supporting": cited["+"], "refuting": cited["-"]}

    server.script = clerk
    return lambda *claim, **more: rebut.check(*claim, model="compat:m-1", base_url=server.url, docs=docs, **more)


@pytest.mark.parametrize(
    ("claim", "label", "bearings"),
    [
        ("Trips are 20% quicker +journey", "supported", ["supports"]),
        ("Trams are cheap -expensive", "refuted", ["refutes"]),
        ("Trams pay +saves -expensive", "disputed", ["refutes", "supports"]),
        ("Trams are blue", "unknown", []),
        ("Trips are 70% quicker +journey", "unknown", []),
    ],
)
@pytest.mark.quick
def test_a_label_rests_on_stored_sentences(check, claim, label, bearings):
    [checked] = check(claim).claims
    assert (checked.label, sorted(quotation.bearing for quotation in checked.evidence)) == (label, bearings)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.txt", "# Mine\r\nQuick, clean +journey\r\n\r\nBlue\r\n"),
        ("c.CSV", "My claims;\n\nID;Claim\n1;Quick, clean +journey\n;\n2;Blue\n"),
        ("c.csv", 'claim\n"Quick, clean +journey"\nBlue\n'),
        ("c.jsonl", '{"id": 1, "claim": "Quick, clean +journey", "label": "x"}\n{"id": 2, "claim": "Blue"}'),
    ],
)
def test_a_file_of_claims_reads_the_same_in_any_form(check, tmp_path, name, content):
    result = check(claims=write_files(tmp_path, {name: content}) / name)
    assert [(claim.id, claim.claim, claim.label) for claim in result.claims] == [
        (1, "Quick, clean +journey", "supported"),
        (2, "Blue", "unknown"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("id,claim\n1,a\n1,b", "line 3 is used twice"), ("id,claim\n1,", "line 2 is empty"), ("a,b\n1,2", "claim")],
)
def test_a_wrong_file_of_claims_names_its_line(check, tmp_path, content, message):
    with pytest.raises(rebut.InputError, match=message):
        check(claims=write_files(tmp_path, {"c.csv": content}) / "c.csv")


@pytest.mark.parametrize(
    "cite", [lambda ids: [ids[0].partition(".")[0]], lambda ids: [f"[{ids[0]}, {ids[1]}]".lower()]]
)
def test_oddly_written_ids_are_read(check, server, cite):
    server.script = lambda request: {"reason": "", "supporting": cite([k for k, _ in shown(request)]), "refuting": []}
    result = check("The tram line helps")
    assert (result.claims[0].label, result.usage.calls) == ("supported", 1)


@pytest.mark.parametrize("lists", [lambda first: (["S99.9"], []), lambda first: ([first], [first])])
def test_an_invented_or_ambiguous_id_is_asked_again_and_never_a_label(check, server, lists):
    def clerk(request):
        supporting, refuting = lists(shown(request)[0][0])
        return {"reason": "", "supporting": supporting, "refuting": refuting}

    server.script = clerk
    result = check("The tram line helps")
    assert (result.status, result.claims, result.usage.calls) == ("stopped", [], 3)


def test_an_unknown_gives_its_reason_and_the_nearest_passage(check):
    result = check("Trips are 70% quicker +journey")
    [checked] = result.claims
    assert "70" in checked.reason
    assert "journey" in checked.nearest[0].quote
    assert checked.reason in rebut.export(result.id)


def test_a_failed_call_is_not_the_label_unknown(check, server, tmp_path):
    clerk = server.script
    server.script = lambda request: Answer("") if "Blue" in request.prompt else clerk(request)
    stopped = check(claims=write_files(tmp_path, {"c.txt": "Quick +journey\nBlue"}) / "c.txt")
    assert (stopped.status, [claim.id for claim in stopped.claims]) == ("stopped", [1])
    server.script = clerk
    assert len(rebut.resume(stopped.id).claims) == 2


def test_the_command_needs_one_claim_or_a_file_and_sources(server, docs):
    options = ["-m", "compat:m-1", "--base-url", server.url, "--json"]
    assert [cli("check", *given, *options).returncode for given in (["--docs", docs], ["Trams are blue"])] == [2, 2]
    [checked] = json.loads(cli("check", "Trams are blue", "--docs", docs, *options).stdout)["claims"]
    assert checked.items() >= {"id": 1, "claim": "Trams are blue", "label": "unknown", "evidence": []}.items()
