import os
import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from helpers import MOTION, cli, first, is_ruling, reads, start_cli, until, write_files
from sqlalchemy import text
from standin import Answer

import rebut
from rebut.errors import Superseded
from rebut.record import migrations, tables
from rebut.record.databases import database_at
from rebut.record.events import Notice
from rebut.record.journal import Journal
from rebut.record.store import Store


def test_the_migrations_build_exactly_the_current_tables(database):
    empty = database_at(os.environ.get("REBUT_STORE") or "empty.db")
    with empty.engine.begin() as connection:
        empty.begin(connection, alone=True)
        migrations.upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    empty.engine.dispose()


def test_a_new_store_is_marked_so_that_a_later_release_can_migrate_it(database):
    with Store() as store, store.writing() as connection:
        assert MigrationContext.configure(connection).get_current_revision() == migrations.HEAD
        migrations.upgrade(connection, "head")
        assert migrations.is_current(connection)


def test_a_store_from_a_newer_release_is_refused_untouched(database, decide):
    decide()
    with Store() as store:
        with store.writing() as connection:
            connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(rebut.InputError, match="newer Rebut"):
            rebut.runs()
        with store.reading() as connection:
            assert connection.scalar(text("SELECT count(*) FROM runs")) == 1


def test_only_the_latest_owner_can_write(database, decide):
    run = decide(max_calls=1)
    with Store() as store:
        earlier, later = Journal(store, run.id, run.id), Journal(store, run.id, run.id)
        later.add_event(Notice(text="Mine."))
        with pytest.raises(Superseded):
            earlier.add_event(Notice(text="No, mine."))
    assert rebut.show(run.id).notices[-1] == "Mine."


def test_a_run_in_another_process_is_seen_running_and_can_be_cancelled(database, server, docs):
    release = threading.Event()
    server.script = first(1, lambda request: request.wants("points"), Answer(hold=release))
    process = start_cli("decide", MOTION, "--docs", docs, "-m", "compat:m", "--base-url", server.url)
    until(lambda: server.asked("points"))
    (run,) = rebut.runs()
    assert run.status == "running"
    for refused in (rebut.resume, rebut.delete):
        with pytest.raises(rebut.InputError, match="in use"):
            refused(run.id)
    assert cli("cancel", run.id).returncode == 0
    release.set()
    assert ("Stopped: Cancelled." in process.communicate()[1], process.returncode) == (True, 3)
    assert not any(map(is_ruling, server.requests))
    done = rebut.resume(run.id)
    assert (done.status, done.health.valid, done.health.lost) == ("complete", len(server.requests), 0)


def test_a_null_character_is_stored_from_anywhere(database, decide, server, docs):
    write_files(docs, {"odd.jsonl": '{"_id": "a\\u0000b", "text": "The tram improves \\u0000 everything."}\n'})
    server.script = reads(("search", {"query": "improves \0"}))
    assert decide(MOTION + "\0", context="a\0b").status == "complete"
    assert len(rebut.runs()) == 1


def test_a_database_password_is_never_shown(postgres, server, docs):
    url = postgres.new_database().replace("postgres@", "postgres:hunter2secret@")
    stopped = cli("decide", MOTION, "-m", "compat:m", "--base-url", server.url, "--max-calls", 1, "--store", url)
    missing = cli("runs", "--store", url + "_missing")
    assert (stopped.returncode, missing.returncode, missing.stderr.count("\n")) == (3, 2, 1)
    assert "hunter2" not in stopped.stderr + stopped.stdout + missing.stderr
