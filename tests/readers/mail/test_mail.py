"""Email: who said what and when, each thing once, with what was attached."""

import pytest
from helpers import write_files
from writers import documents, mailbox, message, said

from rebut.readers.content import Unreadable
from rebut.readers.mail import messages
from rebut.sources import files
from rebut.sources.corpus import Corpus

FACT = "The fee is not 40, and the supplier has agreed to it."
FIRST = message(f"Hello,\n\n{FACT}\n")
REPLIES = {
    "marked": message(
        "Good.\n\nOn 3 Nov 2026, Depot <depot@example.org>\nwrote:\n"
        "> Hello,\n>\n> The fee is not 40, and the\n> supplier has agreed to it."
    ),
    "copied": message(
        f"Good.\n\n-----Original Message-----\nFrom: Depot\nSent: Tuesday\nSubject: Costs\n\nHello,\n\n{FACT}"
    ),
    "html": message(
        "Good.",
        f"<p>Good.</p><div>Am 3.11.2026 schrieb Depot:</div><blockquote type=cite>Hello,<br>{FACT}</blockquote>",
    ),
}


def test_a_message_has_its_sender_and_date():
    [document] = documents("m.eml", FIRST)
    assert (document.title, document.date) == ("Coûts, from Depot <depot@example.org>", "2026-11-03")
    assert document.text.startswith("From: Depot <depot@example.org>; Date: Tue, 03 Nov 2026")


@pytest.mark.parametrize("style", REPLIES)
def test_a_quoted_message_counts_once(style, tmp_path):
    def holders(contents):
        found = Corpus(files.read_paths([write_files(tmp_path / str(len(str(contents))), contents)]).files).sources
        return [source.path for source in found.values() if FACT in " ".join(source.document.text.split())]

    reply = REPLIES[style]
    assert holders({"a.mbox": mailbox(reply, FIRST, reply)}) == ["a.mbox#message 2"]
    assert holders({"a.eml": reply, "b.eml": FIRST}) == ["b.eml"]
    assert holders({"a.eml": reply, "b.eml": reply + b"\n"}) == ["a.eml#quoted message 1"]


def test_a_quotation_that_was_altered_is_kept_as_a_quotation():
    *_, quoted = documents("a.mbox", mailbox(FIRST, message(f"No.\n\n> Hello,\n>\n> {FACT.replace('not ', '')}")))
    assert quoted.text.startswith("Quoted by Depot")
    assert quoted.text.endswith("message\n\nThe fee is 40, and the supplier has agreed to it.")


def test_an_answer_keeps_its_question():
    assert said("m.eml", message("> It is old. Is it safe?\nNo.\n>5% failed."))[1:4] == [
        "> Is it safe?",
        "No.",
        ">5% failed.",
    ]


def test_attachments_are_read_or_reported():
    attached = [
        ("côuts.csv", b"Site,Cost\nOak,5"),
        ("a.zip", b"PK"),
        ("b.docx", b"?"),
        ("secrets.yaml", b"key: 1"),
        ("c.eml", FIRST),
    ]
    own, sheet, inner = documents("m.eml", message("See these.", attachments=attached))
    assert (sheet.id, sheet.text, sheet.date) == ("#côuts.csv", "Site: Oak; Cost: 5", "2026-11-03")
    assert (inner.id, inner.text.endswith(FACT)) == ("#c.eml", True)
    assert [notice.split()[2] for notice in own.notices] == ["a.zip", "b.docx", "secrets.yaml"]


def test_a_message_is_read_in_its_own_character_set():
    head = b"From: a@example.org\r\nContent-Type: text/plain; charset=iso-8859-2; format=flowed\r\n\r\n"
    assert said("m.eml", head + "Nie \r\nWzrosła.".encode("iso-8859-2"))[1:] == ["Nie Wzrosła."]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_message_that_is_declared_western_is_never_taken_for_polish(encoding):
    head = b"From: a@example.org\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\n"
    assert said("m.eml", head + "José Núñez,Málaga".encode(encoding))[1:] == ["José Núñez,Málaga"]


def test_limits_of_mail(monkeypatch):
    monkeypatch.setattr(messages, "MAX_ATTACHMENTS", 1)
    monkeypatch.setattr(messages, "MAX_MESSAGES", 2)
    heavy = message(attachments=[("a.txt", b"A."), ("b.txt", b"B.")])
    assert documents("a.mbox", mailbox(heavy, FIRST))[0].notices == ["message 1: it has more than 1 attachments"]
    with pytest.raises(Unreadable, match="more than 2 messages"):
        documents("a.mbox", mailbox(FIRST, FIRST, FIRST))
    nested = b"From: a@example.org\nContent-Type: message/rfc822\n\n"
    assert "nested more than 10 deep" in documents("m.eml", nested * 15 + FIRST)[-1].notices[0]
    with pytest.raises(Unreadable, match="nested"):
        documents("m.eml", nested * 5_000 + FIRST)
