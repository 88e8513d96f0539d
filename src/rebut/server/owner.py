"""The routes with which the server's owner sets up a model. They do what `rebut setup` does."""

import asyncio
import ipaddress
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from rebut import api
from rebut.errors import InputError
from rebut.models import chatgpt
from rebut.runner import casting
from rebut.runner.config import load_config
from rebut.runner.settings import Name
from rebut.runner.setup import ModelChoice, SetupResult, local_addresses
from rebut.server.context import Server
from rebut.server.schemas import Body
from rebut.server.token import operators_token

router = APIRouter(prefix="/owner")


class Choices(BaseModel):
    is_owner: bool = Field(description="If not, the rest is empty, and the other routes refuse.")
    choices: list[ModelChoice] = []
    addresses: list[str] = Field(default=[], description="Where a search for local servers looks.")
    chatgpt: bool = Field(default=False, description="Whether the owner is signed in with ChatGPT.")
    sign_in_fault: str | None = Field(default=None, description="Why the last sign-in failed.")


class Chosen(Body):
    model: Name
    base_url: Name | None = Field(default=None, description="One of the addresses that a search looks at.")


class SignInLink(BaseModel):
    url: str = Field(description="Open it in a browser on the server's machine.")


async def _is_owner(request: Request, server: Server) -> bool:
    """Tell whether the caller sits at this machine, with a token that is neither a team's nor served by a proxy."""
    with suppress(ValueError):
        is_here = bool(request.client and ipaddress.ip_address(request.client.host).is_loopback)
        return is_here and not (operators_token() or server.hosting.hosts)
    return False


IsOwner = Annotated[bool, Depends(_is_owner)]


async def _require_owner(is_owner: IsOwner) -> None:
    if not is_owner:
        raise HTTPException(403, "Only this server's owner can set up its models.")


_OWNER_ONLY = [Depends(_require_owner)]


@router.get("/choices")
async def list_choices(request: Request, is_owner: IsOwner) -> Choices:
    """List the models that the owner's keys and sign-in open. Nothing is sent anywhere."""
    if not is_owner:
        return Choices(is_owner=False)
    signing_in = _signing_in(request)
    fault = signing_in.result() if signing_in and signing_in.done() else None
    choices, is_signed_in = await api.find_models_async(), chatgpt.is_signed_in()
    return Choices(
        is_owner=True, choices=choices, addresses=local_addresses(), chatgpt=is_signed_in, sign_in_fault=fault
    )


@router.post("/search", dependencies=_OWNER_ONLY)
async def search_for_servers() -> list[ModelChoice]:
    """List the same choices, with the models of any local server."""
    return await api.find_models_async(local=True)


@router.put("/default", dependencies=_OWNER_ONLY)
async def set_default(server: Server, chosen: Chosen) -> SetupResult:
    """Test a model, which may be paid for. If it works, save it as the default, and offer it from now on."""
    if chosen.base_url not in (None, *local_addresses()):
        raise InputError("A request cannot name a server. Name it in the configuration file.")
    config, file = server.hosting.config, server.hosting.config_file
    offered = config.models.get(chosen.model)
    base_url = chosen.base_url or (offered.base_url if offered else None)
    result = await api.setup_async(chosen.model, base_url=base_url, config=file)
    if result.saved_in:
        config.model = result.model.name
        config.models |= casting.model_options([config.model], None, load_config(file))
    return result


@router.post("/chatgpt", dependencies=_OWNER_ONLY)
async def sign_in(request: Request) -> SignInLink:
    """Begin a sign-in with ChatGPT. The choices show when it has ended."""
    attempt = await asyncio.to_thread(chatgpt.SignIn)
    _stop_signing_in(request)
    request.app.state.signing_in = asyncio.create_task(_fault_of(attempt))
    return SignInLink(url=attempt.url)


@router.delete("/chatgpt", dependencies=_OWNER_ONLY)
async def sign_out(request: Request) -> Choices:
    """Delete the ChatGPT sign-in."""
    _stop_signing_in(request)
    chatgpt.sign_out()
    return await list_choices(request, True)


async def _fault_of(attempt: chatgpt.SignIn) -> str | None:
    try:
        await attempt.finish()
    except InputError as error:
        return str(error)
    return None


def _signing_in(request: Request) -> asyncio.Task[str | None] | None:
    return getattr(request.app.state, "signing_in", None)


def _stop_signing_in(request: Request) -> None:
    if signing_in := _signing_in(request):
        signing_in.cancel()
    request.app.state.signing_in = None
