"""Files that exist to hold keys or passwords, and are never read. They are known by name or by structure."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import Any

from rebut.readers.content import Unreadable
from rebut.readers.delimited import csv_rows
from rebut.readers.plain import decode

SECRET = "it may hold keys or passwords"
EXPORT = "it is a list of passwords or access keys"

_SETTINGS = r"(\.(json|ya?ml|toml|ini|cfg|conf|properties|xml))"
_LISTS = r"( ?\(\d+\))?\.(csv|tsv|json|xlsx|ods)"
_SECRET_NAME = re.compile(
    rf"""
    \.env([._-].*|rc)? | .*\.env | env\.(local|dev|development|prod|production|staging|test)
    | .*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|ovpn|tfvars|tfvars\.json|tfstate)
    | id_(rsa|dsa|ecdsa|ed25519).* | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials) | kubeconfig
    | (.*[._-])?(secrets?|credentials)([._-].*)?{_SETTINGS} | secrets | credentials
    | (service[_-]?account.*|tokens?|api[_-]?keys?){_SETTINGS} | (api[_-]?keys?|passwords?)(\.txt)?
    | ((.*[\ ._-])?passwords|password|credentials|api[_-]?keys)(?-x:{_LISTS})
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PRIVATE_KEY = re.compile(rb"PRIVATE KEY(?: BLOCK)?-----.{0,200}?[A-Za-z0-9+/]{40}", re.DOTALL)
# Both match the name of a column or a key, once it is in lower case and has only its letters.
_PASSWORD_FIELD = re.compile(r".*(?:password|passphrase|secretaccesskey|secretkey|clientsecret|apikey)|passwd|pwd")
_ACCOUNT_FIELD = re.compile(r".*(?:user|username|userid|login|loginname|email|keyid|clientid|appid)|account")
_HEADER_WITHIN = 5  # Rows, since a title may stand above it.
_SHORTEST_PASSWORD = 4  # Shorter values are answers, such as "Yes".


def is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name))


def refuse_credentials(name: str, data: bytes) -> None:
    """Raise `Unreadable` for a file with a private key, or an export from a browser, a vault or a cloud console."""
    if _PRIVATE_KEY.search(data):
        raise Unreadable("it holds a private key")
    match PurePath(name).suffix.lower():
        case ".csv" | ".tsv":
            is_export = any(password_cells(_first_rows(decode(data))))
        case ".json":
            is_export = _lists_logins(_json_value(decode(data)))
        case ".jsonl" | ".ndjson":
            is_export = _lists_logins([_json_value(line) for line in decode(data).split("\n", 100)[:100]])
        case ".xml":
            is_export = b"<KeePassFile" in data[:1_000]
        case _:
            is_export = False
    if is_export:
        raise Unreadable(EXPORT)


def password_cells(rows: Iterable[list[str]]) -> Iterator[str]:
    """Yield the passwords of a table whose header names both an account and its password."""
    rows = iter(rows)
    for header in islice(rows, _HEADER_WITHIN):
        names = [_letters(cell) for cell in header]
        columns = [column for column, name in enumerate(names) if _PASSWORD_FIELD.fullmatch(name)]
        if columns and any(map(_ACCOUNT_FIELD.fullmatch, names)):
            for row in rows:
                yield from (row[column] for column in columns if column < len(row) and _may_be_password(row[column]))


def _first_rows(text: str) -> Iterator[list[str]]:
    with suppress(Unreadable):  # A damaged file is for its reader to refuse.
        yield from islice((cells for _, cells in csv_rows(text) if any(cells)), 100)


def _lists_logins(root: Any) -> bool:
    """Tell an export from a settings file, in which one login is a detail that can be masked."""
    pending = [(root, True)]
    while pending:
        value, is_record = pending.pop()
        if isinstance(value, list):
            pending += [(item, True) for item in value]
        elif isinstance(value, dict):
            if is_record and _is_login(value):
                return True
            is_wrapper = len(value) == 1 or value is not root
            pending += [(item, is_record and is_wrapper) for item in value.values()]
    return False


def _is_login(record: dict[str, Any]) -> bool:
    fields = {_letters(key): value for key, value in record.items() if isinstance(value, str)}
    if "password" in (fields.get("type"), fields.get("designation")):  # Some vaults list a login field by field.
        return _may_be_password(fields.get("value", ""))
    has_password = any(_PASSWORD_FIELD.fullmatch(name) and _may_be_password(value) for name, value in fields.items())
    return has_password and any(map(_ACCOUNT_FIELD.fullmatch, fields))


def _may_be_password(value: str) -> bool:
    return len(value) >= _SHORTEST_PASSWORD and value != "Password"


def _json_value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _letters(name: str) -> str:
    """Reduce a name to its lower-case letters. A long text is no name, whatever it ends with."""
    return re.sub("[^a-z]", "", name.lower()) if len(name) < 30 else ""
