"""How well `check --draft` does with no key, on drafts that code builds with planted changes.

    python benchmarks/drafts.py DATA accounts|sums [--half tune|report] [--sample N] [--code-only] [--failures]
    python benchmarks/drafts.py DATA motions [--half tune|report] [--sample N] [--code-only] [--failures]
    python benchmarks/drafts.py DATA time [--code-only]

DATA holds `accounts/` and `motions/`. The accounts are halved as in accounts.py, and the folder is a half's pages.
Of the motions, hydroelectric-dams is for tuning. `--code-only` does without the encoders, as the base install does.
`time` audits 5,000 words, which is ten pages, and counts from before the sources are read.
"""

import argparse
import json
import os
import random
import re
import shutil
import tempfile
import textwrap
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

import rebut
from rebut.case.arithmetic import Expression
from rebut.models import embedded

SEED = 25
MOTIONS = {"tune": ["hydroelectric-dams"], "report": ["democratization", "free-market"]}
NUMBER = re.compile(r"(?<![\w.,/–-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w/–-])")
OPENINGS = ["Records show that", "It is reported that", "Our review found that", "As background,"]
OTHER_WORDS = ["permanent", "foreign", "modest", "secret", "coastal", "unlawful"]

Line = tuple[str, str]  # A kind that starts with "true" or "false", and a sentence.


def from_accounts(data: Path, names: list[str], sums: bool) -> list[Line]:
    """Turn each question and answer into one sentence, if its wording allows that."""
    lines = []
    for claim in map(json.loads, (data / "claims.jsonl").read_text(encoding="utf-8").splitlines()):
        text = claim["claim"]
        if claim["file"] in names and ("expression" in claim) == sums:
            if sums:
                text = text.replace("{result}", worked_out(claim))
            asked = re.fullmatch(r"What (?:is|was|were|are) (.*?) ?\? It was (.*)", text)
            lines.append((claim["kind"], f"{asked[1][0].upper()}{asked[1][1:]} was {asked[2]}" if asked else text))
    return lines


def worked_out(claim: dict) -> str:
    """Write the result of a claim's sum as its data set does: with no currency or scale, or as a percentage."""
    result = Expression(claim["expression"].strip()).value(
        {given["name"]: Decimal(str(given["value"])) for given in claim["inputs"]}
    )
    is_share = "percent" in claim["claim"] and "/" in claim["expression"] and abs(result) < 10
    return f"{result * 100:.1f}%" if is_share else f"{result:,.2f}".removesuffix(".00")


def from_articles(folder: Path, chance: random.Random) -> list[Line]:
    """Give each sentence that has a figure one treatment: kept, reworded, quoted, or spoilt in one way."""
    texts = [re.sub(r" ?\[REF\]?", "", file.read_text(encoding="utf-8")) for file in sorted(folder.iterdir())]
    sentences = [part for text in texts for part in re.split(r"(?<=[a-z\d)]{2}\.) (?=[A-Z])|\n+", text)]
    usable = [
        sentence
        for sentence in dict.fromkeys(sentences)
        if re.fullmatch(r'[A-Z][^"“”?\[\]]{60,300}\.', sentence) and ". " not in sentence and NUMBER.search(sentence)
    ]
    lines = []
    for sentence in usable:
        kind = chance.choice(["true kept", "true reworded", "true quotation", "false figure", "false quotation"])
        if kind.endswith("quotation"):
            said = sentence.rstrip(".").split()[:12]
            if kind.startswith("false"):
                said[chance.randrange(2, len(said))] = chance.choice(OTHER_WORDS)
            sentence = f"One article says “{' '.join(said).rstrip(',;:')}”."
        elif kind == "false figure":
            sentence = with_changed_figure(sentence, chance)
        if kind == "true reworded" or (kind == "false figure" and chance.random() < 0.5):
            sentence = re.sub(r" \([^()\d]*\)", "", sentence)
            sentence = f"{chance.choice(OPENINGS)} {re.sub(r'^(The|In|A|An|By|It|This)(?= )', lower, sentence)}"
        lines.append((kind, sentence))
    return lines


def lower(match: re.Match) -> str:
    return match[0].lower()


def with_changed_figure(sentence: str, chance: random.Random) -> str:
    """Move a year by a few years, or give any other number another first digit."""
    found = chance.choice(list(NUMBER.finditer(sentence)))
    if re.fullmatch(r"1[5-9]\d\d|20\d\d", found[0]):
        changed = str(int(found[0]) + chance.choice([-7, -3, -1, 1, 2, 5]))
    else:
        changed = chance.choice([digit for digit in "123456789" if digit != found[0][0]]) + found[0][1:]
    return sentence[: found.start()] + changed + sentence[found.end() :]


def audited(lines: list[Line], folder: Path, work: Path) -> list[tuple[Line, str, str]]:
    """Audit the lines as wrapped paragraphs. Give each the worst label of the statements in it, with the reason."""
    paragraphs = [textwrap.fill(text, 80, break_on_hyphens=False, break_long_words=False) for _, text in lines]
    draft = work / "draft.txt"
    draft.write_text("\n\n".join(paragraphs), encoding="utf-8")
    claims, start, found = rebut.check(draft=draft, docs=folder).claims, 0, []
    for line, paragraph in zip(lines, paragraphs, strict=True):
        own = [claim for claim in claims if start <= claim.start < start + len(paragraph)]
        quoted = " ".join(quote.quote for quote in (own[0].evidence or own[0].nearest)) if own else ""
        found.append(
            (line, own[0].label, f"{own[0].reason} || {quoted[:300]}") if own else (line, "unknown", "Left out.")
        )
        start += len(paragraph) + 2
    return found


def report(results: list[tuple[Line, str, str]], show_failures: bool) -> None:
    counts: dict[str, Counter] = {}
    for (kind, text), label, reason in results:
        for name in (kind, f"all {kind.split()[0]}"):
            counts.setdefault(name, Counter())[label] += 1
        if show_failures and label != ("supported" if kind.startswith("true") else "refuted"):
            print(f"{kind}, {label}: {text}\n    {reason}")
    for kind, labels in sorted(counts.items()):
        shares = (
            f"{label} {labels[label]:3} {labels[label] / labels.total():6.1%}" for label in ("supported", "refuted")
        )
        print(f"{kind:16} of {labels.total():4}:  {'   '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=["accounts", "sums", "motions", "time"])
    parser.add_argument("--half", choices=["tune", "report"], default="tune")
    parser.add_argument("--sample", type=int, default=200, help="statements in each draft")
    parser.add_argument("--code-only", action="store_true")
    parser.add_argument("--failures", action="store_true", help="list the tuning half's mistakes")
    arguments = parser.parse_args()
    if arguments.failures and arguments.half == "report":
        parser.error("the report half's failures are not for looking at")
    if arguments.code_only:
        embedded.available = lambda: False

    chance, results = random.Random(SEED), []
    with tempfile.TemporaryDirectory() as temporary:
        work, drafts = Path(temporary), []
        os.environ["REBUT_HOME"] = str(work / "home")
        if arguments.set in ("accounts", "sums"):
            pages = arguments.data / "accounts" / "pages"
            names = sorted(page.name for page in pages.iterdir())[arguments.half == "report" :: 2]
            shutil.copytree(pages, work / "pages", ignore=lambda _, listed: set(listed) - set(names))
            drafts.append((from_accounts(pages.parent, names, arguments.set == "sums"), work / "pages"))
        else:
            folders = [arguments.data / "motions" / name for name in MOTIONS[arguments.half]]
            drafts += [(from_articles(folder, chance), folder) for folder in folders]
        for lines, folder in drafts:
            chance.shuffle(lines)
            if arguments.set == "time":
                while sum(len(text.split()) for _, text in lines[:-1]) >= 5_000:
                    lines.pop()
                began = time.monotonic()
                audited(lines, folder, work)
                print(f"{len(lines)} statements, {time.monotonic() - began:.1f} s, {time.process_time():.1f} s of CPU")
                return
            results += audited(lines[: arguments.sample], folder, work)
    report(results, arguments.failures)


if __name__ == "__main__":
    main()
