"""Copies, editions, and sources that replace others."""

import json

import pytest
from helpers import MOTION, write_files

import rebut
from rebut import InputError
from rebut.case.copies import copy_groups
from rebut.case.sources import CaseSources
from rebut.cli import application
from rebut.readers.document import Document
from rebut.record.documents import SourceFile
from rebut.sources.corpus import Corpus
from rebut.sources.editions.replacements import settle
from rebut.text import digest

BODY = (
    "We walked the whole length of the weir and sounded its apron from a boat. The fish pass is blocked with silt, and "
    "the sluice gates leak at both sills. We put the cost of repair at £{} and expect the work to take {} weeks."
)
SEPTEMBER = "Weir survey\n\nRef WS-114, version 2, 11 September 2026\n\n" + BODY.format("210,000", "six")
OTHERS = {
    "sept/survey.txt": SEPTEMBER,
    "canteen.txt": "Canteen report\n\n11 September 2026\n\nThe ovens were cleaned and soup was popular.",
    "lease.txt": "Mill lease\n\n3 March 2019\n\nThe tenant keeps the weir in repair.",
}


def corpus_of(texts):
    return Corpus([SourceFile(name, digest(text), [Document(text)], name) for name, text in texts.items()])


def november(statement):
    return {"nov/findings.txt": f"Weir survey\n\n20 November 2026\n\n{statement}\n\n{BODY.format('465,000', 'six')}"}


def pairs(texts, told=None):
    return settled(corpus_of(texts), told)


def settled(corpus, told):
    known = CaseSources(settle(corpus, CaseSources(), told))
    return [(pair.new, pair.old) for pair in known.replaced.values()]


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (f"Forwarded on 3 October by office 4.\n\n{SEPTEMBER}", True),
        (SEPTEMBER[:200], True),
        (SEPTEMBER.replace("210,000", "210000").upper(), True),
        (SEPTEMBER.replace("210,000", "465,000"), False),
        (SEPTEMBER.replace("210,000", "465,000, not £210,000,").replace("six", "6"), False),
        (SEPTEMBER.replace("six", "twelve"), False),
        (OTHERS["lease.txt"], False),
        ("", False),
    ],
)
def test_texts_are_copies_only_if_their_figures_agree(other, is_copy):
    assert (len(copy_groups({"a": SEPTEMBER, "b": other})) == 1) == is_copy


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        ("The board has approved the move.", "The board has not approved the move.", False),
        ("The board has approved the move.", "The board hasn’t approved the move.", False),
        ("The board approved the move.", "The board did not approve the move.", False),
        ("The board will approve the move.", "The board won't approve the move.", False),
        ("The move is approved.", "The move is yet to be approved.", False),
        ("Staff were hurt in the move.", "No staff were hurt in the move.", False),
        ("There is a leak in the roof.", "There is no leak in the roof.", False),
        ("The roof is safe.", "The roof is unsafe.", False),
        ("The roof is not safe.", "THE ROOF\n> IS NOT SAFE", True),
        ("The roof is not safe.", "Fwd: The roof is not safe. Do not reply.", True),
        ("The roof is large.", "The roof is big.", True),
        ("Forwarded by the north office.", "Forwarded by the south office.", True),
    ],
)
def test_a_text_that_negates_or_qualifies_a_sentence_is_no_copy(first, second, is_copy):
    for one, other in [(first, second), (second, first)]:
        texts = {"a": f"{one}\n\n{SEPTEMBER}", "b": f"{other}\n\n{SEPTEMBER}"}
        assert (len(copy_groups(texts)) == 1) == is_copy


def test_an_excerpt_of_two_editions_does_not_join_them():
    texts = {"a": BODY[:150], "b": BODY.format(5, 7), "c": BODY.format(7, 5)}
    assert copy_groups(texts) == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    "statement",
    [
        "This report replaces our report of 11 September 2026, whose estimates should no longer be relied on.",
        "This corrected edition supersedes the September survey.",
        "This note corrects the survey dated September 11th.",
        "This document cancels and replaces sept/survey.txt.",
        "Please note: this supersedes WS-114 in its entirety.",
        "**Supersedes:** version 2",
        "It replaces all previous versions.",
        "Our survey of 2026-09-11 is withdrawn and replaced by this report.",
        "This is a correction of the Weir survey issued in September.",
    ],
)
def test_a_source_that_plainly_says_so_replaces_another(statement):
    corpus = corpus_of(OTHERS | november(statement))
    [found] = settle(corpus, CaseSources(), None)
    corpus.observe(CaseSources([found]).replaced.values())
    assert (found.new, found.old, found.evidence.quote) == ("nov/findings.txt", "sept/survey.txt", statement)
    assert [listing.replaced_by for listing in corpus.inventory] == ["nov/findings.txt", "", "", ""]


@pytest.mark.parametrize(
    "statement",
    [
        "This report does not replace our report of 11 September 2026.",
        "If the board agrees, this report replaces our report of 11 September 2026.",
        "This report replaces section 4 of our report of 11 September 2026.",
        "This note corrects an error in sept/survey.txt.",
        "This note corrects the estimate in our September survey.",
        "This note corrects the September survey's estimate.",
        "This report replaces our report of 11 September 2026 except for the findings on silt.",
        "This report replaces our report of 2 October 2026.",
        "This agreement supersedes all prior agreements between the parties.",
        "This pump replaces the one that failed on 11 September 2026.",
        "The new gate replaces the gate described in sept/survey.txt.",
        "This plan replaces the sluice gates described in sept/survey.txt.",
        "We read the new insurance policy. It replaces the lease of 3 March 2019.",
        "This report supersedes WS-115.",
    ],
)
def test_a_hedged_partial_or_unclear_statement_replaces_nothing(statement):
    assert settle(corpus_of(OTHERS | november(statement)), CaseSources(), None) == []


def test_a_statement_that_fits_two_sources_replaces_neither_unless_they_are_copies():
    texts = OTHERS | november("This report replaces our September survey.")
    assert pairs(texts | {"second.txt": SEPTEMBER.replace("210,000", "9")}) == []
    assert [old for _, old in pairs(texts | {"copy.txt": SEPTEMBER})] == ["sept/survey.txt", "copy.txt"]


def test_a_source_may_say_that_it_is_replaced():
    texts = november("") | {"old.txt": f"This survey has been superseded by findings.txt.\n\n{SEPTEMBER}"}
    assert pairs(texts) == [("nov/findings.txt", "old.txt")]


def test_an_attachment_may_replace_a_file():
    [text] = november("This report supersedes WS-114.").values()
    mail = SourceFile("re.eml", "1", [Document("See attached."), Document(text, "#Survey 2.txt")], "re.eml")
    corpus = Corpus([SourceFile("old.txt", "2", [Document(SEPTEMBER)], "old.txt"), mail])
    for told in (None, ["none", "survey 2.txt=old.txt"]):
        assert settled(corpus, told) == [("re.eml#Survey 2.txt", "old.txt")]


def test_the_users_word_goes_before_a_sources():
    texts = OTHERS | november("This report supersedes WS-114.")
    assert pairs(texts, "Survey.TXT = /home/docs/nov/findings.txt") == [("sept/survey.txt", "nov/findings.txt")]
    assert pairs(texts, {"lease": "survey"}) == [("lease.txt", "sept/survey.txt")]
    assert pairs(texts, ["none"]) == []
    assert pairs({"a=1.txt": "A.", "b=2.txt": "B."}, "a=1.txt=b=2.txt") == [("a=1.txt", "b=2.txt")]


@pytest.mark.parametrize(
    ("told", "message"),
    [
        ("lease.txt", "not NEW=OLD"),
        ("lease.txt=", "not NEW=OLD"),
        ("lease.txt=leese.txt", "none of the sources.*lease.txt"),
        ("lease.txt=survey.txt", "fits 2 sources"),
        (["lease=canteen", "canteen=lease"], "replace itself"),
    ],
)
def test_a_wrong_pair_is_refused_with_its_cause(told, message):
    with pytest.raises(InputError, match=message):
        pairs(OTHERS | {"nov/survey.txt": "New."}, told)


@pytest.fixture
def editions(docs):
    texts = {"old/study.txt": "The tram line harms air by 9%.", "new/study.txt": "The tram line improves air by 4%."}
    return write_files(docs, texts)


def test_a_claim_on_replaced_text_falls_and_a_resumed_run_remembers_why(editions, hosted, server):
    stopped = rebut.solo(MOTION, replaces="new/study.txt=old/study.txt", max_calls=1, **hosted)
    result = rebut.resume(stopped.id, max_calls=99)

    [replaced] = result.sources.replaced
    assert (replaced.old, replaced.new) == (str(editions / "old/study.txt"), str(editions / "new/study.txt"))
    assert any("From old/study.txt (REPLACED by new/study.txt" in request.text for request in server.requests)
    resting = [claim for claim in result.claims if {cited.source for cited in claim.evidence} == {replaced.old}]
    assert resting and not any(claim.stands for claim in resting)
    assert "old/study.txt (by new/study.txt)" in rebut.export(result.id).replace("\\", "")


def test_check_takes_no_label_from_replaced_text(editions, hosted, server):
    rebut.check("The tram line harms air by 9%.", replaces=["new/study.txt=old/study.txt"], **hosted)
    assert "air by 4%" in server.requests[0].text and "] The tram line harms air by 9%" not in server.requests[0].text


def test_the_sources_command_shows_what_would_be_read_and_stores_no_run(tmp_path, capsys):
    folder = write_files(tmp_path / "in", OTHERS | november("This report supersedes WS-114.") | {"a.bin": "x"})
    application("sources")(["sources", str(folder)], standalone_mode=False)
    printed = capsys.readouterr().out
    assert "4 files" in printed and "sept/survey.txt, by nov/findings.txt" in printed and "a.bin: its type" in printed

    application("sources")(["sources", str(folder), "--source", "LEASE", "--json"], standalone_mode=False)
    [passage] = json.loads(capsys.readouterr().out)["passages"]
    assert passage["sentences"][-1]["quote"] == "The tenant keeps the weir in repair."
    assert not list((tmp_path / "home").glob("*.db"))
