import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and resource limits")
_FILE_EVENTS = ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir")


def kill_at_every_step(action):
    """Code that kills a child before its first file operation, the next child before its second, and so on.

    Each runs `action` on `folder`, its own copy of the folder that the first argument names, called step-N.
    Windows cannot fork, so there it runs once, and the folder is copied as each kill would have left it.
    """
    if sys.platform == "win32":
        return f"""
import itertools, pathlib, shutil, sys
source, steps, is_copying = pathlib.Path(sys.argv[1]), itertools.count(1), False
folder = shutil.copytree(source, source.with_name("step-0"))
def copy(event, _):
    global is_copying
    if event in {_FILE_EVENTS} and not is_copying:
        is_copying = True
        shutil.copytree(folder, source.with_name(f"step-{{next(steps)}}"), ignore=shutil.ignore_patterns("*.lock"))
        is_copying = False
sys.addaudithook(copy)
{action}
is_copying = True
"""
    return f"""
import itertools, os, pathlib, shutil, signal, sys
source = pathlib.Path(sys.argv[1])
for fatal_step in itertools.count():
    folder = shutil.copytree(source, source.with_name(f"step-{{fatal_step}}"))
    if os.fork() == 0:
        steps = itertools.count()
        def kill(event, _):
            if event in {_FILE_EVENTS} and next(steps) == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        {action}
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""
