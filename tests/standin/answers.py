"""What a script can have the server do."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Answer:
    content: str | dict | None = None  # None: whatever the player would have said.
    finish: str = "stop"
    reasoning: str = ""
    refusal: str = ""
    status: int = 200
    error: str | dict = ""  # A message, or the whole error object. With status 200, it is inside a successful response.
    worked: bool = False  # The error came after a reply of full length was generated, and billed.
    headers: dict = field(default_factory=dict)
    cut: bool = False  # The connection ends before the reply does.
    hang: float = 0  # Seconds of keep-alives, and then nothing.
    trickle: float = 0  # Seconds over which the reply is sent, a little at a time.
    hold: threading.Event | None = None  # The end of the reply waits for it.
    usage: bool | Callable = True  # A function turns the true `Tokens` into the usage object that is sent.
    cost: float | None = None
