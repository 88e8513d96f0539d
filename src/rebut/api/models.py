"""Looking at the models before a run."""

from collections.abc import Mapping, Sequence

from rebut.blocking import blocking
from rebut.runner import checkup
from rebut.runner.config import Config, given, load_config, validated
from rebut.runner.settings import PathLike


async def list_models_async(
    models: str | Sequence[str] = (),
    *,
    test: bool = False,
    base_url: str | None = None,
    web: str | None = None,
    web_url: str | None = None,
    keys: Mapping[str, str] | None = None,
    config: PathLike | Config | None = None,
) -> checkup.ModelList:
    """Describe the named models, or else the configured ones. With `test`, call each once, and the search too."""
    named = [name.strip() for name in ([models] if isinstance(models, str) else models)]
    chosen = validated(Config, dict(load_config(config)) | given({"web": web, "web_url": web_url}))
    found = checkup.describe(named, base_url, chosen, keys or {})
    if test:
        await checkup.try_each(found, named, base_url, chosen, keys or {})
    return found


list_models = blocking(list_models_async)
