"""Set Rebut up in .venv, then run something there. It needs only Python 3.11 or later.

python scripts/start.py demo    decide the example question on the embedded models, and install only what that needs
python scripts/start.py quick   run the quick tests, which need no torch, no browser and no database server
python scripts/start.py test    run all the tests
python scripts/start.py lint    run ruff, mypy and import-linter

Further arguments go to `rebut decide` or to pytest.
"""

import hashlib
import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
EVERY_EXTRA = "local,bedrock,cluster,ocr,dev"
DEMO = """rebut decide "Where should we hold the annual meeting on 15 May?" --docs examples/venue/documents
--option "Corn Exchange" --option "Millbrook School" --option "Riverside Hotel"
--context "Several of our members use wheelchairs."
"""
TASKS = {
    "demo": [shlex.split(DEMO)],
    "quick": [["pytest", "-n", "2", "-m", "quick", "--ignore", "tests/browser"]],
    "test": [["pytest", "-n", "2", "--dist", "loadgroup"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}
REBUT = (PROGRAMS / "rebut").relative_to(ROOT)
NEXT_STEPS = f"""
Next, in {ROOT}:
  {REBUT} setup
      Choose a capable model, which can argue, do sums and rule.
  {REBUT} serve
      Open the web app, which has a recording of a whole debate to explore."""
KEYLESS_MATCH = f"""  {REBUT} match "Zoos do more good than harm" --rounds 1 --audience 1
      Watch the embedded model debate itself. It needs no key, and downloads 3.4 GB once."""
NO_EMBEDDED_MODELS = """
The demo cannot run, because the embedded models' libraries could not be installed; pip says why above. PyTorch has no
build for Intel Macs, and often none yet for the newest Python. The rest of Rebut is installed."""


def run(program: str, *arguments: str) -> int:
    process = subprocess.Popen([PROGRAMS / program, *arguments], cwd=ROOT, stdin=subprocess.DEVNULL)
    try:
        return process.wait()
    except KeyboardInterrupt:  # The child got it too, and has something to say.
        sys.exit(process.wait())


def install(extras: str) -> bool:
    """Install Rebut with some extras, unless it has them from the same requirements. Return whether it now has them."""
    files = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    version, stamp = hashlib.sha256(files).hexdigest(), ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() in (f"{version} {extras}", f"{version} {EVERY_EXTRA}"):
        return True
    print(f"Installing Rebut and its dependencies in {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    package = f".[{extras}]" if extras else "."
    if run("python", "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", package):
        return False
    stamp.write_text(f"{version} {extras}")
    return True


def main(task: str, *arguments: str) -> None:
    is_demo = task == "demo"
    if not install("local" if is_demo else EVERY_EXTRA):
        sys.exit(NO_EMBEDDED_MODELS + NEXT_STEPS if is_demo and install("") else "Rebut could not be installed.")
    for command in TASKS[task]:
        if status := run(*command, *arguments):
            sys.exit(status)
    if is_demo:
        print(NEXT_STEPS, KEYLESS_MATCH, sep="\n", file=sys.stderr)


if __name__ == "__main__":
    if sys.version_info < (3, 11) or len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
