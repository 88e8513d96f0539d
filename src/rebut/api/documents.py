"""Looking at documents before a run."""

from collections.abc import Sequence

from rebut.blocking import blocking, in_thread
from rebut.record.events import Listener, ignore
from rebut.sources.candidates import Given, as_list
from rebut.sources.editions.replacements import Told
from rebut.sources.preview import Preview, look_through


async def preview_async(
    docs: Given | Sequence[Given],
    *,
    replaces: Told | None = None,
    source: str | None = None,
    on_event: Listener | None = None,
) -> Preview:
    """Show what a run would read, skip and take as replaced. With `source`, also give that source's sentences."""
    return await in_thread(lambda: look_through(as_list(docs), replaces, source, on_event or ignore))


preview = blocking(preview_async)
