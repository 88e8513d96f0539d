"""The live view: finished turns scroll up, while replies that are still arriving stay at the bottom."""

import json
import sys
import time
from collections import Counter
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.progress_bar import ProgressBar
from rich.prompt import Confirm
from rich.spinner import Spinner
from rich.text import Text

from rebut.cli.consulting import consult
from rebut.engine.approval import Approval
from rebut.engine.pauses import Pause
from rebut.options.reopen import Interjection
from rebut.record.events import Event, Notice, Phase, Progress, Speaking, Started, Turn
from rebut.report import terminal
from rebut.text import counted, one_line, printable

_SPEAKERS_SHOWN = 8
_BAR_WIDTH = 50
_REPORT_EVERY = 3  # Seconds between lines of progress in a pipe, which has no status line.


class LiveView:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.run_id: str | None = None
        self._began = self._reported = time.monotonic()
        self._status = ""
        self._share: float | None = None
        self._speaking: dict[str, Speaking] = {}
        self._retries: Counter[str] = Counter()  # By call, as far as they have been reported.
        self._spinner = Spinner("line")
        self._live = Live(console=console, get_renderable=self._draw, transient=True, refresh_per_second=6)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()
        if self.run_id:
            self.console.print()

    def __call__(self, event: Event) -> None:
        match event:
            case Started():
                self.run_id = event.id
                self.console.print(f"Run {event.id}", style="dim")
                if self.console.is_terminal:  # Only now, since download bars need the bottom line until here.
                    self._live.start()
            case Phase():
                self._status = one_line(event.title)
                self.console.print(f"\n{self._status}", style="bold underline")
            case Turn():
                self.console.print(
                    one_line(event.speaker), style=f"bold {terminal.SIDE_STYLES.get(event.side, 'cyan')}"
                )
                self.console.print(Padding(Group(*terminal.draw(event.blocks, quotes=False)), (0, 0, 0, 2)))
            case Notice():
                self.console.print(f"Note: {one_line(event.text)}", style="yellow")
            case Progress() if event.seat:
                self.console.print(one_line(event.text), style="dim")
            case Progress():
                self._show_progress(event)
            case Speaking(done=True):
                self._speaking.pop(event.call, None)
            case Speaking():
                self._show_speaker(event)

    def _show_speaker(self, event: Speaking) -> None:
        self._speaking[event.call] = event
        if event.retries > self._retries[event.call]:
            self._retries[event.call] = event.retries
            text = f"{event.seat}: the model's server has failed {counted(event.retries, 'time')}. Trying again."
            self.console.print(one_line(text), style="yellow")

    def _show_progress(self, event: Progress) -> None:
        self._status = one_line(event.text)
        self._share = None if event.share == 1 else event.share
        if not self.console.is_terminal:
            if time.monotonic() - self._reported >= _REPORT_EVERY:
                self._reported = time.monotonic()
                self.console.print(self._status)
        elif self.run_id is None:  # Until the run starts, download bars may need the bottom line.
            if event.share is None:
                self.console.print(self._status, style="dim")
            elif event.share < 1:
                self._live.start()
            else:
                self._live.stop()

    def confirm(self, approval: Approval) -> bool | None:
        """Show all that is to be approved, and ask. None if there is no terminal, or its input has ended."""
        if not self._has_a_person():
            return None
        self._live.stop()
        for name, value in approval.arguments.items():
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            self.console.print(f"{one_line(name)}:", style="bold")
            self.console.print(Padding(Text(printable(shown)), (0, 0, 0, 2)))
        try:
            return Confirm.ask(Text(one_line(approval.question), "bold"), console=self.console, default=False)
        except EOFError:
            return None
        finally:
            self._live.start()

    def consult(self, pause: Pause) -> Interjection | None:
        """Ask the person at the terminal about a pause. Return None if there is no terminal, or its input has ended."""
        if not self._has_a_person():
            return None
        self._live.stop()
        try:
            return consult(pause, lambda prompt: self.console.input(Text(prompt, "bold")))
        except EOFError:
            return None
        finally:
            self._live.start()

    def _has_a_person(self) -> bool:
        return bool(self.console.is_terminal and sys.stdin and sys.stdin.isatty())

    def _draw(self) -> RenderableType:
        speaking = list(self._speaking.copy().values())[:_SPEAKERS_SHOWN]
        room = (self.console.width - 24) * (3 if len(speaking) <= 2 else 1)
        lines = [
            Text.assemble((f"{speaker.seat}: ", "bold"), (one_line(speaker.text)[-room:] or "…", "dim"))
            for speaker in speaking
        ]
        elapsed = time.monotonic() - self._began
        self._spinner.update(text=Text(f"{self._status} | {elapsed:.0f} s", "dim"))
        if self._share is None:
            return Group(*lines, self._spinner)
        return Group(*lines, self._spinner, ProgressBar(total=1, completed=self._share, width=_BAR_WIDTH))
