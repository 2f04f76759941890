"""Checks a speech server's address and key as they are typed, and keeps them in remote.json."""

import contextlib
import dataclasses
import ipaddress
import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from hwamei.errors import InputError, StorageError
from hwamei.system import storage
from hwamei.text import decoding

FORMAT = 1
_LARGEST_FILE_BYTES = 1_000_000
_LONGEST_KEY_CHARACTERS = 8_192
_ROUTE = re.compile(r"/(audio/(speech|voices)|models|health)$")
_HOST = re.compile(r"[\w.-]+|[0-9a-f:.]+")
_PRIVATE_SUFFIXES = (".local", ".lan", ".internal", ".home.arpa")


@dataclass(frozen=True)
class ServerVoice:
    """A voice that the server lists."""

    id: str
    """Empty where the server is left to choose."""
    name: str
    language: str = "en"


@dataclass(frozen=True)
class Connection:
    """How to reach a server, and what it said of itself when the user connected."""

    url: str
    """What the routes are added to, such as http://127.0.0.1:8080/v1."""
    key: str = field(default="", repr=False)
    model: str = ""
    voices: tuple[ServerVoice, ...] = ()
    """As they were when the user connected."""
    follows_speed: bool = False
    window_may_send: bool = False
    """The user has let the window send recordings to this address."""

    @property
    def address(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_nearby(self) -> bool:
        return _is_nearby(urlsplit(self.url).hostname or "")

    @property
    def is_exposed(self) -> bool:
        """Whether what is sent crosses a network unencrypted."""
        parts = urlsplit(self.url)
        return parts.scheme == "http" and parts.hostname not in ("localhost", "127.0.0.1", "::1")


class ConnectionFile:
    """Reads and writes remote.json."""

    def __init__(self, home: Path) -> None:
        self.path = home / "remote.json"

    def load(self) -> Connection | None:
        """Returns the stored connection, if any. Raises StorageError if the file is damaged or newer."""
        try:
            fields = json.loads(storage.read_bytes(self.path))
            if fields["format"] > FORMAT:
                raise StorageError("{path} is from a newer Hwamei. Update Hwamei, or connect again.", path=self.path)
            return Connection(
                url=checked_url(fields["url"]),
                key=checked_key(fields["key"]),
                model=str(fields["model"]),
                voices=tuple(ServerVoice(str(v["id"]), str(v["name"]), str(v["language"])) for v in fields["voices"]),
                follows_speed=fields["follows_speed"] is True,
                window_may_send=fields["window_may_send"] is True,
            )
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError, RecursionError, InputError) as error:
            raise StorageError("{path} cannot be read. Connect to the speech server again.", path=self.path) from error

    def usable(self) -> Connection | None:
        """Returns the stored connection, or None if it is damaged, which must not stop the other engines."""
        with contextlib.suppress(StorageError):
            return self.load()
        return None

    def revision(self) -> int:
        with contextlib.suppress(OSError):
            return self.path.stat().st_mtime_ns
        return 0

    def save(self, connection: Connection) -> None:
        with storage.atomic_path(self.path, private=True) as draft:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(mode=0o600)
            draft.write_text(json.dumps({"format": FORMAT, **dataclasses.asdict(connection)}, indent=2), "ascii")

    def delete(self) -> None:
        with storage.storage_errors(self.path):
            self.path.unlink(missing_ok=True)


def checked_url(typed: str) -> str:
    """Returns the API's base URL for a typed address. No error repeats what was typed, which may hold a key."""
    # A Chinese input method gives full-width marks.
    typed = unicodedata.normalize("NFKC", typed).replace("。", ".").strip().strip("\"'<>“”")
    try:
        parts = urlsplit(typed if "://" in typed else f"//{typed}")
        host, port = parts.hostname or "", parts.port
        if parts.scheme not in ("", "http", "https") or not _HOST.fullmatch(host) or re.search(r"[^!-~]", parts.path):
            raise ValueError("address")
    except ValueError:
        raise InputError("That is not a server's address. Give one such as http://192.168.1.20:8080.") from None
    if "@" in parts.netloc or parts.query:
        raise InputError("The address cannot hold a password or a query. Give the key by itself.")
    # A server prints the address that it listens on, which Windows cannot connect to.
    host = "127.0.0.1" if host == "0.0.0.0" else host
    # The key and recordings cross the internet unencrypted only if the user writes http:// out.
    scheme = parts.scheme or ("http" if port != 443 and _is_nearby(host) else "https")
    path = _ROUTE.sub("", re.sub("/+", "/", parts.path).rstrip("/"))
    if not re.search(r"/v\d", path):
        path += "/v1"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{f':{port}' if port else ''}{path}"


def checked_key(typed: str) -> str:
    """Returns a pasted key without quotes or a `Bearer` prefix. Raises InputError if it is no key."""
    key = re.sub(r"(?i)^(authorization:\s*)?bearer\s+", "", typed.strip())
    if len(key) > 1 and key[0] == key[-1] and key[0] in "\"'":
        key = key[1:-1]
    if len(key) > _LONGEST_KEY_CHARACTERS or re.search(r"[^!-~]", key):
        raise InputError("A key is one line of ASCII letters, digits and punctuation. Give the key and nothing else.")
    return key


def read_key(path: Path) -> str:
    if key := checked_key(decoding.decode(decoding.read_limited(path, _LARGEST_FILE_BYTES)).text):
        return key
    raise InputError("{path} is empty. Put the server's key in it.", path=path)


def _is_nearby(host: str) -> bool:
    """Returns whether the host is on this machine or its own network, by the spelling alone."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_SUFFIXES)
