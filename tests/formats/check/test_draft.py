import base64
import io
from pathlib import Path

import docx
import pytest
from docx.oxml.ns import qn
from helpers import cli, write_files
from servers import App
from standin import StandIn
from standin.players import play, shown

import rebut
from rebut.models import embedded

EXAMPLE = Path(__file__).parents[3] / "examples" / "cold-store"
SOURCES = {
    "lease.txt": "The depot at Ashford opened in 2019. The yearly rent of the depot is £48,000.\n\n"
    "The landlord wrote that the roof is in good repair. Vans cost £30,000 and drivers cost £55,000.\n\n"
    "If the council agrees, the yard will be doubled in size.",
    "sales.csv": "Region,2023 (£000),2024 (£000)\nNorth,410,520\nSouth,275,310\n",
    "letter.txt": "The neighbours have objected to night deliveries.",
}


@pytest.fixture(autouse=True)
def base_install(monkeypatch):
    monkeypatch.setattr(embedded, "available", lambda: False)


@pytest.fixture
def folder(tmp_path):
    write_files(tmp_path / "sources", SOURCES)
    return tmp_path / "sources"


@pytest.fixture
def audit(tmp_path, folder):
    def run(text, name="paper.md", **more):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return rebut.check(draft=tmp_path / name, **{"docs": folder} | more)

    return run


EXPECTED = {
    "The yearly rent of the\ndepot is £48,000.": "supported",
    "The yearly rent of the depot is £84,000.": "figure",
    "The depot at Ashford opened in 2017.": "figure",
    "The landlord wrote that “the roof is in good repair”.": "supported",
    "The landlord wrote that “the roof is in perfect repair”.": "quotation",
    "Sales in the North were £520,000 in 2024.": "supported",
    "Sales in the North were £520,000 in 2023.": "figure",
    "Sales in the North were £520 million in 2024.": "figure",
    "Sales in the South were £520,000 in 2024.": "figure",
    "Vans cost £30,000 and drivers cost £55,000, or £85,000 in total.": "supported",
    "Vans cost £30,000 and drivers cost £55,000, or £95,000 in total.": "sum",
    "Sales in the North rose by 40%, from £410,000 in 2023 to £520,000 in 2024.": "sum",
    "Total sales in 2024 were £830,000.": "supported",
    "Sales in the North fell to £520,000 in 2024.": "unknown",
    "Sales in the North decreased to £520,000 in 2024.": "unknown",
    "Sales in the North decreased by £110,000 from 2023 to 2024.": "unknown",
    "Total sales in 2024 were over £860,000.": "unknown",
    "Total sales in 2024 were $830,000.": "sum",
    "Vans cost £30,000 and drivers cost £55,000, or $85,000 in total.": "sum",
    "The change in North from 2023 to 2024 was -£110,000.": "unknown",
    "The change in North from 2023 to 2024 was £110,000.": "supported",
    "The change in North from 2023 to 2024 was £140,000.": "sum",
    "The ratio of North to South in 2024 was 1.68.": "unknown",
    "Vans cost £55,000.": "unknown",
    "The yard will be doubled in size.": "unknown",
    "We recommend a yearly rent for the depot of £40,000.": "unknown",
}


def test_code_alone_names_what_was_changed_and_confirms_only_what_a_source_says(audit):
    text = "# The yearly rent is £99,000\n\n" + "\n\n".join([*EXPECTED, "We should all be proud of it."])
    result = audit(text)
    assert {text[claim.start : claim.end]: claim.problem or claim.label for claim in result.claims} == EXPECTED
    labels = [claim.label for claim in result.claims]
    assert labels == sorted(labels, key=["refuted", "unknown", "supported"].index)
    assert result.claims[0].location.startswith("line 12")
    assert "Shown to no model" not in rebut.export(result.id)


def test_each_cell_is_a_statement_and_a_total_is_added_up(audit):
    table = "| Region | 2023 (£000) | 2024 (£000) |\n|---|---|---|\n"
    result = audit(table + "| North | 410 | 520 |\n| South | 275 | 370 |\n| Total | 695 | 890 |\n")
    assert {claim.claim: claim.problem or claim.label for claim in result.claims} == {
        "North, 2023: £410 thousand": "supported",
        "North, 2024: £520 thousand": "supported",
        "South, 2023: £275 thousand": "supported",
        "South, 2024: £370 thousand": "figure",
        "Total, 2023: £695 thousand": "sum",
        "Total, 2024: £890 thousand": "unknown",
    }


def test_neither_the_draft_nor_a_copy_of_it_is_evidence(folder, server):
    text = "The new canteen will seat 140 people. It was designed by a firm from the next town."
    write_files(folder, {"paper.txt": text, "sent.html": f"<p>{text}</p>"})
    earlier = rebut.check("Anything", docs=folder, model="compat:m-1", base_url=server.url)
    for sources in ({"docs": folder}, {"from_run": earlier.id}):
        result = rebut.check(draft=folder / "paper.txt", **sources)
        assert [claim.label for claim in result.claims] == ["unknown", "unknown"]
    with pytest.raises(rebut.InputError, match="other documents"):
        rebut.check(draft=folder / "paper.txt", docs=folder / "sent.html")


def test_a_later_run_in_the_case_does_not_read_the_draft(audit, server):
    first = audit("The new canteen will seat 140 people.")
    rebut.check("How many seats?", from_run=first.id, model="compat:m-1", base_url=server.url)
    assert server.requests
    assert not any("canteen" in request.text for request in server.requests)


def commented_spans(word):
    """Map each comment's first line to the text between its marks."""
    spans = {}
    for node in word.element.body.iter():
        if node.tag == qn("w:commentRangeStart"):
            spans[int(node.get(qn("w:id")))] = []
        elif node.tag == qn("w:commentRangeEnd"):
            spans[int(node.get(qn("w:id")))].append(None)
        elif node.tag == qn("w:t"):
            for parts in spans.values():
                parts += [] if None in parts else [node.text]
    return {"".join(parts[:-1]): word.comments.get(key).paragraphs[0].text for key, parts in spans.items()}


def test_the_example_s_faults_become_comments_in_an_unchanged_copy(tmp_path):
    draft, copy = EXAMPLE / "drafts" / "board-paper.docx", tmp_path / "copy.docx"
    result = rebut.check(draft=draft, docs=EXAMPLE / "documents", output=copy)
    assert [claim.problem for claim in result.claims if claim.problem] == ["quotation", "withdrawn", "figure", "sum"]
    before, after = docx.Document(draft), docx.Document(copy)
    texts = [[paragraph.text for paragraph in word.element.body.iter(qn("w:p"))] for word in (before, after)]
    assert texts[0] == texts[1]
    assert commented_spans(after).items() >= {
        ("The refit of Dock Road would cost £210,000.", "Withdrawn figure"),
        ("It also promises “complete segregation from every other occupier”.", "Quotation not in the sources"),
        ("Eastfield opened in 2023, two minutes from the motorway.", "Wrong figure or date"),
        ("£124,000", "Wrong sum"),
    }
    assert "465,000" in " ".join(comment.text for comment in after.comments)
    with pytest.raises(rebut.InputError, match="never overwritten"):
        rebut.check(draft=copy, docs=EXAMPLE / "documents", output=copy)


def test_a_comment_goes_to_the_right_one_of_equal_cells(tmp_path, folder):
    word = docx.Document()
    table = word.add_table(0, 3)
    for row in [("Region", "2023 (£000)", "2024 (£000)"), ("North", "410", "410"), ("South", "275", "310")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    word.save(tmp_path / "paper.docx")
    result = rebut.check(draft=tmp_path / "paper.docx", docs=folder)
    row = docx.Document(io.BytesIO(rebut.commented(result.id))).tables[0].rows[1]
    assert ["commentRangeStart" in cell._tc.xml for cell in row.cells] == [False, False, True]


def test_the_command_writes_html_and_sets_its_exit_status(tmp_path, folder, server):
    (tmp_path / "paper.txt").write_text("The depot at Ashford opened in 2017. <script>alert(1)</script> is text.")
    asked = ["check", "--draft", tmp_path / "paper.txt", "--docs", folder, "-o", tmp_path / "out.html"]
    done = cli(*asked, "--fail-on", "problems", "-m", "compat:m-1", "--base-url", server.url, "--retrieval", "keyword")
    assert done.returncode == 4, done.stderr
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "the source gives 2019" in page
    assert "<script>" not in page


def test_a_model_s_proposals_count_only_if_the_clerk_passes_them(audit, server):
    def model(request):
        def cite(word):
            return [key for key, text in shown(request) if word in text][:1]

        if "omissions" in request.schema["properties"]:
            facts = ["The neighbours have objected to night deliveries.", "There were 90 objections."]
            points = [{"cites": cite("objected"), "claim": fact, "argument": "It is a risk."} for fact in facts]
            return {"conclusion": "Take the depot.", "omissions": points}
        if "Audit each statement" not in request.prompt:
            return play(request)
        inputs = [{"name": "rent", "cite": cite("48,000")[0], "value": 48000, "unit": "£"}]
        calculation = {"label": "Rent for 3 years", "inputs": inputs, "expression": "rent * 3", "unit": "£"}
        verdicts = [("supported", cite("roof"), None), ("not_a_fact", [], None), ("supported", [], calculation)]
        verdicts.append(("supported", cite("roof"), None))
        return {
            f"T{number}": {"reason": "So it is.", "verdict": verdict, "cites": cites, "calculation": worked}
            for number, (verdict, cites, worked) in enumerate(verdicts, 1)
        }

    server.script = model
    text = "The owner calls the roof sound. It is a fine place. The lease comes to £150,000. The gate cost £9,000."
    result = audit(text, model="compat:m-1", base_url=server.url)
    assert {claim.id: claim.problem or claim.label for claim in result.claims} == {
        1: "supported",
        3: "sum",
        4: "unknown",
    }
    assert "£144,000" in result.claims[0].reason
    assert [claim.text for claim in result.omissions] == ["The neighbours have objected to night deliveries."]


def test_a_draft_is_masked_kept_out_of_exports_and_erased(audit, tmp_path):
    key = "sk-ant-api03-" + "a1B2c3D4e5" * 9
    result = audit(f"# Project Nightjar\n\nThe canteen for Zebrowski will seat 140 people. Our key is {key} today.")
    assert key not in result.model_dump_json() + rebut.commented(result.id)
    assert str(tmp_path) not in rebut.export(result.id, "json")
    rebut.delete(result.case, source="paper.md")
    assert "Zebrowski" not in rebut.audit(result.id).model_dump_json()
    assert "Nightjar" not in rebut.audit(result.id).model_dump_json()
    with pytest.raises(rebut.InputError, match="erased"):
        rebut.commented(result.id)


def test_an_uploaded_draft_comes_back_with_comments():
    word, saved = docx.Document(), io.BytesIO()
    word.add_paragraph("It is a fine place. The depot at Ashford opened in 2017.")
    word.save(saved)
    draft = {"name": "Päper.docx", "base64": base64.b64encode(saved.getvalue()).decode()}
    documents = [{"name": name, "text": text} for name, text in SOURCES.items()]
    with StandIn() as model, App("-m", "compat:m-1", "--base-url", model.url) as app:
        result = app.ended(app.start(format="check", draft=draft, documents=documents))
        worst, text = result["claims"][0], app.get(f"runs/{result['id']}/draft").json()["text"]
        assert (worst["problem"], text[worst["start"] : worst["end"]]) == ("figure", worst["claim"])
        copy = docx.Document(io.BytesIO(app.get(f"runs/{result['id']}/draft/commented").content))
        assert commented_spans(copy)[worst["claim"]] == "Wrong figure or date"
        by_path = {"format": "check", "question": "", "options": {"draft": "paper.txt"}, "documents": documents}
        assert app.post("runs", json=by_path).status_code == 400
