import re
from datetime import UTC, datetime

import lxml.html
import pytest
from rich.console import Console

from rebut.record.blocks import Claim, Claims, Evidence, Heading, Table, Text
from rebut.record.calculations import Calculation
from rebut.record.results import FileRead, Record, Result, Sources
from rebut.report import document, terminal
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
    sources = Sources(read=[FileRead(source=each.source, documents=1) for each in (RENT, NUTS)])
    head = {"id": "abc123", "format": "decide", "status": "complete", "created_at": datetime.now(UTC)}
    result = Result(question="Where?", summary=answer, memo=memo, sources=sources, notices=["Mind this."], **head)
    return Record(result=result, events=[], calls=[])


READERS = {"markdown": str, "html": lambda page: lxml.html.fromstring(page).body.text_content()}


def read(kind, exported):
    return " ".join(READERS[kind](EXPORTS[kind](exported)).split())


@pytest.mark.parametrize("kind", READERS)
def test_evidence_is_marked_on_the_page_and_listed_once_in_the_appendix(kind):
    page, appendix = read(kind, record()).split("Appendix", 1)
    assert re.search(r"It is cheaper\. ?\[1–3\].*270 ?\[1, 3\]", page)
    assert not any(word in page for word in ("Rent is", "F1", "Mind this", "abc123"))
    assert re.search(r"Rent is 90\.”( —)? a\.txt, line 1.*No nuts.*roof leaks.*Working: Cost = 90 × 3 = 270", appendix)
    assert appendix.count("Rent is 90") == 1


def test_the_terminal_leaves_out_the_appendix_but_not_the_notices():
    console = Console(width=100)
    with console.capture() as captured:
        console.print(terminal.render("Where?", "There.", *document.brief(record().result)))
    said = " ".join(captured.get().split())
    assert re.search(r"cheaper\. \[1–3\].*\[1\] “Rent is 90\.” a\.txt.*Mind this\..*rebut export abc123", said)
    assert "Three years" not in said
