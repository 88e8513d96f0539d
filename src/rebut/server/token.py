"""The server's access token: the operator's own, or one that is made once and kept in the data folder."""

import os
import secrets

from filelock import FileLock

from rebut.errors import InputError
from rebut.record.home import PRIVATE_FILE, PRIVATE_FOLDER, close_to_others, home

_SHORTEST = 16


def operators_token() -> str | None:
    return os.environ.get("REBUT_TOKEN", "").strip() or None


def access_token() -> str:
    """Find the token that a server started here asks for, making it if there is none yet."""
    if token := operators_token():
        return _checked(token, "REBUT_TOKEN")
    file = home() / "token"
    try:
        file.parent.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock"), mode=PRIVATE_FILE):
            file.touch(PRIVATE_FILE)
            close_to_others(file)
            token = file.read_text(encoding="ascii", errors="replace").strip()
            if not token:
                token = secrets.token_hex(24)
                file.write_text(f"{token}\n", encoding="ascii")
    except OSError as error:
        raise InputError(f"Cannot keep the access token in {file}: {error.strerror}. Set REBUT_TOKEN.") from error
    return _checked(token, f"The token in {file}")


def _checked(token: str, holder: str) -> str:
    if len(token) < _SHORTEST or not (token.isascii() and token.isprintable()):
        raise InputError(f"{holder} must be at least {_SHORTEST} ASCII characters, on one line.")
    return token
