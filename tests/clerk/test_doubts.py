"""What becomes of a figure that code can neither confirm nor disprove."""

from types import SimpleNamespace

import numpy as np
import pytest
from helpers import always, write_files

import rebut
from rebut import authoring
from rebut.case.claims import Evidence
from rebut.clerk.numbers.tables import table_in_view
from rebut.models import embedded
from rebut.models.embedded.encoders import Encoders
from rebut.readers.tabular import read_csv
from rebut.runner import registry

PAGE = """<p>The results were as follows (in millions):</p><table>
<tr><td></td><td>Year ended June 30,</td><td></td></tr><tr><td></td><td>2024</td><td>2023</td></tr>
<tr><td>Net sales</td><td>$4,200</td><td>$3,900</td></tr>
<tr><td>Net loss</td><td>(120)</td><td>(450)</td></tr></table>"""
CLAIMS = {"Net sales were $4.2 billion in 2024.": "4,200", "It lost $120 million in 2024.": "(120)"}


@pytest.fixture
def check(server, tmp_path, monkeypatch):
    """Check each claim of CLAIMS against the cell in column B of the row that has its figure."""

    def run(**settings):
        found = []

        async def protocol(debate, options):
            clerk, shown = authoring.Clerk(debate), authoring.Dossier()
            shown.add(clerk.library.everything())
            drafts = [
                authoring.Draft(authoring.Claim(id=f"F{number}", side="for", text=text), [f"{row.id}:B"])
                for number, (text, figure) in enumerate(CLAIMS.items())
                for row in shown.sentences.values()
                if figure in row.quote
            ]
            found.extend(await clerk.check(drafts, shown, "desk"))
            return authoring.Outcome()

        parts = {"options": authoring.Options, "result": authoring.Result, "estimate": lambda *_: []}
        own = authoring.Format(name="own", about="", noun="x", protocol=protocol, roles=lambda _: ["clerk"], **parts)
        monkeypatch.setitem(registry.installed(), "own", SimpleNamespace(load=lambda: own))
        docs = write_files(tmp_path / "docs", {"results.html": PAGE})
        rebut.run("own", "How did it do?", docs=docs, model="compat:m", base_url=server.url, **settings)
        return found

    return run


def test_the_reader_is_told_the_doubt_and_shown_the_table(check, server):
    claims = check()
    assert [(claim.status, claim.evidence[0].columns) for claim in claims] == [("supported", ["B"])] * 2
    prompt = server.requests[-1].prompt
    assert prompt.count("Doubt, from code:") == 1
    for shown in ("but (120) is negative", "(in millions)", "2024", "Cited row: Net loss | (120) | (450)"):
        assert shown in prompt
    assert "Cited row: Net loss | (120) | (450)" in prompt.splitlines()
    assert "doubts" not in claims[1].model_dump()


def test_the_encoders_never_pass_a_doubt(check, monkeypatch):
    async def entailed(self, pairs, *_):
        return np.array([[1.0, 0.0, 0.0]] * len(pairs))

    monkeypatch.setattr(embedded, "available", lambda: True)
    monkeypatch.setattr(Encoders, "weigh", entailed)
    matched, doubted = check(clerk="nli", retrieval="keyword")
    assert (matched.status, doubted.status) == ("supported", "unverified")
    assert "is negative" in doubted.note


@pytest.mark.parametrize(("status", "label"), [("supported", "supported"), ("contradicted", "unknown")])
def test_check_has_a_doubt_read_before_it_confirms_a_statement(server, tmp_path, status, label):
    def reply(request):
        if request.wants("C1"):
            return {"C1": {"reason": "The sign settles it.", "status": status}}
        ids = request.schema["properties"]["supporting"]["items"]["enum"]
        return {"reason": "It says so.", "supporting": ids, "refuting": []}

    server.script = always(lambda request: True, reply)
    docs = write_files(tmp_path / "docs", {"sales.txt": "The change in sales was -5%."})
    result = rebut.check("Sales slipped 5%.", docs=docs, model="compat:m", base_url=server.url)
    assert result.claims[0].label == label
    assert "Doubt, from code:" in server.requests[-1].prompt


def test_the_reader_sees_the_first_row_which_alone_has_the_unit_s_sign():
    rows = "".join(f"Depot {n},{n}.5\n" for n in range(2, 12))
    [document] = read_csv(f"Depot,Growth\nDepot 1,1.5%\n{rows}".encode())
    row = document.tables[0].rows[-1]
    cited = Evidence(id="S1.11", source="a", quote="", start=row.start, end=row.end, location=row.location)
    [table] = table_in_view(document, [cited])
    assert ("Row: Depot 1 | 1.5%" in table, "Depot 2 " in table) == (True, False)
