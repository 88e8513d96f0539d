import io
import re
from datetime import UTC, datetime

import docx
import lxml.html
import pypdfium2
import pytest
from helpers import cli
from rich.console import Console

import rebut
from rebut.case.calculations import Calculation
from rebut.case.claims import Claim, Evidence
from rebut.record.blocks import Claims, Heading, Table, Text
from rebut.record.results import FileRead, Record, Result, Sources
from rebut.remedies import Message, Remedy
from rebut.report import document, terminal, word
from rebut.report.exports import EXPORTS


def cited(name, quote):
    return Evidence(id="S1.1", source=f"docs/{name}", quote=quote, location="line 1", start=0, end=len(quote))


RENT, NUTS, ROOF = cited("a.txt", "Rent is 90."), cited("b.txt", "No nuts."), cited("c.txt", "The roof leaks.")
SUM = Calculation(expression="rent * 3", result=270, working="Cost = 90 × 3 = 270.")


def record(answer="Lease Kiln Lane."):
    memo = [
        Text(label="Why", text="It is cheaper.", evidence=[RENT, NUTS, ROOF]),
        Table(columns=["", "Kiln Lane"], rows=[["Cost", "270"]], evidence=[[[], [RENT, ROOF]]]),
        Heading(text="Appendix", appendix=True),
        Claims(claims=[Claim(id="F1", side="for", text="Three years cost 270.", calculation=SUM)]),
    ]
    sources = Sources(read=[FileRead(source=quoted.source, documents=1) for quoted in (RENT, NUTS)])
    head = {"id": "abc123", "format": "decide", "status": "complete", "created_at": datetime.now(UTC)}
    result = Result(question="Where?", summary=answer, memo=memo, sources=sources, notices=["Mind this."], **head)
    return Record(result=result, events=[], calls=[])


def pdf_pages(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


READERS = {
    "markdown": str,
    "html": lambda page: lxml.html.fromstring(page).body.text_content(),
    "docx": lambda data: " ".join(
        paragraph.text for paragraph in docx.Document(io.BytesIO(data)).element.xpath("//w:p")
    ),
    "pdf": lambda data: " ".join(pdf_pages(data)),
}


def read(kind, exported):
    return " ".join(READERS[kind](EXPORTS[kind](exported)).split())


@pytest.mark.parametrize("kind", READERS)
def test_evidence_is_marked_on_the_page_and_listed_once_in_the_appendix(kind):
    page, appendix = read(kind, record()).split("Appendix", 1)
    assert re.search(r"It is cheaper\.\s*\[1–3\].*270\s*\[1,3\]", page)
    assert not any(word in page for word in ("Rent is", "F1", "Mind this", "abc123"))
    assert re.search(r"Rent is 90\.”( —)? a\.txt, line 1.*No nuts.*roof leaks.*Working: Cost = 90 × 3 = 270", appendix)
    assert appendix.count("Rent is 90") == 1


def test_the_terminal_leaves_out_the_appendix_but_not_the_notices():
    console = Console(width=100)
    with console.capture() as captured:
        console.print(terminal.render("Where?", "There.", *document.brief(record().result)))
    said = " ".join(captured.get().split())
    assert re.search(r"cheaper\.\[1–3\].*\[1\] “Rent is 90\.” a\.txt.*Mind this\..*rebut export abc123", said)
    assert "Three years" not in said


def test_on_paper_a_table_is_a_table_and_the_appendix_starts_a_page():
    page, appendix = pdf_pages(EXPORTS["pdf"](record()))
    assert ("Kiln Lane" in page, appendix.split()[0]) == (True, "Appendix")
    word = docx.Document(io.BytesIO(EXPORTS["docx"](record())))
    assert [[cell.text.split("[")[0] for cell in row.cells] for row in word.tables[0].rows] == [
        ["", "Kiln Lane"],
        ["Cost", "270"],
    ]
    assert [paragraph.text for paragraph in word.paragraphs if paragraph.style.paragraph_format.page_break_before] == [
        "Appendix"
    ]


@pytest.mark.parametrize("kind", ["docx", "pdf"])
def test_text_stays_text_on_paper(kind):
    said = 'Łódź, Київ, Αθήνα: #read("x") *a* $b$ <w:p> @c // d \\ e'
    assert said in read(kind, record(said + "\x1b[31m\0"))
    assert "x" * 300 in read(kind, record("x" * 300)).replace(" ", "")


def test_characters_without_a_font_are_never_lost_in_silence():
    unassigned = "\u0378"
    assert "仓库" + unassigned in read("docx", record("仓库" + unassigned))
    assert re.search(r"had no font.*Lease \[U\+0378\] it", read("pdf", record(f"Lease {unassigned} it")))
    with pytest.raises(rebut.InputError, match="No font on this machine"):
        EXPORTS["pdf"](record(unassigned * 200))


def test_the_command_and_the_server_give_both_files(decide, serve, tmp_path):
    result = decide()
    assert cli("export", result.id, "-o", "Memo.PDF").returncode == 0
    assert result.id in READERS["pdf"]((tmp_path / "Memo.PDF").read_bytes())
    reply = serve().get(f"runs/{result.id}/export", params={"format": "docx"})
    assert reply.headers["content-disposition"].endswith('.docx"')
    assert result.summary in READERS["docx"](reply.content)


def test_files_left_out_are_named_beside_the_verdict_as_far_as_the_page_allows():
    for words, named in ((100, True), (410, False)):
        crowded = record("word " * words)
        crowded.result.sources.unseen = [f"docs/annual report {n} final copy.txt" for n in range(8)]
        page, appendix = read("markdown", crowded).split("Appendix", 1)
        assert "Shown to no model" in page
        assert (len(page.split()) <= 450, "report 7" in page, "report 7" in appendix) == (True, named, True)


@pytest.mark.parametrize("kind", READERS)
def test_a_memo_for_others_gives_causes_without_advice(kind):
    advised = record()
    advised.result.notices = [
        Message("All roles share one model. ", Remedy.VARY_CAST),
        Message("To have the judge rule again", Remedy.REJUDGE(run="abc123")),
    ]
    said = read(kind, advised)
    assert "All roles share one model." in said
    assert not any(words in said for words in ("--role", "rejudge", "To have the judge"))


def test_files_that_share_only_the_root_folder_leave_other_slashes_alone():
    read = [FileRead(source=name, documents=1) for name in ("/home/lease.txt", "/mnt/costs.txt")]
    working = Text(text="It is 10 / 4 a week.")
    head = {"id": "1", "format": "new", "status": "complete", "question": "Rent?", "created_at": 0}
    assert document.memo(Result(**head, memo=[working], sources=Sources(read=read)))[0] == working


def test_a_word_file_takes_a_title_that_xml_cannot_hold():
    assert docx.Document(io.BytesIO(word.render("Rent\uffff?", "", []))).core_properties.title == "Rent\ufffd?"
