"""What a provider's error means for the call, in the provider's own words and with a remedy."""

import json
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass

from pydantic_ai import exceptions

from rebut import network
from rebut.errors import InputError
from rebut.models import refusals
from rebut.models.base import ModelError, Request
from rebut.models.catalog import ModelCard
from rebut.remedies import Message, Remedy, change_text
from rebut.text import estimate_tokens, one_line, shorten

_TOO_LONG = re.compile(r"context.(length|window|size)|(prompt|input) is too long")
_CONTEXT = re.compile(r"(?:context (?:length|size|window)(?: is| of only| of| \()|n_ctx\W+) ?(\d{4,})|> (\d+) maximum")
_MINUTE_LIMIT = re.compile(
    r"tokens per min[^.]*?limit:? ([\d,]+)|([\d,]+) input tokens per minute|input_token_count, limit: (\d+)"
)
_DAILY = re.compile(r"per.?day|daily")
_EFFORT = re.compile(r"reasoning.effort|thinking")
_UNPARSED = "does not match the expected"  # llama.cpp could not read what its own model wrote.
_NO_CREDENTIALS = ("DefaultCredentialsError", "RefreshError", "NoCredentialsError", "CredentialsRefreshError")
_COUNT = re.compile(r"(?<![\w.-])\d[\d,]{2,9}\d(?![\w-])")


@dataclass(frozen=True)
class Failures:
    """The errors of one request."""

    card: ModelCard
    request: Request
    sent: Collection[str]  # Which of `refusals.PARTS` it had.
    scrub: Callable[[str], str]

    def explain(self, error: Exception) -> ModelError:
        if failure := network.unreachable(error, self.card.endpoint):
            return ModelError(failure.kind, failure.reason)
        if signed_out := next((cause for cause in network.causes(error) if isinstance(cause, InputError)), None):
            return ModelError("denied", change_text(str(signed_out), lambda text: text.removesuffix(".")))
        if any(type(cause).__name__ in _NO_CREDENTIALS for cause in network.causes(error)):
            return ModelError("denied", Message("its credentials are missing or have expired. ", self.card.key_remedy))
        body = getattr(error, "body", None)
        http = error if isinstance(error, exceptions.ModelHTTPError) else None
        said = _message_in(body) if http or (isinstance(body, dict) and body.keys() & {"error", "message"}) else ""
        said = shorten(one_line(self.scrub(said or str(error) or type(error).__name__)), 300)
        reason = f"HTTP {http.status_code}: {said}" if http else f"no complete reply: {said}"
        # An error's body may be a whole reply, whose words are no complaint.
        complaint = (str(body) if http else said).lower()
        failure = self._too_long(error, reason, complaint)
        if failure is None:
            failure = self._http_failure(http, reason, complaint) if http else self._other_failure(error, reason)
        failure.maybe_billed = not http or http.in_stream or network.may_follow_work(http.status_code)
        return failure

    def _too_long(self, error: Exception, reason: str, complaint: str) -> ModelError | None:
        status = getattr(error, "status_code", None)
        size = sum(estimate_tokens(message.content) for message in self.request.messages)
        limit = _number(_MINUTE_LIMIT, complaint)
        if limit and ("request too large" in complaint or size > limit):  # No wait would make room for it.
            return ModelError("too_long", reason, window=limit)
        overflowed = isinstance(error, exceptions.ModelContextWindowExceededError) or _TOO_LONG.search(complaint)
        window = self._window_in(reason, size) if status != 429 else None
        if status == 413 or window or (overflowed and status != 429):
            return ModelError("too_long", reason, window=_number(_CONTEXT, complaint) or window)
        return None

    def _window_in(self, message: str, size: int) -> int | None:
        """Find a context's size in an error that sets it against the prompt's, whatever its words.

        Such a message has one count near that of the prompt, with or without the reply's, and one that is lower.
        """
        counts = {int(count.replace(",", "")) for count in _COUNT.findall(message)}
        counts -= {self.request.max_tokens, self.request.lower_cap}
        if len(counts) != 2:
            return None
        window, asked = sorted(counts)
        return window if window >= 1_024 and size * 2 // 3 <= asked <= size * 2 + self.request.max_tokens else None

    def _http_failure(self, error: exceptions.ModelHTTPError, reason: str, complaint: str) -> ModelError:
        status = error.status_code
        if status == 500 and _UNPARSED in complaint:
            return ModelError("unusable", reason)
        refused = status in (400, 404, 422, 500, 501)
        if refused and (instead := refusals.named(self.request, self.sent, complaint)):
            return ModelError("adapted", reason, instead=instead)
        if status == 403 and not isinstance(error, exceptions.ModelAuthenticationError) and "flagged" in complaint:
            return ModelError("rejected", reason)
        if remedy := self._remedy(error, complaint):
            return ModelError("denied", Message(f"{reason.rstrip('.')}. ", remedy))
        if status >= 500 or status in (200, 402, 408, 409, 425, 429):
            return ModelError("lost" if error.in_stream else "busy", reason, error.retry_after)
        instead = refusals.unnamed(self.request, self.sent)
        return ModelError("adapted" if instead else "rejected", reason, instead=instead)

    def _other_failure(self, error: Exception, reason: str) -> ModelError:
        if isinstance(error, exceptions.ModelQuotaExceededError):
            return ModelError("denied", f"{reason.rstrip('.')}. Add credit with the provider")
        return ModelError("lost", reason)

    def _remedy(self, error: exceptions.ModelHTTPError, complaint: str) -> str | None:
        status = error.status_code
        if self.card.provider == "chatgpt" and isinstance(error, exceptions.ModelQuotaExceededError):
            return "Wait until your plan's allowance is renewed"
        if status == 403:
            return Message(self.card.key_remedy, ", and that it may use this model")
        if status == 401 or isinstance(error, exceptions.ModelAuthenticationError):
            return self.card.key_remedy
        if status == 404:
            pull = f" (ollama pull {self.card.model_id} fetches it)" if self.card.provider == "ollama" else ""
            return f"Check the model's name{pull} and the server's address"
        if status == 429 and _DAILY.search(complaint):
            return "That is a daily limit. Wait until tomorrow, raise it with the provider"
        # OpenRouter's 402 with Retry-After only means that too much is in flight for the balance.
        if (status == 402 or isinstance(error, exceptions.ModelQuotaExceededError)) and error.retry_after is None:
            return "Add credit with the provider"
        if status == 400 and self.card.effort and _EFFORT.search(complaint):
            return Remedy.OTHER_EFFORT()
        return None


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    if not (found := pattern.search(text)):
        return None
    digits = re.sub(r"\D", "", "".join(found.groups("")))
    return int(digits[:12] or 0) or None


def _message_in(body: object) -> str:
    """Find the innermost message in an error's body. OpenRouter puts the provider's own behind a general one."""
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(body), dict):
                return _message_in(parsed)
        return body
    if not isinstance(body, dict):
        return json.dumps(body, default=str)
    metadata = body.get("metadata")
    if isinstance(metadata, dict) and metadata.get("raw"):
        return _message_in(metadata["raw"])
    if isinstance(metadata, dict) and metadata.get("reasons"):
        return f"the provider's moderation flagged the input for {metadata['reasons']}"
    inner = next(filter(None, map(body.get, ("message", "Message", "error", "Error", "detail"))), None)
    return _message_in(inner) if inner else json.dumps(body, default=str)
