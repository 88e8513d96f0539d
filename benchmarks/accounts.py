"""How often code alone is right about claims on tables from annual reports.

    python benchmarks/accounts.py DATA [--half tune|report] [--failures]

DATA has `claims.jsonl` and `pages/`. Of the pages' sorted names, the first and every second one after it are for
tuning, and the others for reporting. The clerk's model agrees with everything, so each rejection is code's own. A claim
cites the rows that hold the figures of its true version, or the sentences if no row does.
"""

import argparse
import json
import re
import shutil
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

from rig import provider

import rebut
from rebut import authoring
from rebut.runner import registry

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
AT_ONCE = 25


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}


def citing(figure: str, sentences: list, document) -> list[str]:
    """Return the ids of the rows that have a figure in a cell, or else of the sentences that have it."""
    value = abs(Decimal(figure.replace(",", "")))
    rows = [row for table in document.tables for row in table.rows if value in numbers_in(" | ".join(row.cells[1:]))]
    in_rows = [sentence for sentence in sentences if any(row.start <= sentence.start < row.end for row in rows)]
    return [sentence.id for sentence in in_rows or sentences if value in numbers_in(sentence.quote)]


def draft(number: int, claim: dict, sentences: list, document) -> authoring.Draft:
    cites = [name for figure in claim["figures"] for name in citing(figure, sentences, document)]
    calculation = None
    if "expression" in claim:
        inputs = [
            {
                "name": given["name"],
                "value": given["value"],
                "cite": " ".join(citing(given["written"], sentences, document)),
            }
            for given in claim["inputs"]
        ]
        calculation = authoring.Sum(label="The answer", inputs=inputs, expression=claim["expression"])
    return authoring.Draft(authoring.Claim(id=f"F{number}", side="for", text=claim["claim"]), cites, calculation)


def checked(pages: Path, claims: list[dict], url: str) -> list[authoring.Claim]:
    """Have the clerk of a real run check the claims, with only their own page's sentences to cite."""
    found: list[authoring.Claim] = []

    async def protocol(debate, options):
        clerk, shown = authoring.Clerk(debate), authoring.Dossier()
        shown.add(clerk.library.everything())
        drafts = []
        for number, claim in enumerate(claims):
            sentences = [sentence for sentence in shown.sentences.values() if sentence.path == claim["file"]]
            drafts.append(draft(number, claim, sentences, clerk.library.documents[sentences[0].source]))
        for start in range(0, len(drafts), AT_ONCE):
            found.extend(await clerk.check(drafts[start : start + AT_ONCE], shown, "accounts"))
        return authoring.Outcome()

    parts = {"options": authoring.Options, "result": authoring.Result, "estimate": lambda *_: []}
    accounts = authoring.Format(
        name="accounts", about="", noun="motion", protocol=protocol, roles=lambda _: ["judge", "clerk"], **parts
    )
    registry.installed()["accounts"] = SimpleNamespace(load=lambda: accounts)
    rebut.run("accounts", "Are these claims right?", docs=pages, model="compat:agreeable", base_url=url)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="tune")
    parser.add_argument("--failures", action="store_true", help="list the tuning half's mistakes")
    arguments = parser.parse_args()
    if arguments.failures and arguments.half == "report":
        parser.error("the report half's failures are not for looking at")

    names = sorted(page.name for page in (arguments.data / "pages").iterdir())[arguments.half == "report" :: 2]
    lines = (arguments.data / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    claims = [claim for claim in map(json.loads, lines) if claim["file"] in names]
    with tempfile.TemporaryDirectory() as pages, provider(0) as server:
        for name in names:
            shutil.copy(arguments.data / "pages" / name, pages)
        results = checked(Path(pages), claims, server.url)

    total, right = Counter(), Counter()
    for claim, result in zip(claims, results, strict=True):
        is_right = (result.status == "supported") == claim["kind"].startswith("true")
        total[claim["kind"]] += 1
        right[claim["kind"]] += is_right
        if arguments.failures and not is_right:
            print(f"{claim['kind']}, {claim['file']}: {result.text}\n    {result.note}")
    for kind in sorted(total, reverse=True):
        print(f"{kind:15} {right[kind]:4} of {total[kind]:4}  {right[kind] / total[kind]:6.1%}")


if __name__ == "__main__":
    main()
