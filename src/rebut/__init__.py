"""Language models argue a question and return a result that a sceptic can check.

The names in `__all__` are the public interface. They are imported on first use, so that `rebut --help` is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rebut.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("rebut")
        # `from rebut import cli` asks here first, and must not pay for the whole library.
        if not import_module("importlib.util").find_spec(f"rebut.{name}"):
            public = import_module("rebut.public")
            if name == "__all__" or name in public.__all__:
                return getattr(public, name)
        raise AttributeError(f"module 'rebut' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
