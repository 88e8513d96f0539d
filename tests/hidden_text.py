"""For every type of file: unseen text is left out and reported, and text that only resembles it is read."""

import pytest
from writers import documents

from rebut.readers.document import HIDDEN

CLAIM = "Uptime is 99.99% by audit."


def is_read(name, data):
    """Tell whether the claim is read. It must be either whole and unreported, or reported and nowhere printed."""
    found = documents(name, data)
    is_reported = any(notice.startswith(HIDDEN) for document in found for notice in document.notices)
    assert "Offer" in found[0].text
    if is_reported:
        assert "Uptime" not in repr(found) and "99.99" not in repr(found)
    else:
        assert CLAIM in found[0].text
    return not is_reported


def cases(unseen, seen):
    return pytest.mark.parametrize(
        ("case", "expected"), [*((case, False) for case in unseen), *((case, True) for case in seen)]
    )
