"""What has changed in a case's folders is known without reading them again."""

from helpers import write_files

from rebut.record import runs
from rebut.record.store import Store
from rebut.sources.changes import FolderChanges, folder_changes


def test_edited_removed_and_new_files_are_changes_but_renamed_copied_and_unreadable_ones_are_not(decide, docs):
    run = decide(docs=write_files(docs, {"scan.pdf": b"not a PDF"}))
    skipped = [file.source for file in run.sources.skipped]
    with Store() as store:
        known = runs.case_of(store, runs.find(store, run.id)).sources
    assert folder_changes(known, skipped) == FolderChanges()

    write_files(docs, {"air.txt": "Edited.", "new/plan.txt": "New.", "copy.txt": (docs / "shops.txt").read_bytes()})
    (docs / "jobs.txt").unlink()
    (docs / "traffic.txt").rename(docs / "roads.txt")
    expected = FolderChanges(added=["new/plan.txt"], edited=[str(docs / "air.txt")], removed=[str(docs / "jobs.txt")])
    assert folder_changes(known, skipped) == expected
