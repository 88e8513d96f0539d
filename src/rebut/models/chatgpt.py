"""Signing in with a ChatGPT plan. pydantic-ai does the OAuth; this keeps the credentials, for their owner alone."""

import asyncio
import dataclasses
import json
import socket
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from rebut.errors import InputError
from rebut.record.home import home, write_privately
from rebut.remedies import Message, Remedy

if TYPE_CHECKING:  # It loads OpenAI's SDK, which is slow.
    from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTCredentials

_WAIT = 600  # Seconds that the user has to approve.


def is_signed_in() -> bool:
    return _file().is_file()


def sign_out() -> bool:
    """Delete the credentials, and say whether there were any."""
    was_signed_in = is_signed_in()
    _file().unlink(missing_ok=True)
    return was_signed_in


class Credentials:
    """Where pydantic-ai reads the credentials, and writes them after each refresh."""

    async def load(self) -> "OpenAIChatGPTCredentials":
        from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTCredentials

        try:
            return OpenAIChatGPTCredentials(**json.loads(_file().read_bytes()))
        except (OSError, ValueError, TypeError):
            raise InputError(Message("Nobody is signed in with ChatGPT. ", Remedy.SIGN_IN, ".")) from None

    async def save(self, credentials: "OpenAIChatGPTCredentials") -> None:
        if is_signed_in():  # A run that is still going must not undo a sign-out.
            _keep(credentials)


class SignIn:
    """One attempt. Send the user to `url`, and await `finish`."""

    def __init__(self) -> None:
        from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTOAuthFlow

        with socket.create_server(("127.0.0.1", 0)) as free:
            callback = f"http://127.0.0.1:{free.getsockname()[1]}/auth/callback"
        self._flow = OpenAIChatGPTOAuthFlow(app_name="Rebut", host_id=_installation(), redirect_uri=callback)
        self.url = self._flow.authorization_url()

    async def finish(self) -> None:
        """Wait for the browser to come back, and keep the credentials. Raise `InputError` if it brings none."""
        import httpx2
        from pydantic_ai.exceptions import AgentRunError, UserError

        try:
            async with asyncio.timeout(_WAIT):
                credentials = await self._flow.exchange_code_from_callback()
        except TimeoutError:
            raise InputError("The sign-in was not approved within ten minutes. Start it again.") from None
        except (UserError, AgentRunError, httpx2.HTTPError, OSError) as error:
            raise InputError(f"The sign-in failed. {error}") from None
        if not credentials.plan_usage_granted:
            raise InputError(
                "The sign-in did not allow Rebut to use your ChatGPT plan. Start it again, and allow that."
            )
        _keep(credentials)


def _keep(credentials: "OpenAIChatGPTCredentials") -> None:
    write_privately(_file(), json.dumps(dataclasses.asdict(credentials)))


def _file() -> Path:
    return home() / "chatgpt.json"


def _installation() -> str:
    """Return the random, lasting name by which OpenAI tells one installation of an app from another."""
    file = home() / "installation"
    if not file.is_file():
        write_privately(file, uuid.uuid4().urn)
    return file.read_text(encoding="utf-8").strip()
