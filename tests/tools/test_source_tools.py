"""The five tools, on documents whose layout is known."""

import asyncio
import random
import re

import pytest
from helpers import write_files

from rebut.case.entries import Replacement
from rebut.clerk.checks.citations import Citations
from rebut.clerk.search.source_search import Dossier
from rebut.readers.document import Document, Table, TableRow
from rebut.record.coverage import combined, joined, share_of
from rebut.record.documents import SourceFile
from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths
from rebut.sources.places import locate
from rebut.tools.sources import SourceTools
from rebut.tools.tool import ToolError

INCOME = {"Revenue": "9,100", "Wages": "(4,000)", "Interest": "(310)", "Profit": "4,790"}


def report():
    """Three pages, with a table that runs from the second on to the third."""
    parts = [(1, "Outlook"), (1, "The harbour's trade grew."), (2, "Results")]
    parts += [(2 + n // 2, f"Income — {name}: {value}") for n, (name, value) in enumerate(INCOME.items())]
    parts += [(3, "Restated for the sale of the ferry.")]
    text = "\n\n".join(words for _, words in parts)
    spans = [(text.index(words), text.index(words) + len(words)) for _, words in parts]
    rows = [TableRow(*spans[3 + n], f"page {2 + n // 2}", [*cells], n + 2) for n, cells in enumerate(INCOME.items())]
    heading = [TableRow(spans[3][0], spans[3][0], "page 2", ["", "2025"], 1)]
    table = Table("Income, in £ millions", ["", "2025"], rows, heading, ["Restated for the sale of the ferry."])
    marks = [(spans[first][0], f"page {page}") for page, first in [(1, 0), (2, 2), (3, 5)]]
    return Document(text, marks=marks, tables=[table], headings=[spans[0], spans[2]])


@pytest.fixture
def corpus(tmp_path):
    files = {
        "old.txt": "The harbour dues are 40 pounds.",
        "new.txt": "The harbour dues are 55 pounds.",
        "struck.txt": "The harbour master owns the ferry.",
        "log.csv": "Day,Boats\n" + "".join(f"d{n},{n % 7}\n" for n in range(1, 401)),
    }
    read = read_paths([write_files(tmp_path / "docs", files)]).files
    name = {file.path: file.name for file in read}
    read.append(SourceFile("report.pdf", "a" * 64, [report()], "report.pdf"))
    return Corpus(read, [Replacement(old=name["old.txt"], new=name["new.txt"])], withheld={name["struck.txt"]})


@pytest.fixture
def dossier():
    return Dossier()


@pytest.fixture
def tools(corpus, dossier):
    return SourceTools(corpus, Citations(dossier, corpus.documents), None, 600)


def ids(text):
    return re.findall(r"^\[(S\d+\.\d+)\]", text, re.MULTILINE)


def test_a_table_opens_whole_as_its_grid_by_number_caption_or_any_row(tools, dossier):
    grid = tools.open("report.pdf", "table 1")
    assert "Table 1 (4 rows, pages 2 to 3): Income, in £ millions\nColumns: A | B\nHeading: | 2025" in grid
    assert re.findall(r"\] (\w+) \| (.*)", grid) == list(INCOME.items())
    assert grid.endswith("Under the table: Restated for the sale of the ferry.")
    assert list(dossier.sentences) == ids(grid)
    assert tools.open("REPORT", "income") == tools.open(place=ids(grid)[-1]) == grid


def test_a_caption_with_a_split_word_is_opened_before_one_that_only_mentions_the_name():
    captions = ["Amounts not offset in the balance sheet", "Dock Ltd, Balance Shee t at 30 June"]
    tables = [
        Table(caption, ["", "2025"], [TableRow(n, n + 1, "", ["a", "1"], 1)]) for n, caption in enumerate(captions)
    ]
    assert locate(Document("ab", tables=tables), "Balance sheet") == [(1, 2), (0, 1)]


def test_a_page_has_the_head_of_a_table_that_began_before_it(tools):
    page = tools.open("report.pdf", 3)
    assert page.startswith("From report.pdf, page 3:\nTable 1")
    assert ("Heading: | 2025" in page, "Wages" in page, "Profit | 4,790" in page) == (True, False, True)
    assert "page 2: Results; Table 1" in tools.open("report.pdf", "outline")
    assert "trade grew" in tools.open("report.pdf", "Outlook")


def test_reading_on_from_each_cut_gives_every_row_once(tools):
    text, days = tools.open("log.csv", "rows 1-999"), []
    while more := re.search(r'open "(from S[\d.]+)"', text):
        days += re.findall(r"\] (d\d+)", text)
        text = tools.open(place=more[1])
    assert days and days + re.findall(r"\] (d\d+)", text) == [f"d{n}" for n in range(1, 401)]


def test_find_counts_every_match_and_a_search_can_be_held_to_files(tools):
    assert tools.find("boats:   3").startswith("57 matches in 1 file.")
    assert "report.pdf: 1, on page 1" in tools.find("HARBOUR’S")
    held = asyncio.run(tools.search("harbour", ["report.pdf"]))
    assert held.startswith('From report.pdf, page 1, under "Outlook":') and "dues" not in held


def test_no_tool_shows_struck_or_replaced_text(tools, corpus, dossier):
    shown = asyncio.run(tools.search("harbour dues master")) + tools.find("harbour")
    assert ("55 pounds" in shown, "40 pounds" in shown, "master" in shown) == (True, False, False)
    old = next(f"S{source.number}.1" for source in corpus.sources.values() if source.path == "old.txt")
    for arguments, why in [(["old.txt"], "replaced by new.txt"), ([old], "replaced"), (["struck.txt"], "no file")]:
        with pytest.raises(ToolError, match=why):
            tools.open(*arguments)
    tools.admit(old)
    assert old not in dossier.sentences


@pytest.mark.parametrize("place", ["page 9", "table 0", "table 2", "Dividends", "S1.1", "rows 70-80", "(" * 5_000])
def test_a_place_that_is_not_there_is_an_error(tools, place):
    with pytest.raises(ToolError):
        tools.open("report.pdf", place)


def test_coverage_counts_each_character_once_however_the_runs_overlap():
    chance = random.Random(3)
    for _ in range(50):
        runs = [[(start, start + chance.randint(1, 9)) for start in chance.sample(range(90), 6)] for _ in range(3)]
        seen = combined({"v": {"size": 100, "spans": joined(spans)}} for spans in runs)["v"]
        assert share_of(seen) == len({n for spans in runs for span in spans for n in range(*span)}) / 100


def test_a_search_also_looks_in_the_file_that_it_names(tmp_path):
    files = {f"other{n}.txt": f"North Dock revenue is a rival's revenue, says note {n}." for n in range(6)}
    files["NORTHDOCK_2025.txt"] = "Our revenue came to 9,100 pounds in a year of storms and repairs."
    corpus = Corpus(read_paths([write_files(tmp_path / "docs", files)]).files)
    tools = SourceTools(corpus, Citations(Dossier(), corpus.documents), None, 600)
    found = asyncio.run(tools.search("What was North Dock's revenue?"))
    assert found.startswith("From NORTHDOCK_2025.txt")
    assert "rival" in found
