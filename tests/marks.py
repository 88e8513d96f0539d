"""Marked text: a stand-in that repeats it wherever it can, and a search of every place that Rebut keeps text."""

import io
import json
import os
import re
import zipfile
from pathlib import Path

import pypdfium2
from sqlalchemy import select
from standin import play

import rebut
from rebut.record.store import Store
from rebut.record.tables import metadata

MARK = re.compile(r"Zq[a-z]{6}")
_PROSE = {
    *("argument", "concession", "strongest_opposing_point", "would_change_mind", "position", "confidence_reason"),
    *("answer", "reason", "finding", "would_reverse", "response", "sentence", "text", "summary", "content"),
}


def new_mark(draw):
    return "Zq" + "".join(draw.choices("bcdfghjkmnpqrtvwxz", k=6))


def gossip(request, marked=MARK):
    """Answer as the usual player does, but end all free prose with every mark that the request holds."""
    marks = " ".join(dict.fromkeys(marked.findall(request.text)))

    def repeating(value, key=""):
        if isinstance(value, dict):
            return {name: repeating(inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [repeating(inner, key) for inner in value]
        return f"{value} Think of {marks}." if marks and key in _PROSE and isinstance(value, str) else value

    return repeating(play(request), "text")


def places_holding(text):
    """Name the files of the data folder, and the tables of the store, that have this text in any letter case."""
    wanted, home = text.lower(), Path(os.environ["REBUT_HOME"])
    files = [path for path in home.rglob("*") if path.is_file()]
    places = [str(path.relative_to(home)) for path in files if wanted.encode() in path.read_bytes().lower()]
    with Store() as store, store.reading() as connection:
        for table in metadata.tables.values():
            rows = (repr(tuple(row)).lower() for row in connection.execute(select(table)))
            places += [
                f"{table.name}: {row[max(0, row.find(wanted) - 150) : row.find(wanted) + 30]}"
                for row in rows
                if wanted in row
            ][:3]
    return places


def exports_of(name, *, printed=False):
    """Give the text of a run or a case as Markdown, HTML, JSON and a site.

    Word, PDF and the workbook are slow to write and draw on the same filtered record, so they are added only if
    `printed`.
    """
    texts = {kind: rebut.export(name, kind) for kind in ("markdown", "html", "json")}
    exported = json.loads(texts["json"])
    assert all(exported["id"] in text for text in texts.values())
    rebut.export_site(name, "site")
    texts |= {str(path): path.name + path.read_text(encoding="utf-8") for path in Path("site/data").iterdir()}
    if not printed:
        return texts

    for kind in ("docx", "xlsx") if exported.get("assessments") else ("docx",):
        with zipfile.ZipFile(io.BytesIO(rebut.export(name, kind))) as package:
            texts |= {f"{kind} {part}": package.read(part).decode(errors="replace") for part in package.namelist()}
    pdf = pypdfium2.PdfDocument(rebut.export(name, "pdf"))
    texts["pdf"] = " ".join(page.get_textpage().get_text_range() for page in pdf) + str(pdf.get_metadata_dict())
    assert exported["id"] in texts["docx word/document.xml"] and exported["id"] in texts["pdf"]
    return texts
