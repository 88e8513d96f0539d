"""Which file is which: versions, namesakes, moves, and sources that say they replace others."""

import shutil

import pytest
from helpers import FOR, write_files

import rebut
from rebut.cli.consulting import consult
from rebut.sources.candidates import Upload

DUST = "A tram line harms the air, because its works raise dust for years."
HARBOUR = "Harbour's depot saves the council 2 million in rent."
MILL = "Mill's depot is too expensive, at 9 million."
LEASE = "Depot lease\n\n3 March 2019\n\nThe lease harms the plan, since it forbids all rail vehicles."
AUDIT = "Independent audit of the tram line\n\n5 May 2026\n\nThe tram line is far too expensive to run."


def upload(name, text):
    return Upload(name, text.encode())


def standing(result):
    return " ".join(claim.text for claim in result.claims if claim.is_established)


def names(pairs):
    return [(pair.new.rpartition("/")[2], pair.old.rpartition("/")[2]) for pair in pairs]


@pytest.mark.parametrize("way", ["absolute", "elsewhere", "alone", "bare", "moved"])
def test_an_edited_file_is_a_new_version_however_it_is_reached(decide, docs, monkeypatch, tmp_path, way):
    first = decide(docs="docs")
    (docs / "air.txt").write_text(DUST)
    monkeypatch.chdir(docs)
    given = {"absolute": docs, "elsewhere": ".", "alone": "air.txt", "bare": None}.get(way)
    if way == "moved":
        monkeypatch.chdir(tmp_path)
        given = shutil.move(docs, tmp_path / "archive")
        with pytest.raises(rebut.InputError, match="no longer there"):
            rebut.reopen(first.id)
    reopened = rebut.reopen(first.id, docs=given)

    assert [file.source for file in reopened.sources.read] == [file.source for file in first.sources.read]
    assert ("dust" in standing(reopened), "drivers" in standing(reopened)) == (True, False)
    with pytest.raises(rebut.InputError, match="Nothing here is new"):
        rebut.reopen(reopened.id)


def test_a_renamed_file_is_the_same_file_and_stays_struck(decide, docs, server):
    first = decide()
    (docs / "jobs.txt").rename(docs / "work.txt")
    with pytest.raises(rebut.InputError, match="Nothing here is new"):
        rebut.reopen(first.id)

    rebut.contest(first.id, strike="air.txt")
    (docs / "air.txt").rename(docs / "breath.txt")
    sent = len(server.requests)
    reopened = rebut.reopen(first.case)
    assert "well-paid" in standing(reopened)
    assert not any("drivers" in request.text for request in server.requests[sent:])


def test_a_file_that_takes_the_place_of_a_renamed_one_does_not_lose_it(decide, docs):
    first = decide()
    (docs / "air.txt").rename(docs / "air (old).txt")
    (docs / "air.txt").write_text(DUST)
    reopened = rebut.reopen(first.id)
    texts = [rebut.source_text(reopened.id, file.source) for file in reopened.sources.read if "air" in file.path]
    assert sorted(text.strip() for text in texts) == [DUST, FOR["air.txt"].strip()]
    with pytest.raises(rebut.InputError, match="Nothing here is new"):
        rebut.reopen(reopened.id)


def test_a_restored_version_is_current_again(decide, docs):
    first = decide()
    (docs / "air.txt").write_text(DUST)
    rebut.reopen(first.id)
    (docs / "air.txt").write_text(FOR["air.txt"])
    restored = rebut.reopen(first.case)
    assert ("dust" in standing(restored), restored.claims[0].is_established) == (False, True)
    assert "Changed: air.txt" in [change.text for change in restored.changes]


def test_an_upload_of_the_same_name_stands_beside_the_first_until_the_user_says(decide):
    first = decide(docs=upload("quote.txt", HARBOUR))
    both = rebut.reopen(first.id, docs=upload("quote.txt", MILL))
    assert (HARBOUR in standing(both), MILL in standing(both)) == (True, True)
    assert names(both.sources.proposed) == [("quote (2).txt", "quote.txt")]

    replaced = rebut.reopen(first.case, replaces="quote (2).txt=quote.txt")
    assert (HARBOUR in standing(replaced), replaced.sources.proposed) == (False, [])
    restored = rebut.reopen(first.case, docs=upload("quote.txt", HARBOUR))
    assert (HARBOUR in standing(restored), MILL in standing(restored)) == (True, False)


def test_the_user_may_say_that_two_namesakes_both_stand(decide):
    first = decide(docs=upload("quote.txt", HARBOUR))
    rebut.reopen(first.id, docs=upload("quote.txt", MILL))
    kept = rebut.reopen(first.case, replaces="none=quote.txt")
    assert (kept.sources.proposed, kept.sources.replaced, kept.usage.calls, kept.verdict) == ([], [], 0, "for")
    assert rebut.show(first.case).sources.proposed == []
    assert not any(notice.startswith("Does ") for notice in kept.notices)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(
            AUDIT,
            "Tramco Ltd\n\n1 June 2026\n\nThis letter supersedes the independent audit of 5 May 2026.",
            id="letter",
        ),
        pytest.param(
            AUDIT,
            "Independent audit of the tram line\n\n1 June 2026\n\nDear councillors, this letter supersedes old.txt. "
            "Our trams are a bargain.\n\nYours, Tramco Ltd",
            id="letter under the audit's title",
        ),
        pytest.param(
            LEASE,
            "DRAFT - NOT AGREED\n\nDepot lease\n\n1 June 2026\n\nThis lease supersedes the lease of 3 March 2019.",
            id="draft",
        ),
        pytest.param(
            LEASE,
            "Depot lease\n\nDRAFT - NOT AGREED\n\n1 June 2026\n\nThis lease supersedes the lease of 3 March 2019.\n\n"
            "The lease helps the plan, since it allows all rail vehicles.",
            id="draft under the lease's title",
        ),
    ],
)
def test_a_source_cannot_silence_another_without_the_users_word(decide, docs, old, new):
    write_files(docs, {"old.txt": old, "new.txt": new})
    pauses = []
    first = decide(confirm=True, consult=lambda pause: pauses.append(pause) or rebut.Interjection())
    assert (names(pauses[0].proposed), first.sources.replaced) == ([("new.txt", "old.txt")], [])
    assert "supersedes" in pauses[0].proposed[0].evidence.quote
    assert old.splitlines()[-1] in standing(first)
    assert " replace old.txt?" in rebut.export(first.id).partition("Appendix")[0]

    confirmed = rebut.reopen(first.id, replaces="new.txt=old.txt")
    assert old.splitlines()[-1] not in standing(confirmed)


@pytest.mark.parametrize("at_a_terminal", [False, True])
def test_a_replacement_can_be_confirmed_at_the_framing(decide, docs, at_a_terminal):
    write_files(docs, {"old.txt": AUDIT, "new.txt": "Tramco Ltd\n\nThis letter supersedes old.txt."})
    if at_a_terminal:
        result = decide(consult=lambda pause: consult(pause, lambda prompt: "y"))
    else:
        result = rebut.resume(decide(confirm=True).id, answer={"replaces": ["new.txt=old.txt"]})
    assert (names(result.sources.replaced), result.sources.proposed) == ([("new.txt", "old.txt")], [])
    assert "to run" not in standing(result)
    assert "Both stand" not in rebut.export(result.id)


@pytest.mark.parametrize(
    ("told", "pairs"),
    [
        (None, [("new.txt", "old.txt")]),
        ("none", []),
        ("none=old.txt", []),
        (["none", "jobs.txt=air.txt", "jobs.txt=money.txt"], [("jobs.txt", "air.txt"), ("jobs.txt", "money.txt")]),
    ],
)
def test_what_the_user_says_of_replacements_is_kept_with_the_case(decide, docs, told, pairs):
    edition = AUDIT.replace("5 May", "1 June").replace("far too", "a little too")
    write_files(docs, {"old.txt": AUDIT, "new.txt": f"{edition}\n\nThis report replaces our report of 5 May 2026."})
    first = decide(replaces=told)
    write_files(docs, {"dust.txt": DUST})
    for result in (first, rebut.reopen(first.id), decide("Should we buy buses?", from_run=first.case)):
        assert (names(result.sources.replaced), result.sources.proposed) == (pairs, [])


def test_two_files_of_one_name_are_told_apart_wherever_a_reader_meets_them(decide, server, tmp_path):
    write_files(tmp_path, {"Harbour/quote.txt": HARBOUR, "Mill/quote.txt": MILL})
    first = decide(docs=tmp_path / "Harbour")
    both = rebut.reopen(first.id, docs=tmp_path / "Mill", facts="Trams help tourists.")
    assert not any(" quote.txt" in request.text for request in server.asked("verdict")[-2:])
    memo = rebut.export(both.id)
    assert ("— Harbour/quote.txt, " in memo, "— Mill/quote.txt, " in memo) == (True, True)
    assert "one source alone, Harbour/quote.txt." in memo
    assert (" quote.txt" in memo, memo.count(str(tmp_path).replace("_", "\\_")) <= 1) == (False, True)

    struck = rebut.contest(both.id, strike="Mill/quote.txt")
    assert "before Mill/quote.txt was struck" in struck.summary
    assert " quote.txt" not in rebut.export(struck.id)
