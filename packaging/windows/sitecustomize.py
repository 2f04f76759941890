"""Makes up for what Wine lacks. setup.sh puts this into the Windows Python, which runs it at every start."""

import _winapi
import ctypes
import os
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import psutil._pswindows

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000


def _program_of(process: psutil._pswindows.Process) -> str:
    path = ctypes.create_unicode_buffer(1024)
    handle = _winapi.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, process.pid)
    ctypes.windll.kernel32.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(ctypes.c_uint(len(path))))
    _winapi.CloseHandle(handle)
    return path.value


def _open_sockets(_kind: str) -> Iterator[SimpleNamespace]:
    from hwamei.server.peers import _decoded

    for table in Path("Z:/proc/net").glob("tcp*"):
        for _, here, there, *_, inode in (row.split()[:10] for row in table.read_text().splitlines()[1:]):
            if inode != "0":
                yield SimpleNamespace(pid=os.getpid(), laddr=_decoded(here), raddr=_decoded(there))


del _winapi.CopyFile2  # shutil.copy2 prefers it.
# Asked for a child's processor time, Wine gives the caller's, which would trip the limit on reading a document.
psutil._pswindows.Process.cpu_times = lambda self: (0.0,) * 4
# Wine refuses psutil's way of asking.
psutil._pswindows.Process.exe = _program_of
# Wine knows no owner of a listening socket, and takes seconds to search for those of the others.
psutil.net_connections = _open_sockets
