"""The routes that start, change or delete runs."""

from typing import Any

from fastapi import APIRouter

from rebut import api
from rebut.blocking import in_thread
from rebut.engine.approval import Approval
from rebut.errors import InputError
from rebut.options.reopen import Additions
from rebut.record.results import Estimate
from rebut.runner.config import given
from rebut.runner.workspaces import drop_workspace, new_workspace, workspaces
from rebut.server.context import Keys, Run, Server
from rebut.server.pages.wording import estimate_in_page_words
from rebut.server.schemas import Answer, Casting, Challenge, FollowUp, NewRun, Reopening, Resumption, RunRef
from rebut.studies.registry import size_of

router = APIRouter()


@router.post("/estimate")
def estimate(server: Server, asked: NewRun, keys: Keys) -> Estimate:
    """Estimate the calls and cost that a run would take. Nothing is sent or stored."""
    settings, options = server.hosting.new_run(asked, keys), asked.options_with_draft
    if server.hosting.needs_workspace(asked.format):
        options["workspace"] = str(workspaces())
    settings["on_event"] = server.on_reading
    return estimate_in_page_words(api.estimate(asked.format, asked.question, options, **settings))


@router.post("/runs", status_code=202)
async def start(server: Server, asked: NewRun, keys: Keys) -> RunRef:
    """Start a run, and answer once it is stored. It then goes on without the caller."""
    settings, options = await in_thread(lambda: server.hosting.new_run(asked, keys)), asked.options_with_draft
    if own_workspace := server.hosting.needs_workspace(asked.format):
        made = await in_thread(lambda: new_workspace(document.upload for document in asked.documents))
        options["workspace"], options["renamed"] = made
    try:
        return await _start(server, api.run_async, asked.format, asked.question, options, **settings)
    except Exception:
        if own_workspace:
            drop_workspace(server.store, options["workspace"])
        raise


@router.post("/runs/{run_id}/resume", status_code=202)
async def resume(server: Server, run: Run, keys: Keys, asked: Resumption | None = None) -> RunRef:
    """Carry on a stopped run, perhaps with higher caps or a role recast."""
    asked = asked or Resumption()
    settings = server.hosting.settings(asked, keys, size_of(run))
    extra = asked.model_dump(include={"approve_plan", "max_steps", "fork", "answer"})
    await server.background.let_end(run.id)
    return await _start(server, api.resume_async, run.id, **extra, **settings)


@router.post("/runs/{run_id}/approval", status_code=202)
async def answer(server: Server, run: Run, answer: Answer, keys: Keys) -> RunRef:
    """Approve or refuse the one tool call on which a plan stopped, and carry on."""
    if not isinstance(pending := run.outcome.get("pending"), dict) or pending.get("id") != answer.id:
        raise InputError(f"Run {run.id} is not waiting for that answer. It may have been given already.")
    unused = {answer.id: answer.approve}

    def approve(approval: Approval) -> bool | None:
        return unused.pop(approval.id, None)

    settings = server.hosting.settings(Casting(), keys)
    await server.background.let_end(run.id)
    return await _start(server, api.resume_async, run.id, approve=approve, **settings)


@router.post("/runs/{run_id}/rejudge", status_code=202)
async def rejudge(server: Server, run: Run, asked: Casting, keys: Keys) -> RunRef:
    """Put the debate before another judge, as a linked run."""
    return await _start(server, api.rejudge_async, run.address, **server.hosting.settings(asked, keys))


@router.post("/runs/{run_id}/ask", status_code=202)
async def ask(server: Server, run: Run, asked: FollowUp, keys: Keys) -> RunRef:
    """Answer a follow-up question from the run's case, as a linked run."""
    return await _start(server, api.ask_async, run.address, asked.question, **server.hosting.settings(asked, keys))


@router.post("/runs/{run_id}/reopen", status_code=202)
async def reopen(server: Server, run: Run, asked: Reopening, keys: Keys) -> RunRef:
    """Continue a decision with something new, as a linked run."""
    added: dict[str, Any] = {**server.hosting.settings(asked, keys), "docs": server.hosting.uploads(asked.documents)}
    added |= asked.model_dump(include=set(Additions.model_fields))
    return await _start(server, api.reopen_async, run.address, **added)


@router.post("/runs/{run_id}/contest", status_code=202)
async def contest(server: Server, run: Run, asked: Challenge, keys: Keys) -> RunRef:
    """Strike sources or claims, or test new documents, as a linked run."""
    if asked.strike and not asked.documents:
        struck = await in_thread(lambda: api.contest(run.address, strike=asked.strike, store=server.hosting.store))
        return RunRef(id=struck.id)
    settings = {**server.hosting.new_settings(asked, keys), "docs": server.hosting.uploads(asked.documents)}
    return await _start(server, api.contest_async, run.address, strike=asked.strike, **settings)


@router.post("/runs/{run_id}/cancel", status_code=202)
def cancel(server: Server, run: Run) -> RunRef:
    """Stop a run once its calls in flight have finished. It can be resumed."""
    return RunRef(id=api.cancel(run.id, store=server.hosting.store))


@router.delete("/runs/{run_id}")
def delete(server: Server, run: Run, source: str | None = None) -> RunRef:
    """Delete a run or a case, with the source text that only it uses and any workspace that this server made for it.

    With `source`, erase only that file from the case, and all text taken from it.
    """
    api.delete(run.address, source=source, store=server.hosting.store)
    return RunRef(id=run.address)


async def _start(server: Server, job: Any, *arguments: object, **settings: object) -> RunRef:
    def play(listener: object) -> Any:
        return job(*arguments, **given(settings), on_event=listener, stream=True)

    return RunRef(id=await server.background.start(play, server.on_reading))
