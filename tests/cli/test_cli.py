import json

import pytest
from helpers import MOTION, cli, cli_process, first, is_bull_opening, write_files
from standin import Answer

import rebut
from rebut.cli import COMMANDS


@pytest.fixture
def stand_in(server):
    return ["-m", "compat:stand-in-1", "--base-url", server.url]


def test_the_memo_goes_to_stdout_and_the_debate_to_stderr(stand_in, docs):
    write_files(docs, {"photo.png": b""})
    done = cli("decide", MOTION, *stand_in, "--docs", docs, "--context", "Keep fares low.")

    assert done.returncode == 0
    sections = [
        "Yes: the judge's ruling",
        "Not read",
        "Criterion",
        "Why",
        "Evidence",
        "Cost: unpriced",
        "valid calls, 0 retried, 0 failed",
    ]
    positions = [done.stdout.index(section) for section in sections]
    assert positions == sorted(positions)
    assert "air.txt, line 1" in " ".join(done.stdout.split())
    assert "Cross-examination 1" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([MOTION, "--docs", "nowhere"], "'nowhere' does not exist"),
        (["  "], "motion is empty"),
        (["x" * 2_001], "over 2,000 characters"),
        ([], "motion is empty"),
        ([MOTION, "--role", "judge=gpt-4o"], "PROVIDER:NAME"),
        ([MOTION, "--role", "judge=opnai:x"], "Did you mean 'openai'"),
        ([MOTION, "--role", "judge=anthropic:x"], "Set ANTHROPIC_API_KEY"),
        ([MOTION, "--role", "juge=compat:x"], "Did you mean 'judge'"),
        ([MOTION, "--role", "judge"], "ROLE=MODEL"),
        ([MOTION, "--budget", "-1"], "'budget' should be greater"),
        ([MOTION, "--budget", "nan"], "'budget' should be a finite"),
        ([MOTION, "--rounds", "many"], "--rounds"),
        ([MOTION, "--clerk", "me"], "'nli'"),
        ([MOTION, "--base-url", "localhost:80"], "must be a URL"),
        ([MOTION, "--base-url", "http://me:secret@127.0.0.1/v1"], "must not hold a password"),
        ([MOTION, "--config", "none.toml"], "Cannot read none.toml"),
        ([MOTION, "--store", "mysql://x"], "SQLite file"),
    ],
)
def test_bad_input_is_one_line_and_status_2_with_nothing_spent(server, stand_in, arguments, message):
    done = cli("decide", *stand_in, *arguments, "--json")
    assert done.returncode == 2
    assert message in json.loads(done.stdout)["error"]
    assert done.stderr.count("\n") == 1
    assert "secret" not in done.stderr
    assert not server.requests
    assert rebut.runs() == []


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('modle = "x"', "unknown key 'modle'. Did you mean 'model'?"),
        ("[limits]\nbudgt = 1", "unknown key 'limits.budgt'. Did you mean 'budget'?"),
        ("[decide]\nround = 2", "Did you mean 'rounds'?"),
        ('[roles]\nbul = "x"', "Did you mean 'bull'?"),
        ('[guidance]\njudges = "x"', "Did you mean 'judge'?"),
        ('[models."compat:a.b"]\nprofil = "small"', "Did you mean 'profile'?"),
        ('[models."compat:a"]\ninput_price = 1', "both input_price and output_price"),
        ("decide = 3", "should be a valid dictionary"),
        ("model = ", "not valid TOML"),
    ],
)
def test_a_wrong_configuration_names_the_nearest_key(tmp_path, toml, message):
    write_files(tmp_path, {"my.toml": toml})
    done = cli("decide", MOTION, "--config", "my.toml")
    assert done.returncode == 2
    assert message in done.stderr


def test_the_configuration_casts_and_the_command_line_overrides_it(server, tmp_path):
    toml = f'model = "compat:all"\nbase_url = "{server.url}"\n[roles]\njudge = "compat:wise"\n[decide]\nrounds = 0'
    write_files(tmp_path, {"my.toml": toml.encode("utf-8-sig")})
    result = json.loads(cli("decide", MOTION, "--config", "my.toml", "--role", "Bull=compat:bold", "--json").stdout)
    assert result["cast"] == {
        "bull": "compat:bold",
        "bear": "compat:all",
        "judge": "compat:wise",
    }
    assert not server.asked("attacks")


def test_each_failure_of_a_server_is_shown_once_while_it_is_tried_again(server, stand_in):
    server.script = first(2, is_bull_opening, Answer(status=503, error="Busy."))
    done = cli("decide", MOTION, *stand_in, "--rounds", 0)
    assert [line for line in done.stderr.splitlines() if "Trying again" in line] == [
        "bull: the model's server has failed 1 time. Trying again.",
        "bull: the model's server has failed 2 times. Trying again.",
    ]


def test_a_dry_run_needs_no_key_and_stores_nothing(docs):
    done = cli("decide", MOTION, "-m", "openai:gpt-5.4", "--docs", docs, "--dry-run", "--json")
    usage = json.loads(done.stdout)["usage"]
    assert (usage["calls"], usage["cost_usd"] > 0, rebut.runs()) == (15, True, [])


def test_stored_runs_are_listed_exported_rejudged_and_deleted(decide, tmp_path):
    run = decide().id
    assert run in cli("runs").stdout
    assert [listed["id"] for listed in json.loads(cli("runs", "--json").stdout)] == [run]
    assert "     3  The tram line improves" in cli("show", run, "--source", "traffic.txt").stdout
    for name, start in {"m.md": "# We should", "m.HTML": "<!doctype html>", "m.json": "{"}.items():
        assert cli("export", run, "-o", name).returncode == 0
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert cli("export", run, "-o", "m.odt").returncode == 2
    assert json.loads(cli("rejudge", run, "-m", "compat:other", "--json").stdout)["parent"] == run
    assert cli("delete", run).returncode == 0
    assert cli("show", run).returncode == 2


def test_piped_text_is_context_and_keys_come_from_dotenv(server, stand_in, tmp_path):
    write_files(tmp_path, {".env": "REBUT_API_KEY=from-the-dotenv\n"})
    assert cli_process("decide", MOTION, *stand_in, input="We have one year.").returncode == 0
    assert all("We have one year." in request.text for request in server.requests)
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer from-the-dotenv"}


def test_help_lists_each_command_once_under_what_it_is_for():
    shown = cli("--help").stdout
    assert shown.index("Make a decision:") < shown.index("\n  decide ") < shown.index("Find out what is true:")
    assert [shown.count(f"\n  {command.__name__} ") for command in COMMANDS] == [1] * len(COMMANDS)


def test_help_imports_none_of_the_heavy_libraries():
    done = cli_process("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "decide" in done.stdout
    assert not any(f" {name}\n" in done.stderr for name in ("pydantic", "sqlalchemy", "torch", "numpy", "openai"))
