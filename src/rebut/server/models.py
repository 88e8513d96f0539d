"""The routes that describe and try models."""

from fastapi import APIRouter

from rebut import api
from rebut.remedies import for_pages
from rebut.runner.settings import Name
from rebut.server.context import Keys, Server
from rebut.server.schemas import Body, Casting

router = APIRouter()


class ModelTest(Body):
    model: Name


@router.get("/models")
async def list_models(server: Server, keys: Keys) -> api.ModelList:
    """List the models on offer, with their context, price and key status. Nothing is sent to them."""
    return await api.list_models_async(server.hosting.models, keys=keys, config=server.hosting.config)


@router.post("/models/test")
async def test_model(server: Server, asked: ModelTest, keys: Keys) -> api.ModelList:
    """Make one small call to a model, within the caps of a run."""
    config = server.hosting.new_settings(Casting(model=asked.model), keys)["config"]
    found = await api.list_models_async(asked.model, test=True, keys=keys, config=config)
    for trial in found.trials.values():
        trial.detail, trial.notices = for_pages(trial.detail), [for_pages(notice) for notice in trial.notices]
    return found
