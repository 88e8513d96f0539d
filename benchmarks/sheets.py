"""Time to read and keyword-index a spreadsheet of 5,000 rows, and one of 50,000.

Usage: python benchmarks/sheets.py

Each row has ten cells. Of three runs, each in a new process with an empty cache, the quickest counts.
The .ods files are made with LibreOffice, and left out if it is not installed.
"""

import csv
import os
import random
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path

from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths

SIZES = (5_000, 50_000)
COLUMNS = ["Order", "Date", "Region", "Customer", "Product", "Units", "Price", "Discount", "Total", "Note"]
FORMATS = {1: "d mmm yyyy", 6: '"£"#,##0.00', 7: "0.0%", 8: '"£"#,##0.00'}


def write(folder: Path, size: int) -> None:
    from openpyxl import Workbook

    chance, rows = random.Random(1), []
    for n in range(size):
        units, price = chance.randint(1, 500), chance.randint(100, 99_999) / 100
        day = date(2024, 1, 1) + timedelta(days=chance.randrange(700))
        names = [chance.choice(["North", "South", "East"]), f"Customer {chance.randrange(3_000)}", f"Part {n % 400}"]
        note = f"Delivery {n} was {chance.choice(['', 'not '])}on time"
        rows.append([f"A{n}", day, *names, units, price, chance.random() / 5, round(units * price, 2), note])
    book = Workbook()
    for row in [COLUMNS, *rows]:
        book.active.append(row)
    for row in book.active.iter_rows(min_row=2):
        for column, code in FORMATS.items():
            row[column].number_format = code
    book.save(folder / f"{size}.xlsx")
    with (folder / f"{size}.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    if shutil.which("soffice"):
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/office", "--headless", "--convert-to", "ods"]
        subprocess.run([*command, f"{size}.xlsx"], cwd=folder, capture_output=True, check=True)


def read(path: Path) -> tuple[float, int]:
    os.environ["REBUT_HOME"] = tempfile.mkdtemp(dir=path.parent)
    began = time.monotonic()
    [document] = Corpus(read_paths([path]).files).documents.values()
    return time.monotonic() - began, sum(len(table.rows) for table in document.tables)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh,
    ):
        for size in SIZES:
            fresh.submit(write, Path(home), size).result()
        for suffix in ("xlsx", "csv", "ods"):
            first = 0.0
            for path in filter(Path.exists, (Path(home, f"{size}.{suffix}") for size in SIZES)):
                seconds, rows = min(fresh.map(read, [path] * 3))
                first = first or seconds
                print(f"{suffix}, {rows:,} rows: {seconds:.1f} s ({seconds / first:.1f}x)")
