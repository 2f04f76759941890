import gc
import importlib
import pkgutil
import re

import hwamei.recognition.transcript
import hwamei.text
from hwamei.text.patterns import deferred


def test_a_deferred_pattern_acts_as_a_compiled_one():
    pattern = deferred("(?P<letter>[a-c])+", re.IGNORECASE)
    assert (pattern.fullmatch("aBc")["letter"], pattern.sub("-", "xABy"), pattern.groups) == ("c", "x-y", 1)


def test_every_deferred_pattern_compiles():
    for module in pkgutil.walk_packages(hwamei.text.__path__, "hwamei.text."):
        importlib.import_module(module.name)
    kind = type(deferred(""))
    patterns = [each for each in gc.get_objects() if type(each) is kind]
    assert len(patterns) > 20
    assert all(pattern.flags & re.UNICODE for pattern in patterns)
