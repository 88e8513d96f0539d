"""How a reader of a long file tells of its progress."""

from collections.abc import Callable
from contextvars import ContextVar

OnPage = Callable[[int, int], None]  # Receives the number of pages that were read, and how many the file has.

page_listener: ContextVar[OnPage] = ContextVar("page_listener", default=lambda done, total: None)
