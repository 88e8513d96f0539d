"""Replies and chats: whose words are whose, in any language."""

import json
from email.message import EmailMessage
from pathlib import Path

import compressed_rtf
import pytest
from helpers import write_files
from outlook import BODY, HTML, RTF, SUBJECT, outlook
from writers import documents, message, rich_text, said

from rebut.readers.content import Unreadable
from rebut.sources import files

ANN, BEN = "Ann Lee <ann@oak.example>", "Ben Roy <ben@elm.example>"
MONDAY = "Mon, 3 Mar 2025 14:12:00 +0100"


def mail(body, sender=ANN, to=BEN, subject="Re: Crane", date="Tue, 4 Mar 2025 10:00:00 +0100"):
    written = EmailMessage()
    written["From"], written["To"], written["Subject"], written["Date"] = sender, to, subject, date
    written.set_content(body, subtype="html" if body.startswith("<") else "plain")
    return written.as_bytes()


@pytest.mark.parametrize(
    "introduction",
    [
        f"Fra: {BEN}\nSendt: 3. marts 2025 14:12\nTil: {ANN}\nEmne: Crane\n\n",
        "Lähettäjä: Roy, Ben\nLähetetty: maanantai 3. maaliskuuta 2025 14.12\nVastaanottaja: Lee, Ann\nAihe: Muu\n\n",
        f"发件人：{BEN}\n发送时间：2025年3月3日 14:12\n收件人：Ann\n主题：回复：Crane\n\n",
        f"-----Исходное сообщение-----\nОт: {BEN}\nОтправлено: 3 марта 2025 г.\nКому: a@b.example;\n c@d.example\n\n",
        f"*De :* {BEN}\n\n*Envoyé :* lundi 3 mars 2025 14:12\n\n*À :* Ann\n\n*Objet :* Crane\n\n",
        "From: Ben Day\nSent: Monday\nTo: Kim\nSubject: Other\n\n",
        f"Den 3 mars 2025 kl. 14:12 skrev {BEN}:\n> ",
        "W dniu 3.03.2025 o 14:12, Ben Roy\n<ben@elm.example> pisze:\n\n> ",
        "Ben Roy kirjoitti:\n> ",
    ],
)
def test_an_earlier_message_is_known_by_its_shape(introduction):
    own, quoted = documents("m.eml", mail(f"We pay 9,000.\n\n{introduction}Price: 14,000."))
    assert own.text.endswith("Re: Crane\n\nWe pay 9,000.")
    assert "Ben" in quoted.title and quoted.text.endswith("\n\nPrice: 14,000.")


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("labels", [("From", "Sent", "To", "Subject"), ("Fra", "Sendt", "Til", "Emne")])
def test_the_senders_last_line_is_no_part_of_the_header(gap, labels):
    header = "\n".join(map("{}: {}".format, labels, (BEN, MONDAY, ANN, "Crane")))
    own, quoted = documents("m.eml", mail(f"Our offer: 9,000{gap}{header}\n\nWe ask 14,000."))
    assert own.text.endswith("Our offer: 9,000") and "9,000" not in quoted.text


def test_a_header_may_be_copied_as_a_table():
    rows = {"Betreff": "Crane", "Datum": MONDAY, "Von": "Ben Roy", "An": "Ann Lee"}
    header = "".join(f"<tr><th>{label}: <td>{value}" for label, value in rows.items())
    own, quoted = documents("m.eml", mail(f"<p>See this.<table>{header}</table><p>We ask 14,000."))
    assert "14,000" not in own.text and "Von: Ben Roy" in quoted.title


@pytest.mark.parametrize(
    "lines",
    [
        "Event: Crane\nWhen: 3 March 2025 14:00\nContact: kim@ash.example",
        "From: Leeds\nTo: York\nDate: 3 March 2025 14:00",
        "Chair: Ben Roy\nDate: 3 March 2025\nPresent: Ann Lee\nPlace: Leeds",
        "--- Order ---\nItem: Hook\nDue: 3 March 2025\nPrice: 40",
        "Ben Roy, I accept the price of 9,000 but not this:\n> Delivery in May.",
    ],
)
def test_the_senders_own_labelled_lines_stay_the_senders(lines):
    own = documents("m.eml", mail(f"Hello.\n\n{lines}\n\nWe pay 9,000."))[0]
    assert lines.split("\n")[0] in own.text and own.text.endswith("We pay 9,000.")


HEADER = "From: Ben Roy\nSent: 3 March 2025 14:12\nTo: Ann Lee\nSubject: Crane\n\n"
MARK = "[possibly added by Ann Lee] "


@pytest.mark.parametrize(
    ("quoted", "added"),
    [
        ("<p>Who pays? <font color=red>We do. It is agreed.</font>", ["We do.", "It is agreed."]),
        ("<p>In May?<p><span style='background:yellow'>No</span>", ["No"]),
        ("<p>In May? <b>In June.</b>", ["In June."]),
        ("<p>It is <b>very</b> urgent, so <a href=a>see this.</a><p><font color=blue>Ben Roy, Elm Ltd</font>", []),
        ("<div style='color:#1F497D'><p>Hello.<p>In May? <span style='color:red'>No.</span></div>", ["No."]),
        ("<p>Who pays? [AL] We do.<p>Ann: In June.", ["[AL] We do.", "Ann: In June."]),
    ],
)
def test_answers_typed_into_a_quotation_are_marked(quoted, added):
    page = "<p>See below.<p>" + HEADER.strip().replace("\n", "<br>") + "</p>" + quoted
    assert [text.removeprefix(MARK) for text in said("m.eml", mail(page)) if MARK in text] == added


def texts(tmp_path, **mails):
    folder = write_files(tmp_path, {f"{name}.eml": data for name, data in mails.items()})
    return {Path(file.name).stem: [part.text for part in file.documents] for file in files.read_paths([folder]).files}


def test_what_the_original_lacks_is_marked_as_added(tmp_path):
    first = mail("Who pays?\n\nIt is urgent.", BEN, ANN, "Crane", MONDAY)
    found = texts(tmp_path, first=first, reply=mail(f"See below.\n\n{HEADER}Who pays? We do.\n\nIt is urgent."))
    assert found["reply"][1].endswith(f"Subject: Crane\n\nWho pays? {MARK}We do.")


@pytest.mark.parametrize("introduction", [HEADER, f"On Mon, Mar 3, 2025 at 8:12 AM {BEN} wrote:\n> "])
@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ((BEN, ANN, "Crane", MONDAY), True),
        (("Kim Day <kim@ash.example>", ANN, "Crane", MONDAY), False),
        ((ANN, BEN, "Crane", MONDAY), False),
        ((BEN, ANN, "Roof", MONDAY), False),
        ((BEN, ANN, "Crane", "Mon, 10 Mar 2025 14:12:00 +0100"), False),
        ((BEN, ANN, "Crane", "Mon, 3 Mar 2025 09:30:00 +0100"), False),
    ],
)
def test_a_quotation_is_dropped_only_for_the_same_message(tmp_path, introduction, other, is_same):
    found = texts(tmp_path, other=mail("Approved.", *other), reply=mail(f"Thanks.\n\n{introduction}Approved."))
    assert len(found["reply"]) == (1 if is_same else 2)


def test_an_outlook_message_has_its_header_and_attachments():
    attached = [("côuts.csv", b"Site,Cost\nOak,5"), ("Earlier", {SUBJECT: "Fee", BODY: "It is 40."}), ("a.exe", b"?")]
    own, sheet, inner = documents("m.msg", outlook({BODY: "See these.\r\n"}, attached))
    assert own.text.startswith('From: Depot <depot@example.org>; To: "Lee, Ann" <ann@example.org>; Date: Tue, 03 Nov')
    assert (own.date, own.text[-10:], own.notices[0][:25]) == ("2026-11-03", "See these.", "the attachment a.exe was ")
    assert (sheet.id, sheet.text) == ("#côuts.csv", "Site: Oak; Cost: 5")
    assert (inner.id, inner.text[-9:]) == ("#Earlier", "It is 40.")
    assert said("m.eml", message(attachments=[("a.msg", outlook({BODY: "It is 55."}))]))[-1] == "It is 55."


WRAPPED = r"\fromhtml1{\*\htmltag64 <p>}\htmlrtf {\b x}\htmlrtf0 Pay \'a3{\*\htmltag <s>}40{\*\htmltag </s>}55."


@pytest.mark.parametrize(
    "body",
    [
        {HTML: "<p>Pay £<s>40</s>55.".encode("cp1252"), 0x3FDE: 1252},
        {RTF: compressed_rtf.compress(rf"{{\rtf1\ansi{WRAPPED}}}".encode())},
        {RTF: compressed_rtf.compress(rich_text(r"Pay £{\strike 40}55.").encode())},
    ],
)
def test_an_outlook_message_is_read_in_its_richest_form(body):
    assert said("m.msg", outlook(body | {BODY: "Pay £4055."}))[1:] == ["Pay £55."]


def test_another_file_is_not_an_outlook_message():
    with pytest.raises(Unreadable, match="not an Outlook message"):
        documents("m.msg", outlook({BODY: "Hello."})[:600])
    with pytest.raises(Unreadable, match="character set"):
        documents("m.msg", outlook({BODY: "Hello.", 0x3FDE: 7}))


WHEN = "2025-03-04T10:00:00Z"
PIECES = ["Pay £", {"type": "strikethrough", "text": "400"}, {"type": "bold", "text": "450"}, "."]
TEAMS_BODY = {"contentType": "html", "content": "<p>Pay £<s>400</s>450.</p>"}


@pytest.mark.parametrize(
    "export",
    [
        [{"user": "U1", "text": "Pay ~£400~ £450.", "ts": "1741082400.02", "user_profile": {"real_name": "Inés"}}],
        {"value": [{"from": {"user": {"displayName": "Inés"}}, "createdDateTime": WHEN, "body": TEAMS_BODY}]},
        {"messages": [{"author": {"id": "7", "name": "Inés"}, "timestamp": WHEN, "content": "Pay £~~400~~450."}]},
        {"chats": {"list": [{"messages": [{"from": "Inés", "date": WHEN, "text": PIECES}]}]}},
        {"messages": [{"sender_name": "InÃ©s", "timestamp_ms": 1741082400000, "content": "Pay Â£450."}]},
    ],
)
def test_a_chat_gives_speaker_time_and_text_together(export):
    [text] = said("chat.json", json.dumps(export, indent=2))
    assert text.startswith("Inés, 2025-03-04") and "10:00" in text and text.endswith(": Pay £450.")


def test_nothing_beside_a_chats_text_is_lost_in_silence():
    review = {"author": "Ann", "date": "2025-03-04", "text": "Slow.", "stars": 2, "photos": ["a.png"]}
    [document] = documents("a.json", json.dumps({"shop": "Oak", "reviews": [review]}))
    assert document.text == "shop: Oak\n\nAnn, 2025-03-04: Slow. (stars: 2)" and "(photos)" in document.notices[0]
    assert said("a.jsonl", json.dumps(review)) == ["Ann, 2025-03-04: Slow. (stars: 2)"]
    assert said("a.jsonl", json.dumps(review | {"_id": "r1"})) == ["Slow."]


def test_other_json_keeps_its_lines_and_shows_its_characters():
    assert said("a.json", json.dumps({"fee": "£450", "path": "C:\\u00a3"}, indent=0))[1:3] == [
        '"fee": "£450",',
        r'"path": "C:\\u00a3"',
    ]
