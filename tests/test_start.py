"""What scripts/start.py asks of pip. Nothing is installed."""

import importlib.util

import pytest
from helpers import ROOT


@pytest.fixture
def start(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", ROOT / "scripts" / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ENVIRONMENT, module.ran, module.unavailable = tmp_path, [], []

    def run(program, *arguments):
        module.ran.append(arguments[-1] if program == "python" else program)
        return int(module.ran[-1] in module.unavailable)

    module.run = run
    monkeypatch.setattr("venv.create", lambda *_, **__: None)
    return module


def test_the_demo_installs_only_the_embedded_models_and_each_set_is_installed_once(start, capsys):
    for task in ("demo", "demo", "quick", "demo", "quick"):
        start.main(task)
    assert start.ran == [".[local]", "rebut", "rebut", f".[{start.EVERY_EXTRA}]", "pytest", "rebut", "pytest"]
    assert all(f"rebut {step}" in start.NEXT_STEPS + start.KEYLESS_MATCH for step in ("setup", "serve", "match"))
    assert start.KEYLESS_MATCH in capsys.readouterr().err


def test_without_pytorch_the_rest_is_installed_and_the_cause_is_named(start):
    start.unavailable.append(".[local]")
    with pytest.raises(SystemExit, match=r"(?s)Intel Macs.*rebut setup"):
        start.main("demo")
    assert start.ran == [".[local]", "."]
