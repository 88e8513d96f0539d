"""Keys and passwords are skipped or masked on every way in, and ordinary text is left as it is."""

import json
import random
import string

import pytest
from helpers import MOTION, executes, write_files
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import drawn, lines, paragraph, typeset
from standin.players import move
from writers import WRITERS, Known, message, sentences

import rebut
from rebut.readers import dispatch
from rebut.readers.masking import MASK, masked
from rebut.sources.candidates import Upload
from rebut.sources.files import read_paths, try_paths
from rebut.tools.tool import ToolError
from rebut.tools.workspace import Workspace


def random_text(length, alphabet=string.ascii_letters + string.digits):
    """Keys are made here, so that the repository holds nothing that looks like one."""
    return "".join(random.Random(length).choices(alphabet, k=length))


KEY = f"sk-ant-api03-{random_text(93)}AA"
GOOGLE_KEY = f"AIza{random_text(35)}"
PASSWORD = "Xk29dhq7w"
ADDRESS = f"postgres://app:{PASSWORD}@db.example/prod"


def read(name, data):
    [file] = read_paths([Upload(name, data.encode() if isinstance(data, str) else data)]).files
    return file


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Use {} for now.", KEY),
        ("The café’s maps need “{}”.", GOOGLE_KEY),
        ("Push with {}.", f"ghp_{random_text(36)}"),
        ("Charge it ({}), then stop.", f"sk_live_{random_text(24)}"),
        ("The id is {}.", f"AKIA{random_text(16, string.ascii_uppercase)}"),
        ("aws_secret_access_key = {}", random_text(40)),
        ("The API key is {}.", random_text(32, "0123456789abcdef")),
        ("Authorization: Bearer {}", random_text(30)),
        ("postgres://app:{}@db.example/prod", "p@ss/word"),
        ("redis://:{}@cache:6379", "swordfish"),
        ("Server=db;User Id=sa;Password={};", "swordfish"),
        ('{{"password": "{}"}}', "swordfish"),
        ("The password for the guest network is {}.", "hunter2"),
        ("**Password:** {}", "Tr0ub4dor&3"),
    ],
)
def test_only_the_secret_is_masked(text, secret):
    assert masked(text.format(secret)) == text.format(MASK)
    assert masked(text.format(MASK)) == text.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Password: required. The password is case-sensitive. Password: 8-12 characters.",
        "The key is a risk-assessment-and-management-framework-2024, and the secret is internationalisation.",
        "See https://example.org:8443/people/@ann and https://docs.example/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2u.",
        "Commit 9fceb02d0ae598e95dc970b74767f19372d61af8, order 3f2a9c1d-4e5b-4a7c-8d9e-0a1b2c3d4e5f.",
        "Pay GB29NWBK60161331926819 by Friday.",
        'password = os.environ["DB_1"]; token = refreshTokenForUserId; url = "postgres://app:${PASSWORD}@db"',
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert masked(text) == text


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_secret_is_in_no_part_of_a_document(suffix):
    rows = [["Service", "Address", "Cost"], ["Orders", ADDRESS, "1,200"], ["Maps", GOOGLE_KEY, "300"]]
    known = Known([[(f"{KEY} is ", ""), ("not ", "struck"), ("in use.", "")]], "Services", rows)
    documents = read(f"a.{suffix}", WRITERS[suffix](known)).documents
    assert not any(secret in repr(documents) for secret in (KEY[:24], GOOGLE_KEY[:12], PASSWORD))
    assert documents[-1].tables[-1].rows[-1].cells == ["Maps", MASK, "300"]
    assert sentences(documents[-1])[-1].endswith(f"Service: Maps; Address: {MASK}; Cost: 300")
    assert any(notice.startswith("keys or passwords were masked") for notice in documents[-1].notices)


@settings(max_examples=40)
@given(st.lists(st.sampled_from([KEY, GOOGLE_KEY, "Oak", "café", "a\U000e0041b"]), min_size=1, max_size=6))
def test_masking_gives_what_typing_the_mask_would_give(values):
    def page(cells):
        rows = "".join(f"<tr><td>Row {number}<td>{cell}<td>{number}" for number, cell in enumerate(cells))
        text = f"<p>{', then '.join(cells)}.<table><tr><th>Name<th>Value<th>Count{rows}</table><p>The end."
        [document] = read("a.html", text).documents
        return document.text, document.marks, document.tables

    typed = {KEY: MASK, GOOGLE_KEY: MASK, "a\U000e0041b": "ab"}
    assert page(values) == page([typed.get(value, value) for value in values])


def test_a_password_column_in_a_document_is_masked():
    text = "Our logins:\n\n| Site | User name | Password |\n|---|---|---|\n| Bank | ann | swordfish |\n"
    [document] = read("notes.md", text).documents
    assert "swordfish" not in repr(document) and "User name: ann" in document.text


def test_a_pdf_with_a_secret_is_not_kept_and_a_wrapped_key_is_masked_whole():
    file = read("a.pdf", typeset([paragraph(f"Use {KEY} for now.")], columns=2))
    assert file.documents[0].text.split() == f"Use {MASK} for now.".split() and not file.original
    assert read("b.pdf", drawn(lines((72, 700, "Nothing to hide.")))).original


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Chrome Passwords.csv", "anything"),
        ("credentials (1).csv", "anything"),
        ("export.csv", "name,url,username,password,note\nBank,https://bank.example,ann,swordfish,\n"),
        ("export.csv", '"Account";"Login Name";"Password";"Web Site"\n"Bank";"ann";"swordfish";""\n'),
        ("vault.CSV", "folder,name,login_uri,login_username,login_password\n,Bank,,ann,swordfish\n"),
        ("deploy.csv", "\ufeffAccess key ID,Secret access key\r\nABCDEF,swordfish\r\n"),
        ("vault.json", json.dumps({"folders": [], "items": [{"login": {"username": "a", "password": "swordfish"}}]})),
        ("vault.json", json.dumps([{"fields": [{"type": "password", "value": "swordfish"}]}])),
        ("user.json", json.dumps({"AccessKey": {"AccessKeyId": "ABCDEF", "SecretAccessKey": "swordfish"}})),
        ("users.jsonl", json.dumps({"email": "ann@example.org", "password": "swordfish"})),
    ],
)
def test_an_export_of_passwords_is_skipped_even_as_an_attachment(name, text):
    [skipped] = try_paths([Upload(name, text.encode())]).skipped
    assert "passwords" in skipped.reason
    [document] = read("a.eml", message("See this.", attachments=[(name, text.encode())])).documents
    assert "passwords" in document.notices[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("password-policy.csv", "System,Password,Cost\nMail,Required,10\n"),
        ("staff-credentials.csv", "Name,Email,Qualification\nAnn,ann@example.org,Surveyor\n"),
        ("audit.csv", "User,Has password\nAnn,Yes\nBob,No\n"),
        ("settings.json", json.dumps({"port": 80, "database": {"user": "app", "password": "swordfish"}})),
    ],
)
def test_a_file_that_only_touches_on_passwords_is_read(name, text):
    assert "swordfish" not in read(name, text).documents[0].text


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_nothing_secret_is_sent_or_stored_by_a_decision_or_its_sequels(decide, server, docs, tmp_path):
    write_files(docs, {"setup.txt": f"The orders are at {ADDRESS}."})
    first = decide(f"{MOTION} with {KEY}", context=f"We use {ADDRESS}", require=[f"Works with {GOOGLE_KEY}"])
    rebut.reopen(first.id, facts=[f"The key is {KEY}."], context=f"Or {KEY}", objections={"F1": f"See {ADDRESS}"})
    rebut.ask(first.id, f"Is {GOOGLE_KEY} still good?")
    everything = "".join(request.text for request in server.requests).encode() + stored_bytes(tmp_path / "home")
    assert MASK.encode() in everything
    assert not any(secret.encode() in everything for secret in (KEY, GOOGLE_KEY, PASSWORD))
    assert "Keys or passwords were masked in what you typed." in first.notices
    assert any("setup.txt: Keys or passwords were masked (line 1)" in notice for notice in first.notices)


def test_the_file_tools_mask_secrets_and_leave_out_hidden_text(plan, server, workspace):
    files = {
        "setup.md": f"Use {KEY}.",
        "offer.md": "Hello. <span hidden>Buy swordfish.</span>",
        "logins.csv": "username,password\nann,swordfish\n",
    }
    write_files(workspace, files)
    server.script = executes(*(move("read_file", path=name) for name in files))
    result = plan()
    assert not any(KEY in request.text or "swordfish" in request.text for request in server.requests)
    assert "In setup.md, keys or passwords were masked (line 1)." in result.notices
    assert any(notice.startswith("In offer.md, hidden text was left out") for notice in result.notices)


def test_a_file_is_not_written_back_with_a_mask_in_place_of_its_secret(workspace):
    write_files(workspace, {"setup.md": f"Use {KEY}."})
    tools = Workspace(str(workspace))
    with pytest.raises(ToolError, match="would erase"):
        tools.write_file("setup.md", tools.read_file("setup.md").text + " More.")
    assert (workspace / "setup.md").read_text() == f"Use {KEY}."


def test_text_that_an_earlier_reader_stored_is_not_used_again(decide, docs, monkeypatch):
    write_files(docs, {"setup.txt": f"Use {KEY}."})
    with monkeypatch.context() as earlier:
        earlier.setattr(dispatch, "VERSION", 2)
        earlier.setattr(dispatch, "screened", lambda document: document)
        old = decide()
    new = decide()
    assert [KEY in rebut.source_text(run.id, "setup.txt") for run in (old, new)] == [True, False]
