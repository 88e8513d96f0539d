"""The belief graph on the embedded models.

Usage: python benchmarks/beliefs.py planted|pairs|scale DATA

planted  20 reworded conflicts among 500 real sentences. planted.tsv has words from each original, and its denial.
pairs    precision and recall on labelled pairs
scale    the time to add a page to graphs of 1,000 and 10,000 beliefs
"""

import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import rebut
from rebut.case import ledger
from rebut.clerk.meaning import relations
from rebut.clerk.meaning.notes import is_prose, plain
from rebut.models.embedded.encoders import Encoders
from rebut.record import namespaces
from rebut.record.store import Store
from rebut.sources.files import read_paths
from rebut.sources.passages import passages


def sentences(path: Path) -> dict[str, str]:
    """Map each distinct sentence to its source, in a fixed random order."""
    found = [
        (plain(document.text[start:end]), document.id or file.name)
        for file in read_paths([path]).files
        for document in file.documents
        for passage in passages(document.text)
        for start, end in passage
    ]
    random.Random(0).shuffle(found)
    return {text: source for text, source in found if is_prose(text)}


def planted(data: Path) -> None:
    real = sentences(data / "motions" / "hydroelectric-dams")
    rows = [
        line.split("\t") for line in Path(__file__).with_name("planted.tsv").read_text(encoding="utf-8").splitlines()
    ]
    denials = {next(text for text in real if words in text): denial for words, denial in rows}
    sample = list(dict.fromkeys([*denials, *real]))[:500]
    statements = [(text, real[text]) for text in sample] + [
        (text, f"planted-{n}") for n, text in enumerate(denials.values())
    ]
    random.Random(0).shuffle(statements)
    graph = rebut.Beliefs("planted")
    for text, source in statements:
        graph.add(text, source=source)
    reported = graph.read().contradictions
    confirmed = [contradiction.texts for contradiction in reported if contradiction.status == "confirmed"]
    found = {text for pair in confirmed for text in pair if text in denials.values()}
    print(f"{len(found)} of 20 planted sentences are in the {len(confirmed)} confirmed contradictions")
    print(f"{len(reported) - len(confirmed)} more are only possible. Label these:")
    for a, b in confirmed:
        print(f"{'planted' if denials.get(a) == b or denials.get(b) == a else 'OTHER'}\t{a}\t{b}")


def pairs(data: Path) -> None:
    lines = (data / "contradictions" / "fever-symmetric.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    found = asyncio.run(relations.by_entailment(Encoders(), [(row["a"], row["b"]) for row in rows]))
    real = [row["label"] == "contradicts" for row in rows]
    for name, counted in [("confirmed", {"contradicts"}), ("confirmed or possible", {"contradicts", "possible"})]:
        flagged = [is_real for is_real, relation in zip(real, found, strict=True) if relation in counted]
        print(f"{name}: precision {statistics.fmean(flagged):.3f}, recall {sum(flagged) / sum(real):.3f}")


def scale(data: Path) -> None:
    """Time adding pages. The graphs are filled without comparing their beliefs, which would take most of an hour."""
    known = list(sentences(data / "scifact" / "corpus.jsonl").items())
    pages = [" ".join(text for text, _ in known[n : n + 5]) for n in range(10_000, 10_205, 5)]
    for size in (1_000, 10_000):
        filling = [ledger.Observed(text=text, source=source) for text, source in known[:size]]
        with Store() as store:
            namespaces.append(store, str(size), [ledger.Entry(change=belief, agent="", cause="") for belief in filling])
        graph, times = rebut.Beliefs(str(size)), []
        for number, page in enumerate(pages):
            began = time.monotonic()
            graph.after(page, f"page-{number}")
            times.append(time.monotonic() - began)
        print(f"{size:,} beliefs: mean {statistics.fmean(times[1:]):.3f} s a page, after a first that loads the graph")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REBUT_HOME"] = home
        {"planted": planted, "pairs": pairs, "scale": scale}[sys.argv[1]](Path(sys.argv[2]))
