import ctypes
import sys

import pytest


def wine_lacks(gap):
    """Skips a test under Wine, but not on Windows."""
    is_wine = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
    return pytest.mark.skipif(is_wine, reason=f"Wine lacks {gap}")
