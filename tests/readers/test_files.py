"""Files as people really have them."""

import csv
import io
import os

import pytest
import samples
from helpers import write_files
from hypothesis import given
from hypothesis import strategies as st

from rebut import InputError
from rebut.readers.plain import decode
from rebut.readers.tabular import read_csv
from rebut.readers.word import docx
from rebut.sources import files
from rebut.sources.corpus import Corpus
from rebut.sources.passages import passages
from rebut.sources.sentences import MAX_SENTENCE

TEXT = "Le café coûte 5 €.\nIt’s “naïve” – très cher.\n"


@pytest.fixture
def read(tmp_path):
    return lambda contents: files.read_paths([write_files(tmp_path / "in", contents)])


@pytest.fixture
def document(read):
    return lambda name, data: read({name: data}).files[0].documents[0]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(document, encoding, ending):
    read = document("Résumé final.TXT", TEXT.replace("\n", ending).encode(encoding))
    assert (read.text, read.locate(read.text.index("naïve"))) == (TEXT, "line 2")


@pytest.mark.parametrize("rows", [2, 500])
@pytest.mark.parametrize(
    ("encoding", "header", "amount"),
    [
        ("cp1252", "Site;Cost", "£{}"),
        ("cp1252", "Straße;Größe", "{}"),
        ("cp1250", "Oddział;Wartość", "{}"),
        ("cp1250", "Sklep;Koszt", "{} zł"),
        ("cp1251", "Склад;Цена", "{}"),
        ("gbk", "仓库;月租金", "{}"),
        ("cp932", "倉庫;価格", "{}"),
    ],
)
def test_a_table_of_figures_keeps_its_letters_and_its_currency(encoding, header, amount, rows):
    text = "\n".join([header, *(f"S{n};{amount.format(n * 37)}" for n in range(rows))])
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "saved",
    [
        'Site,Cost\nOak,"1,5"\nElm,2\n',
        "Site;Cost\r\nOak;1,5\r\nElm;2",
        "Site\tCost\nOak\t1,5\nElm\t2\n",
        "sep=;\nSite;Cost\nOak;1,5\nElm;2\n",
        '\n Site , Cost \n,\nOak, "1,5"\n\nElm,2,\n,\n',
        "Costs, by site;\n;\nSite;Cost\nOak;1,5\nElm;2\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(document, saved):
    text = document("t.csv", saved).text.removeprefix("Costs, by site\n\n").replace("Costs, by site — ", "")
    assert text == "Site: Oak; Cost: 1,5\n\nSite: Elm; Cost: 2"


@given(
    st.lists(st.lists(st.text('ab,;"\n1', min_size=1).map("x{}x".format), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
)
def test_every_cell_survives_any_separator(rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["a", "b", "c"], *rows])
    expected = [
        "; ".join(f"{name}: {' '.join(cell.split())}" for name, cell in zip("abc", row, strict=True)) for row in rows
    ]
    assert read_csv(saved.getvalue().encode())[0].text.split("\n\n") == expected


def test_a_row_is_located_by_its_line_in_the_file(document):
    read = document("t.csv", 'Site,Note\n\nOak,"two\nlines"\nElm,fine\n')
    assert read.locate(read.text.index("Elm")) == "line 5"


def test_a_corpus_gives_documents_named_by_id(read):
    corpus = Corpus(
        read({"c.jsonl": '{"_id": 7, "title": "Eels", "text": "They climb."}\n\n{"_id": "b", "text": "No."}'}).files
    )
    [passage] = corpus.passages(corpus.keyword_search("eel", 5))
    assert (passage.source, passage.text, passage.sentences[1].location) == ("7", "Eels They climb.", "line 1")


def test_a_pdf_is_read_by_column_without_its_furniture(document):
    def page(number, *lines):
        return [(72, 760, f"Annual report, page {number}"), *lines, (300, 30, str(number))]

    body = [(72, 700, "The left column tells of hydro-"), (72, 688, "electric power and runs on into")]
    body += [(320, 700, "the right column, where it ends.")]
    note = (72, 100, "A footnote that was drawn first.", 7)
    read = document("r.PDF", samples.pdf(page(1, note, *body), page(2, (72, 700, "Output rose by 5%."))))

    assert read.text.split("\n\n") == [
        "The left column tells of hydroelectric power and runs on into the right column, where it ends.",
        "A footnote that was drawn first.",
        "Output rose by 5%.",
    ]
    assert read.locate(read.text.index("Output")) == "page 2"


def test_a_word_file_keeps_its_tables_in_order(document):
    parts = [
        samples.paragraph("Costs", "Heading1"),
        samples.table(["Site", "Cost"], ["Oak", "5"]),
        samples.paragraph("End."),
    ]
    read = document("w.docx", samples.docx(*parts))
    assert read.text == "Costs\n\nCosts — Site: Oak; Cost: 5\n\nEnd."
    assert read.locate(read.text.index("Oak")) == "line 3, under Costs"


@pytest.mark.parametrize("repeats", [1, 30])
def test_a_web_page_loses_its_boilerplate(document, repeats):
    article = "".join(f"<p>The weir number {n} blocks the eels on their way upstream.</p>" for n in range(repeats))
    page = f"<body><nav><a href='/'>Home</a></nav><script>track()</script>{article}<footer>Cookies</footer></body>"
    text = document("p.html", f"<html>{page}</html>").text
    assert text.count("blocks the eels") == repeats
    assert not any(word in text for word in ("Home", "track", "Cookies"))


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("scan.pdf", samples.pdf([]), "scanned"),
        ("locked.pdf", samples.pdf([(72, 700, "Secret")], encrypted=True), "encrypted"),
        ("broken.pdf", b"%PDF-1.4 and then nothing", "corrupt"),
        ("broken.docx", samples.docx(samples.paragraph("Hi"))[:60], "corrupt"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("binary.txt", bytes(range(256)) * 4, "binary"),
        ("photo.png", b"\x89PNG", "its type"),
        ("empty.md", b" \n", "no text"),
        ("open.csv", b'a,b\n1,"two\n3,4\n', "line 2"),
        ("bad.jsonl", b'{"_id": 1, "text": "x"}\n{"_id": 2, "te', "line 2"),
        ("deep.jsonl", b"[" * 100_000, "line 1"),
        ("twice.jsonl", b'{"_id": 1, "text": "x"}\n{"_id": 1, "text": "y"}', "same id"),
        (".secret.txt", b"Hidden.", "hidden"),
        ("~$draft.docx", b"Lock.", "lock file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_skipped_by_name_with_its_reason(read, name, data, reason):
    reading = read({name: data, "fine.txt": "Fine."})
    [skipped] = reading.skipped
    assert (os.path.basename(skipped.source), len(reading.files)) == (name, 1)  # noqa: PTH119
    assert reason in skipped.reason


def test_scanned_pages_of_a_readable_pdf_are_reported(read):
    [skipped] = read({"part.pdf": samples.pdf([(72, 700, "Typed.")], [], [])}).skipped
    assert skipped.source.endswith("part.pdf, pages 2, 3")


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_links_out_of_the_folder_loops_and_pipes_are_not_read(read, tmp_path):
    outside = write_files(tmp_path / "outside", {"private.txt": "Private."})
    (folder := tmp_path / "in").mkdir()
    for name, target in {"a.txt": outside / "private.txt", "b": outside, "c": folder, "d.txt": "d.txt"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "e.txt")

    reading = read({"fine.txt": "Fine."})
    assert [document.text for file in reading.files for document in file.documents] == ["Fine."]
    assert ["leads out" in skip.reason for skip in reading.skipped] == [True, True, False, False, False]


def test_limits_are_met_before_any_reading(read, monkeypatch):
    monkeypatch.setattr("rebut.sources.candidates.MAX_FILE_BYTES", 2_000)
    monkeypatch.setattr(docx, "MAX_UNPACKED_BYTES", 10_000)
    reading = read(
        {"big.txt": "x" * 2_001, "bomb.docx": samples.docx(samples.paragraph("x" * 20_000)), "ok.txt": "Ok."}
    )
    assert [skip.reason.split()[1:3] for skip in reading.skipped] == [["is", "larger"], ["unpacks", "to"]]
    monkeypatch.setattr("rebut.sources.candidates.MAX_FILES", 2)
    with pytest.raises(InputError, match="more than 2 files"):
        read({})


def test_a_folder_with_nothing_readable_is_an_error_that_says_why(read):
    with pytest.raises(InputError, match=r"scan\.pdf: it has no text layer"):
        read({"scan.pdf": samples.pdf([])})


@given(
    st.lists(
        st.sampled_from(["Word", "word ", ". ", "\n", "\n\n", "- ", "水。", "😀", "\u2028", "x" * 400, "“Hi.” ", "\r"])
    ).map("".join)
)
def test_sentences_cover_all_the_text_once_and_in_order(text):
    spans = [span for passage in passages(text) for span in passage]
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())
    assert all(0 < end - start <= MAX_SENTENCE for start, end in spans)


def test_wrapped_lines_join_and_list_items_do_not():
    text = "# Notes\nThe weir was built long ago by the mill owners of\nEast Anglia. It leaks.\n- One item\n- Another"
    sentences = [text[start:end] for passage in passages(text) for start, end in passage]
    assert sentences[0] == "# Notes"
    assert sentences[1].endswith("of\nEast Anglia.")
    assert sentences[2:] == ["It leaks.", "- One item", "- Another"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("Sollten wir einen Staudamm bauen?", "de"), ("我们应该建水电站吗", "zh"), ('efficiency" OR (NEAR * -x:y', "en")],
)
def test_keyword_search_works_across_languages_and_ignores_syntax(read, query, found):
    texts = {
        "de.txt": "Staudämme schaden Fischen.",
        "zh.txt": "大型水电站会破坏河流生态。",
        "en.txt": "Eﬃciency matters.",
    }
    corpus = Corpus(read(texts).files)
    assert [passage.source[-6:-4] for passage in corpus.passages(corpus.keyword_search(query, 5))] == [found]
