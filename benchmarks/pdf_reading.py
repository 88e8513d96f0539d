"""Reading and indexing a folder of PDFs, beside pypdfium2's bare text extraction. Linux only, on a quiet machine.

Usage: python benchmarks/pdf_reading.py DATA/filings/documents
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BARE = """
import pathlib, sys, pypdfium2
for path in pathlib.Path(sys.argv[1]).glob("*.pdf"):
    for page in pypdfium2.PdfDocument(path):
        page.get_textpage().get_text_range()
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # The most that the command and its processes held at once.


def resident_megabytes(pid: int) -> float:
    """Add up the memory of a process and of all that it started."""
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6
        children = [
            child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
        ]
    except OSError:  # It has just ended.
        return 0
    return own + sum(resident_megabytes(int(child)) for child in children)


def timed(arguments: list[str], home: str, cores: int) -> Timing:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    before, began, peak = os.times(), time.monotonic(), 0.0
    process = subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | {"REBUT_HOME": home},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while process.poll() is None:
        peak = max(peak, resident_megabytes(process.pid))
        time.sleep(0.05)
    assert process.returncode == 0, arguments
    after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return Timing(time.monotonic() - began, used, peak)


def main(folder: str) -> None:
    sources = ["-m", "rebut", "sources", folder]
    dry_run = [
        "-m",
        "rebut",
        "decide",
        "We should lend to these firms",
        "--docs",
        folder,
        "-m",
        "openai:gpt-5",
        "--dry-run",
    ]
    with tempfile.TemporaryDirectory() as first_home, tempfile.TemporaryDirectory() as second_home:
        bare = timed(["-c", BARE, folder], first_home, cores=1)
        one = timed(sources, first_home, cores=1)
        two = timed(sources, second_home, cores=2)
        again = timed(sources, second_home, cores=2)
        estimate = timed(dry_run, second_home, cores=2)
    print(f"Bare extraction: {bare.cpu_seconds:.1f} CPU s")
    print(f"rebut sources on one core: {one.cpu_seconds:.1f} CPU s, or {one.cpu_seconds / bare.cpu_seconds:.1f} times")
    print(f"On two: {two.seconds:.1f} s against {one.seconds:.1f}, or {one.seconds / two.seconds:.2f} times as fast")
    print(f"Memory on two: {two.megabytes:.0f} MB")
    print(f"The same command again: {again.seconds:.1f} s. Then decide --dry-run: {estimate.seconds:.1f} s")


if __name__ == "__main__":
    main(sys.argv[1])
