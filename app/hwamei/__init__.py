"""Clone a voice from 14 seconds of speech and stream Chinese or English in it.

The names in `__all__` are the Python API. They load on first use, and everything in a subpackage is private.
"""

from typing import TYPE_CHECKING

__all__ = [
    "Chunk",
    "HwameiError",
    "Voice",
    "__version__",
    "clone",
    "list_voices",
    "refine",
    "save",
    "speak",
    "use_refined",
]

if TYPE_CHECKING:
    from hwamei.api import Chunk, HwameiError, Voice, clone, list_voices, refine, save, speak, use_refined

    __version__: str
else:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            from importlib.metadata import version

            return version("hwamei")
        if name in __all__:
            from hwamei import api

            return getattr(api, name)
        raise AttributeError(f"module 'hwamei' has no attribute {name!r}")

    def __dir__() -> "list[str]":  # Quoted for the set-up script, which an older Python may run.
        return __all__
