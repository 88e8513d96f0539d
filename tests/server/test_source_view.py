"""A quotation is shown on the picture of its page, and a row in its table."""

import base64
import io

import pypdfium2
import pytest
from helpers import write_files
from pdfs import HEIGHT, WIDTH, drawn, lines
from PIL import Image

import rebut
from rebut.errors import NoSuchRun
from rebut.record import files, runs
from rebut.record.store import Store
from rebut.server.pages import passages

SENTENCE = "The tram line improves journey times by a fifth."
ROWS = [("Route", "Stops", "Cost"), ("North", "12", "40"), ("South", "12", "405"), ("South", "12", "40")]
STUDY = drawn(
    lines((72, 700, "It was a long study."), (72, 100, "The tram line improves")),
    lines(
        (72, 700, "journey times by a fifth."),
        *((72 + 100 * c, 600 - 20 * r, text) for r, row in enumerate(ROWS) for c, text in enumerate(row)),
    ),
)


def study_in(run):
    with Store() as store:
        return next(file for file in runs.files_of(store, runs.find(store, run.id)) if file.path == "study.pdf")


def span(run, words):
    text = study_in(run).documents[0].text
    start = text.rindex(words)
    return {"source": "study.pdf", "start": start, "end": start + len(words)}


def baselines(picture):
    """Where each box starts, in the page's own coordinates."""
    return [(round(box["left"] * WIDTH), round((1 - box["bottom"]) * HEIGHT + 2.5)) for box in picture["boxes"]]


def test_the_routes_give_each_page_of_a_sentence_and_the_table_of_a_row(serve, decide, docs):
    run = decide(docs=write_files(docs, {"study.pdf": STUDY}))
    (docs / "study.pdf").unlink()
    app, sentence = serve(), span(run, SENTENCE)

    def get(route, **params):
        return app.get(f"runs/{run.id}/{route}", params=params)

    assert get("passage", **sentence).json()["pages"] == [1, 2]
    pictures = [get("page", page=page, **sentence).json() for page in (1, 2)]
    assert list(map(baselines, pictures)) == [[(72, 100)], [(72, 700)]]
    assert Image.open(io.BytesIO(base64.b64decode(pictures[0]["image"]))).height == 1_700
    assert get("page", page=3, **sentence).status_code == 404

    row = span(run, "Route: South; Stops: 12; Cost: 40")
    assert baselines(get("page", page=2, **row).json()) == [(72, 540)]
    prose, table = get("passage", **row).json()["parts"]
    assert prose["before"].endswith(SENTENCE)
    assert [table["columns"], *(shown["cells"] for shown in table["rows"])] == list(map(list, ROWS))
    assert [shown["quoted"] for shown in table["rows"]] == [False, False, True]


def test_a_page_that_is_shown_sideways_is_drawn_upright(decide, docs):
    pdf = pypdfium2.PdfDocument(STUDY)
    pdf[1].set_rotation(90)
    pdf.save(data := io.BytesIO())
    run = decide(docs=write_files(docs, {"study.pdf": data.getvalue()}))
    with Store() as store:
        picture = passages.page_picture(store, runs.find(store, run.id), version=None, **span(run, SENTENCE), page=2)
    image = Image.open(io.BytesIO(base64.b64decode(picture.image))).convert("L")
    [box] = picture.boxes
    marked = image.crop(
        (box.left * image.width, box.top * image.height, box.right * image.width, box.bottom * image.height)
    )
    assert marked.getextrema()[0] < 100


def test_a_pdf_is_kept_until_the_last_run_that_uses_it_goes(database, decide, docs):
    first = decide(docs=write_files(docs, {"study.pdf": STUDY}))
    linked = rebut.contest(first.id, strike="air.txt")
    digest = study_in(first).digest
    with Store() as store:
        rebut.delete(first.id)
        assert files.original(store, digest) == STUDY
        rebut.delete(linked.id)
        assert files.original(store, digest) is None


def test_a_pdf_too_large_to_keep_is_shown_as_text(decide, docs, monkeypatch):
    monkeypatch.setattr("rebut.sources.extraction.MAX_KEPT_BYTES", 10)
    run = decide(docs=write_files(docs, {"study.pdf": STUDY}))
    with Store() as store:
        found = passages.stored_passage(store, runs.find(store, run.id), version=None, **span(run, SENTENCE), reach=100)
        assert (found.quote, found.pages) == (SENTENCE, [])
        with pytest.raises(NoSuchRun, match="no picture"):
            passages.page_picture(store, runs.find(store, run.id), version=None, **span(run, SENTENCE), page=1)
