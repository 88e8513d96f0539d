"""Time and memory to read and keyword-index a corpus, and one ten times its size. POSIX only.

Usage: python benchmarks/indexing.py DATA/scifact/corpus.jsonl
"""

import json
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from rebut.sources.corpus import Corpus
from rebut.sources.files import read_paths


def index(path: Path) -> tuple[float, int, int, int]:
    began = time.monotonic()
    corpus = Corpus(read_paths([path]).files)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.monotonic() - began, peak, len(corpus.documents), corpus.size


def multiply(source: Path, target: Path, times: int) -> Path:
    """Copies differ in every sentence, or the index would skip them as repeats."""
    with target.open("w", encoding="utf-8") as out:
        for copy in range(times):
            for row in map(json.loads, source.read_text(encoding="utf-8").strip().split("\n")):
                text = f"{row['text']} ".replace(". ", f" v{copy}. ")
                print(
                    json.dumps({"_id": f"{row['_id']}-{copy}", "title": f"{row['title']} v{copy}", "text": text}),
                    file=out,
                )
    return target


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REBUT_HOME"] = home
        original, first = Path(sys.argv[1]), 0.0
        for path in (original, multiply(original, Path(home, "tenfold.jsonl"), 10)):
            with ProcessPoolExecutor(1) as fresh:
                seconds, peak, documents, passages = fresh.submit(index, path).result()
            first = first or seconds
            size = f"{documents:,} documents, {passages:,} passages"
            print(f"{size}: {seconds:.1f} s ({seconds / first:.1f}x), {peak / 1e6:.0f} MB")
