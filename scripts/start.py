"""Set Rebut up in .venv, then run something there. It needs only Python 3.11 or later.

python scripts/start.py demo    decide the example question on the embedded models
python scripts/start.py quick   run the quick tests, which need no torch, no browser and no database server
python scripts/start.py test    run all the tests
python scripts/start.py lint    run ruff, mypy and import-linter

Further arguments go to `rebut decide` or to pytest.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "demo": [["rebut", "decide", "We should move to a four-day week", "--docs", "examples/four-day-week"]],
    "quick": [["pytest", "-n", "2", "-m", "quick", "--ignore", "tests/browser"]],
    "test": [["pytest", "-n", "2", "--dist", "loadgroup"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def run(program: str, *arguments: str) -> None:
    process = subprocess.Popen([PROGRAMS / program, *arguments], cwd=ROOT, stdin=subprocess.DEVNULL)
    try:
        status = process.wait()
    except KeyboardInterrupt:  # The child got it too, and has something to say.
        status = process.wait()
    if status:
        sys.exit(status)


def set_up() -> None:
    """Install, unless the last install was of the same requirements."""
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print(f"Installing Rebut and its dependencies in {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    run(
        "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        "constraints.txt",
        "--editable",
        ".[local,bedrock,cluster,ocr,dev]",
    )
    stamp.write_text(wanted.hexdigest())


if __name__ == "__main__":
    if sys.version_info < (3, 11) or len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    set_up()
    for command in TASKS[sys.argv[1]]:
        run(*command, *sys.argv[2:])
