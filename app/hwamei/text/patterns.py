"""Regular expressions that are compiled on first use.

`re` walks through every character of a class as it compiles, so each mention of HAN would add a millisecond or two to
every start.
"""

import re
from typing import cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        attribute = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, attribute)
        return attribute


def deferred(source: str, flags: int = 0) -> re.Pattern[str]:
    """Stands in for `re.compile`. Use the result's own methods: the functions of `re` do not accept it."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
