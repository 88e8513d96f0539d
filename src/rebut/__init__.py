"""Language models argue a question and return a result that a sceptic can check.

`rebut.api` declares the public names. They are imported on first use, so that `rebut --help` is quick.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rebut.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("rebut")
        if name == "__all__":
            return __dir__()
        # `from rebut import cli` asks here first, and must not pay for the whole library.
        is_module = import_module("importlib.util").find_spec(f"rebut.{name}")
        if not is_module and name in __dir__():
            return getattr(import_module("rebut.api"), name)
        raise AttributeError(f"module 'rebut' has no attribute '{name}'")

    def __dir__() -> list[str]:
        declared = vars(import_module("rebut.api"))
        return sorted(
            name for name, value in declared.items() if not name.startswith("_") and not isinstance(value, ModuleType)
        )
