import subprocess
import sys
import zipfile

from helpers import MOTION, ROOT, cli_process

import rebut


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(server, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        source = [path for path in (ROOT / "src").rglob("*") if path.is_file() and path.suffix != ".pyc"]
        assert {path.relative_to(ROOT / "src").as_posix() for path in source} <= set(wheel.namelist())
        assert not [name for name in wheel.namelist() if "cold-store/README" in name or "cold-store/later" in name]

    count = "from rebut.server.example import example; print(len(example().documents))"
    counted = subprocess.run([sys.executable, "-c", count], cwd=tmp_path / "site", capture_output=True, text=True)
    assert counted.stdout == "14\n"

    options = ["--docs", ROOT / "examples" / "four-day-week", "-m", "compat:x-1", "--base-url", server.url]
    done = cli_process("decide", MOTION, *options, env={"PYTHONPATH": str(tmp_path / "site"), "PYTHONVERBOSE": "1"})
    assert done.returncode == 0
    assert str(tmp_path / "site" / "rebut" / "api" / "__init__.py") in done.stderr


def test_every_job_has_an_async_twin():
    twins = [name for name in rebut.__all__ if name.endswith("_async")]
    assert "decide_async" in twins
    assert all(getattr(rebut, name.removesuffix("_async")).__wrapped__ is getattr(rebut, name) for name in twins)
