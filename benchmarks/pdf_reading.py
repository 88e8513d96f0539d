"""Processor time to read a 500-page PDF of prose. It needs the `dev` extra.

Usage: python benchmarks/pdf_reading.py [PYTHON...]
Each PYTHON is the interpreter of another installation of Rebut, to compare with this one.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

PAGES, LINES, ROUNDS = 500, 54, 3
TEXT = "the committee found no evidence that costs of 1,200 rose in each depot after its annual review"
WORDS = TEXT.split()
TIMED = """
import sys, time, pypdfium2
from rebut.readers.pdf import read_pdf
data = open(sys.argv[1], "rb").read()
began = time.process_time()
[document] = read_pdf(data)
print(time.process_time() - began, len(document.text.split()))
"""


def write(path: Path) -> None:
    rng, canvas = random.Random(0), Canvas(str(path), pagesize=A4)
    for page in range(1, PAGES + 1):
        canvas.setFont("Times-Roman", 11)
        canvas.drawString(72, 805, "Annual review")
        canvas.drawString(290, 30, str(page))
        for line in range(LINES):
            text = " ".join(rng.choices(WORDS, k=15))
            if line % 9 < 8:
                canvas.drawString(72, 770 - 13 * line, {0: text.capitalize(), 7: f"{text}."}.get(line % 9, text))
        canvas.showPage()
    canvas.save()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, "prose.pdf"))
        results: dict[str, list[list[str]]] = {python: [] for python in [sys.executable, *sys.argv[1:]]}
        for _ in range(ROUNDS):
            for python, found in results.items():
                found.append(subprocess.check_output([python, "-c", TIMED, path], text=True).split())
    for python, found in results.items():
        print(f"{python}: {median(float(seconds) for seconds, _ in found):.1f} s, {int(found[0][1]):,} words")
