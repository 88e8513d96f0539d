"""CPU time and memory to read and keyword-index a corpus, one ten times its size, and the corpus as a folder.

POSIX only.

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
    began = time.process_time()
    corpus = Corpus(read_paths([path]).files)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.process_time() - began, peak, len(corpus.documents), corpus.size


def multiply(source: Path, target: Path, times: int) -> Path:
    """Write copies of a corpus that differ in every sentence, since the index would skip repeats."""
    with target.open("w", encoding="utf-8") as out:
        for copy in range(times):
            for row in map(json.loads, source.read_text(encoding="utf-8").strip().split("\n")):
                text = f"{row['text']} ".replace(". ", f" v{copy}. ")
                print(
                    json.dumps({"_id": f"{row['_id']}-{copy}", "title": f"{row['title']} v{copy}", "text": text}),
                    file=out,
                )
    return target


def as_folder(source: Path, folder: Path) -> None:
    rows = [json.loads(line) for line in source.read_text(encoding="utf-8").strip().split("\n")]
    folder.mkdir()
    for row in rows:
        (folder / f"{row['_id']}.txt").write_text(f"{row['title']}\n\n{row['text']}", encoding="utf-8")
    for label in ("as a folder", "with one more file"):
        files, began = read_paths([folder]).files, time.process_time()
        corpus = Corpus(files)
        print(f"Indexing {label}: {time.process_time() - began:.2f} s")
        (folder / "added.txt").write_text("Eels climb weirs.", encoding="utf-8")
    began = time.process_time()
    for row in rows[:100]:
        corpus.passages(corpus.keyword_search(row["title"], 100)[:24])
    print(f"A search: {(time.process_time() - began) * 10:.0f} ms")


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
        as_folder(original, Path(home, "folder"))
