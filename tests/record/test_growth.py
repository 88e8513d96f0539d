"""A reopening stores what it adds, however long its case has grown. benchmarks/reopening.py plays all 40."""

from helpers import write_files
from reopenings import reopen_with_news, stored_bytes


def test_a_late_reopening_stores_little_more_than_the_first_and_no_copy_of_the_folder(decide, docs):
    minutes = "\n\n".join(f"Item {number} of the agenda was noted without debate." for number in range(600))
    write_files(docs, {"minutes.txt": minutes})
    case, sizes = decide().case, [stored_bytes()]
    for number in range(1, 9):
        reopen_with_news(case, docs, number)
        sizes.append(stored_bytes())
    first, second, last = (sizes[number] - sizes[number - 1] for number in (1, 2, 8))
    growth = (last - second) / 6
    assert last + 32 * growth <= 2 * first  # What the 40th would store, at that rate.
    assert last < 2 * len(minutes)  # Four of its calls are sent the folder whole.
