"""Finds out whether the other end of a loopback connection belongs to the account that runs the server."""

import contextlib
import ipaddress
import os
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

Address = tuple[str, int]

_SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))
# The system lists its sockets page by page, and may skip one while others open and close.
_LOOKUPS = 3


def can_identify_callers(listener: Address) -> bool:
    """Tells whether the system shows who owns a socket. Some sandboxes do not even list the server's own."""
    return is_own_socket(listener, None)


def is_own_socket(local: Address, remote: Address | None) -> bool:
    """Tells whether this account has a TCP socket open from `local` to `remote`, or with None, listening on `local`."""
    find = _is_in_socket_tables if sys.platform == "linux" else _is_held_by_own_process
    return any(find(local, remote) for _ in range(_LOOKUPS))


def _is_in_socket_tables(local: Address, remote: Address | None) -> bool:
    for table in _SOCKET_TABLES:
        with contextlib.suppress(OSError), table.open(encoding="ascii") as rows:
            for row in rows:
                if f":{local[1]:04X} " in row:
                    _, here, there, _, _, _, _, uid, _, inode, *_ = row.split()
                    # A socket that its program has closed has no inode, and may be listed as root's.
                    if inode != "0" and (_decoded(here), _decoded(there)) == (_plain(local), _plain(remote)):
                        return int(uid) == os.geteuid()
    return False


def _is_held_by_own_process(local: Address, remote: Address | None) -> bool:
    account = psutil.Process().username()
    with contextlib.suppress(psutil.AccessDenied):
        for pid, here, there in _connections():
            if pid and (_plain(here), _plain(there)) == (_plain(local), _plain(remote)):
                with contextlib.suppress(psutil.Error):
                    return psutil.Process(pid).username() == account
    return False


def _connections() -> Iterator[tuple[int | None, Address | tuple[()], Address | tuple[()]]]:
    """Yields the process id and both ends of each TCP socket that this account may see."""
    try:
        yield from ((each.pid, each.laddr, each.raddr) for each in psutil.net_connections("tcp"))
    except psutil.AccessDenied:  # macOS lists sockets only by process, and only for one's own.
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                yield from ((process.pid, each.laddr, each.raddr) for each in process.net_connections("tcp"))


def _decoded(field: str) -> Address | None:
    """Reads an address of Linux's tables: 32-bit words in the machine's byte order, and a port, in hexadecimal."""
    host, port = field.split(":")
    packed = b"".join(struct.pack("=I", word) for (word,) in struct.iter_unpack(">I", bytes.fromhex(host)))
    return _plain((str(ipaddress.ip_address(packed)), int(port, 16)))


def _plain(address: Address | tuple[()] | None) -> Address | None:
    """Gives one spelling for an address, also where an IPv6 socket speaks IPv4, and None for no address."""
    if not address or not address[1]:
        return None
    host = ipaddress.ip_address(address[0])
    return str(getattr(host, "ipv4_mapped", None) or host), address[1]
