"""The untidy example's deciding facts reach the models, and what does not is named."""

import shutil

import pytest
from helpers import ROOT, configure, is_ruling, reads, write_files

import rebut

FOLDER = ROOT / "examples" / "cold-store" / "documents"
QUESTION = "Where should we hold our chilled stock when the Dock Road lease ends?"
OPTIONS = ["Polarline", "Kiln Lane", "Dock Road"]
DECIDING = ["sesame", "almonds", "38%", "465,000", "Three", "29 January 2027"]


@pytest.fixture
def choose(decide):
    configure('[models."compat:stand-in-1"]\ncontext_window = 64_000')
    return lambda docs: decide(QUESTION, docs=docs, options=OPTIONS, claims=1)


@pytest.fixture
def tenfold(tmp_path):
    """The example, among enough filler to be ten times what fits."""
    line = "On day {0} of week {1}, van {2} left the yard at the usual hour and came back with nothing to report."
    filler = {
        f"logs/week-{week}.txt": "\n\n".join(line.format(day, week, day * week) for day in range(700))
        for week in range(20)
    }
    return write_files(shutil.copytree(FOLDER, tmp_path / "large"), filler)


def test_every_deciding_fact_reaches_each_advocate_and_judge_in_one_shared_prefix(choose, server):
    result = choose(FOLDER)
    speakers = [*server.asked("points"), *server.asked("attacks"), *server.asked("verdict")]
    assert len(speakers) == 8
    [prefix] = {request.messages[0] for request in speakers}
    assert [fact for fact in DECIDING if fact.lower() not in prefix[1].lower()] == []
    assert "REPLACED by property/updated/Dock Road condition survey.docx" in prefix[1]
    assert (result.sources.unseen, result.sources.skipped, set(result.sources.coverage.values())) == ([], [], {1})


def test_in_a_folder_too_large_to_fit_each_file_can_be_opened_or_is_named_as_unseen(choose, server, tenfold):
    log = ("open", {"file": "logs/week-3.txt", "place": "lines 1-20"})
    server.script = reads(log, ("open", {"file": "cold store options - dec board.pptx"}))
    result = choose(tenfold)

    opening, ruling = server.asked("points")[-1].text, [*filter(is_ruling, server.requests)][-1].text
    assert [file.path for file in result.sources.read if f"- {file.path}" not in opening] == []
    for text in (opening, ruling):
        assert [fact for fact in ("sesame", "almonds", "of week 3,") if fact not in text] == []
    assert result.sources.unseen
    for path in (file.path for file in result.sources.read if file.source in result.sources.unseen):
        assert f"From {path}" not in "".join(request.text for request in server.requests)
        assert f"Not shown to you so far: {path}" in ruling
    assert "Shown to no model" in rebut.export(result.id).partition("Appendix")[0]
