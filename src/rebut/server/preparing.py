"""How far a request has got with reading its documents. It has no run yet, so it goes by its `Idempotency-Key`."""

from rebut.record.events import Event, Listener, Progress, ignore

_REMEMBERED = 100  # Requests.


class Preparations:
    def __init__(self) -> None:
        self._latest: dict[str, Progress] = {}

    def listener(self, key: str) -> Listener:
        """Make a listener, for any thread, that keeps the progress of the request with this key."""

        def hear(event: Event) -> None:
            if isinstance(event, Progress):
                self._latest[key] = event
                for old in list(self._latest)[:-_REMEMBERED]:
                    self._latest.pop(old, None)

        return hear if key else ignore

    def latest(self, key: str) -> Progress | None:
        return self._latest.get(key)
