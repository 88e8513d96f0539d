"""What holds for every type of file: meaning is kept, sentences are whole, and bad files are refused."""

import random
import re
from collections import Counter

import pytest
from helpers import write_files
from writers import ABOVE, WRITERS, Known, archive, documents, said, sentences

import rebut
from rebut.formats.check import claim_files
from rebut.readers import content, dispatch
from rebut.readers.content import Unreadable
from rebut.record import files as shelf
from rebut.record.store import Store
from rebut.sources import files

SITES = ["Oak", "Elm", "Ash", "Yew", "Fir", "Łódź"]
NAMES = ["Cost", "Staff", "Miles (000)", "Faults", "Growth"]


def invented(seed):
    """Known content, and the sentences that its paragraphs and its rows must give."""
    chance = random.Random(seed)
    paragraphs, prose = [], []
    for _ in range(chance.randint(1, 4)):
        site, old, new, power = chance.choice(SITES), chance.randrange(99), chance.randrange(99), chance.randint(2, 9)
        negated, struck = chance.choice(["", "not ", "never "]), chance.choice(["not", "no longer"])
        runs = [(f"{site} is {negated}", ""), (struck, "struck"), (" liable for £", ""), (str(old), "struck")]
        paragraphs.append([*runs, (f"{new} per 10", ""), (str(power), "raised"), (" litres.", "")])
        prose.append(f"{site} is {negated}liable for £{new} per 10^{power} litres.")
    rows = [["Site", *chance.sample(NAMES, chance.randint(2, 5))]]
    for n in range(chance.randint(2, 8)):
        forms = [lambda: f"{chance.randint(-9_999, 99_999):,}", lambda: f"{chance.randint(-500, 500) / 10}%", str]
        values = [chance.choice(forms[: 2 + (c > 0)])() for c in range(len(rows[0]) - 1)]
        rows.append([ABOVE if n and chance.random() < 0.3 else chance.choice(SITES), *values])
    known = Known(paragraphs, "Depots in £000", rows)
    named = ("; ".join(f"{a}: {b}" for a, b in zip(rows[0], row, strict=True) if b) for row in known.flat_rows()[1:])
    return known, prose, [f"{known.caption} — {row_text}" for row_text in named]


def meaningful(texts):
    return Counter(re.findall(r"-?\d[\d,.^]*%?|\b(?:not|no|never)\b", " ".join(texts)))


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_figure_and_negation_comes_back_and_no_other_appears(suffix):
    for seed in range(12):
        known, prose, rows = invented(seed)
        read = documents(f"known.{suffix}", WRITERS[suffix](known))
        found = [sentence for document in read for sentence in sentences(document)]
        expected = rows if suffix == "csv" else prose + rows
        assert [sentence for sentence in found if sentence in expected] == expected, seed
        others = [sentence for sentence in found if sentence not in expected and not sentence.startswith("From: ")]
        assert not meaningful(sentence.replace(known.caption, "") for sentence in others), seed
        table = read[-1].tables[-1]
        assert (table.columns, [row.cells for row in table.rows]) == (known.rows[0], known.flat_rows()[1:])
        assert [read[-1].text[row.start : row.end] for row in table.rows] == rows
        assert suffix == "csv" or "struck text was left out" in read[-1].notices[0]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(suffix):
    whole, chance = WRITERS[suffix](invented(0)[0]), random.Random(1)
    whole = whole.encode() if isinstance(whole, str) else whole
    for _ in range(25):
        at = chance.randrange(len(whole))
        try:
            read = documents(
                f"f.{suffix}", whole[:at] + chance.randbytes(2) + whole[at + chance.choice([2, 40, 10**6]) :]
            )
        except Unreadable as error:
            assert str(error).startswith(("it", "line"))
        else:
            assert all(sentence.strip() for document in read for sentence in sentences(document))


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "pptx", "odt", "ods"])
def test_another_kind_of_archive_is_refused(suffix):
    with pytest.raises(Unreadable, match="corrupt, or not"):
        documents(f"f.{suffix}", archive({"readme.txt": "Hello."}))


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "pptx", "odt", "ods", "csv", "html"])
def test_too_many_cells_are_refused(suffix, monkeypatch):
    monkeypatch.setattr(content, "MAX_CELLS", 5)
    with pytest.raises(Unreadable, match="more than 5 cells"):
        documents(f"f.{suffix}", WRITERS[suffix](invented(0)[0]))


def test_a_run_keeps_tables_and_says_what_was_left_out(decide, tmp_path):
    folder = write_files(tmp_path / "in", {"terms.docx": WRITERS["docx"](invented(0)[0])})
    result, [read] = decide(docs=folder), files.read_paths([folder]).files
    assert any("terms.docx: Struck text was left out" in notice for notice in result.notices)
    with Store(None) as store:
        stored = shelf.stored_documents(store, read.digest)
    assert stored == read.documents and stored[0].tables


@pytest.mark.parametrize(
    "whole",
    [
        ["Die Kosten stiegen am 3. Mai um ca. 5 Mio. Euro, z. B. für Stahl.", "Das gilt gem. Abs. 3 im 2. Quartal."],
        ["Es kostet 5 Mio.", "Das ist viel."],
        ["It is approx. 3.5 km, excl. Elm Road.", "It rose to 5.", "Then it fell."],
        ["4.1. Fees are not due.", "They were."],
        ["We found no evidence that\nAcme paid."],
        ["There is no evidence that " + "the pumps, the valves, " * 40 + "or the seals are safe."],
        ["[not ticked] It has asbestos. It is unsafe.", "[ticked] It was surveyed."],
        ["The supplier shall not:\n\n- sell data;\n- raise prices."],
    ],
)
def test_sentences_are_whole(whole):
    assert said("t.txt", " ".join(whole)) == whole


def test_an_ordinary_list_is_cited_by_item():
    assert said("t.txt", "We will:\n- sell\n- buy") == ["We will:", "- sell", "- buy"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "☐ Asbestos.\n☒Surveyed."),
        ("t.txt", "[ ] Asbestos.\n[x] Surveyed."),
        ("t.md", "[ ] Asbestos.\n[X] Surveyed."),
        ("t.html", "<p><input type=checkbox>Asbestos.<p><label><input type=radio checked>Surveyed.</label>"),
    ],
)
def test_a_box_is_part_of_its_sentence(name, text):
    assert said(name, text) == ["[not ticked] Asbestos.", "[ticked] Surveyed."]


def test_code_and_logs_are_read_as_they_are_a_line_at_a_time():
    code = "# This is not\n# Thread-safe.\nx = ~~y  # See a. B\nretries = 3\n"
    [document] = documents("pool.PY", code)
    assert (document.text, document.locate(code.index("retries"))) == (code, "line 4")
    assert sentences(document) == ["# This is not\n# Thread-safe.", "x = ~~y  # See a. B", "retries = 3"]


@pytest.mark.parametrize("name", ["README", "LICENSE-MIT", "Makefile", "a/b.yaml", "c.json", "app.log", "app.log.1"])
def test_files_with_customary_names_are_read(name):
    assert said(name, "retries: 3") == ["retries: 3"]


def test_a_log_loses_its_colours_and_may_be_json_lines():
    assert said("a.log", "\x1b[31m40\x1b[0m failed") == ["40 failed"]
    assert said("a.jsonl", '{"failed": 40}\n{"failed": 0}') == ['{"failed": 40}', '{"failed": 0}']


def test_an_old_office_file_is_skipped_with_the_remedy():
    assert dispatch.wrong_type("Budget.XLSB").endswith("save it as .xlsx")


def test_a_claim_may_start_with_a_hash(tmp_path):
    path = (
        write_files(tmp_path, {"c.txt": "# Claims\nLeave fell\n#1 complaint was noise\n#\n# of staff rose"}) / "c.txt"
    )
    claims = claim_files.question_and_options(None, path)[1]["claims"]
    assert [claim.claim for claim in claims] == ["Leave fell", "#1 complaint was noise", "# of staff rose"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.txt", "A\nB\nC\nD"),
        ("c.csv", 'claim\nA\nB\nC\n"never read'),
        ("c.jsonl", '{"claim": "A"}\n' * 3 + "never read"),
        ("c.json", "[" + '{"claim": "A"},' * 3 + "null]"),
    ],
)
def test_a_file_of_claims_is_refused_as_soon_as_it_passes_its_limit(tmp_path, monkeypatch, name, text):
    monkeypatch.setattr(claim_files, "MAX_CLAIMS", 2)
    with pytest.raises(rebut.InputError, match="more than 2 records"):
        claim_files.question_and_options(None, write_files(tmp_path, {name: text}) / name)


def test_rate_takes_the_names_of_its_columns(tmp_path):
    votes = {"own.csv": "Model Pro,Model Con,Winner Model\nx,y,x\ny,x,con\nx,y,tie", "usual.csv": "left,right,winner\n"}
    votes["usual.csv"] += "x,y,left\ny,x,right\nx,y,tie"
    write_files(tmp_path, votes)
    named = rebut.rate(tmp_path / "own.csv", columns="model_pro,model_con,winner_model")
    assert named.ratings == rebut.rate(tmp_path / "usual.csv").ratings
    with pytest.raises(rebut.InputError, match="--columns"):
        rebut.rate(tmp_path / "own.csv")
    with pytest.raises(rebut.InputError, match="three different names"):
        rebut.rate(tmp_path / "own.csv", columns=["model_pro", "model_con"])
