import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and resource limits")


def kill_at_every_step(action):
    """Code that kills a child before its first file operation, the next child before its second, and so on.

    Each runs `action` on `folder`, its own copy of the folder that the first argument names, called step-N.
    """
    return f"""
import itertools, os, pathlib, shutil, signal, sys
source = pathlib.Path(sys.argv[1])
for fatal_step in itertools.count():
    folder = shutil.copytree(source, source.with_name(f"step-{{fatal_step}}"))
    if os.fork() == 0:
        steps = itertools.count()
        def kill(event, _):
            if event in ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir") and next(steps) == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        {action}
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""
