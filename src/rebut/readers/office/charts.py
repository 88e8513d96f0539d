"""Charts and diagrams, which Word, Excel and PowerPoint keep in the same form."""

from typing import Any

from rebut.readers.content import Paragraph, check_cells
from rebut.readers.office.number_formats import displayed
from rebut.readers.office.package import Links, Package
from rebut.readers.rows import Row
from rebut.readers.tables.boxes import Block, Grid
from rebut.readers.values import integer

CHARTS = "charts without stored values were not read"


def graphic(element: Any, package: Package, links: Links, location: str) -> list[Block]:
    """Read what a `chart` element or a diagram's `relIds` points to. Return nothing if it cannot be read."""
    root = package.xml(links.get(element.get("rid") or element.get("dm"), ("", ""))[1])
    if element.tag == "chart":
        return _chart(root, location)
    return [Paragraph(_words(point), location, "item") for point in root.iter("pt") if _words(point)]


def _chart(root: Any, location: str) -> list[Block]:
    """Read the values that the chart was drawn from: a row for each category and a column for each series."""
    titles = [_words(title) for path in ("chart/title", ".//valAx/title") for title in root.iterfind(path)]
    caption = ", ".join(filter(None, ["Chart", *titles]))
    axis = " ".join(_words(title) for title in root.xpath(".//catAx/title | .//dateAx/title"))
    groups: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = {}
    for series in root.iter("ser"):
        labels, values = (_points(series.xpath(path)) for path in ("cat | xVal", "val | yVal"))
        if values:
            name = " ".join(series.xpath("tx//v/text()")) or "Value"
            groups.setdefault(tuple(labels.items()), []).append((name, values))
    blocks: list[Block] = []
    for categories, columns in groups.items():
        labels, numbers = dict(categories), sorted({index for _, values in columns for index in values})
        check_cells(len(numbers) * len(columns))
        rows = [
            Row([labels.get(index, ""), *(values.get(index, "") for _, values in columns)], location)
            for index in numbers
        ]
        blocks.append(Grid([Row([axis, *(name for name, _ in columns)], location, header=True), *rows], caption))
    return blocks


def _points(sources: list[Any]) -> dict[int, str]:
    found: dict[int, str] = {}
    for source in sources:
        code = source.findtext(".//formatCode")
        levels = source.findall(".//lvl")
        for point in (levels[0] if levels else source).iter("pt"):
            value, numeric = point.findtext("v") or "", point.getparent().tag in ("numCache", "numLit")
            found[integer(point.get("idx"))] = displayed(value, point.get("formatCode") or code) if numeric else value
        for level in levels[1:]:  # An outer category, such as the year, holds until the next one.
            starts = {integer(point.get("idx")): point.findtext("v") for point in level.iter("pt")}
            outer = ""
            for index in sorted(found):
                outer = starts.get(index) or outer
                found[index] = f"{outer} {found[index]}"
    return found


def _words(element: Any) -> str:
    lines = [
        "".join(line.xpath(".//t[not(../rPr[@strike and @strike != 'noStrike'])]/text()")) for line in element.iter("p")
    ]
    return " ".join(filter(None, lines)) or " ".join(element.xpath(".//v/text()"))
