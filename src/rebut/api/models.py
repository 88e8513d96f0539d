"""Looking at the models before a run, and choosing the default."""

from collections.abc import Mapping, Sequence

from rebut.blocking import blocking, in_thread
from rebut.runner import checkup
from rebut.runner.config import Config, given, load_config, validated
from rebut.runner.settings import PathLike
from rebut.runner.setup import ModelChoice, SetupResult, choose, find_choices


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


async def find_models_async(*, local: bool = False, base_url: str | None = None) -> list[ModelChoice]:
    """List the models that your keys and sign-in open. With `local`, also ask `base_url` or the usual local ports."""
    checked = validated(Config, {"base_url": base_url}).base_url
    return await in_thread(lambda: find_choices(local=local, base_url=checked))


async def setup_async(model: str, *, base_url: str | None = None, config: PathLike | None = None) -> SetupResult:
    """Test a model, which may be paid for. If it works, save it as the default in `config` or the usual file."""
    return await choose(model.strip(), base_url, config)


list_models = blocking(list_models_async)
find_models = blocking(find_models_async)
setup = blocking(setup_async)
