"""espeak-ng's English transcription, through its C interface. The library has one global state, hence the lock."""

import atexit
import ctypes
import os
import shutil
import sys
import tempfile
import threading
from functools import cache, lru_cache
from pathlib import Path

import espeakng_loader

from hwamei.errors import EngineError

_SYNCHRONOUS_OUTPUT = 2
_DO_NOT_EXIT = 0x8000
_UTF8_TEXT = 1
_IPA = 0x02
_TIED = 0x80
# espeak-ng keeps paths in buffers of 160 bytes, and adds file names to them.
_LONGEST_PATH_BYTES = 130
_ENGLISH_FILES = ("phontab", "phonindex", "phondata", "intonations", "en_dict", "lang/gmw/en", "lang/gmw/en-US")

_lock = threading.Lock()


def ipa_by_clause(text: str, tie: str = "", is_british: bool = False) -> list[str]:
    """Returns English IPA for each clause, without its punctuation. `tie` joins the letters of one sound."""
    buffer = ctypes.create_string_buffer(text.replace("\0", " ").encode(errors="replace"))
    position = ctypes.c_void_p(ctypes.addressof(buffer))
    mode = _IPA | _TIED | ord(tie) << 8 if tie else _IPA
    clauses = []
    with _lock:
        library = _library()
        _select_voice(b"en" if is_british else b"en-us")
        while position.value:
            clause = library.espeak_TextToPhonemes(ctypes.byref(position), _UTF8_TEXT, mode)
            if clause is None:
                break
            clauses.append(clause.decode(errors="ignore").strip())
    return [clause for clause in clauses if clause]


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(espeakng_loader.get_library_path())
        data_path = _usable_data_path(Path(espeakng_loader.get_data_path()))
        if library.espeak_Initialize(_SYNCHRONOUS_OUTPUT, 0, data_path, _DO_NOT_EXIT) <= 0:
            raise OSError("its data cannot be read")
    except (OSError, RuntimeError) as error:
        raise _cannot_start(error) from error
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


@lru_cache(maxsize=1)
def _select_voice(name: bytes) -> None:
    """Does nothing while the name stays the same."""
    if _library().espeak_SetVoiceByName(name) != 0:
        raise _cannot_start("its English voice is missing")


def _cannot_start(reason: Exception | str) -> EngineError:
    return EngineError("espeak-ng cannot start ({reason}). Install Hwamei again.", reason=reason)


def _usable_data_path(data: Path) -> bytes:
    """The data's own path, or that of a temporary copy where espeak-ng could not open the original."""
    # A missing dictionary does not fail the start: it only makes every word silent.
    for name in _ENGLISH_FILES:
        (data / name).stat()
    if path := _as_c_path(data):
        return path
    shared_folder = os.environ.get("PUBLIC") if sys.platform == "win32" else "/tmp"
    for parent in filter(None, (tempfile.gettempdir(), shared_folder)):
        copy = Path(tempfile.mkdtemp(prefix="hwamei-", dir=parent))
        atexit.register(shutil.rmtree, copy, ignore_errors=True)
        if path := _as_c_path(copy):
            for name in _ENGLISH_FILES:
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(data / name, copy / name)
            return path
    raise OSError("no folder has a path that it can open")


def _as_c_path(folder: Path) -> bytes | None:
    path = os.fsencode(folder)
    # On Windows the library reads paths in the system's code page, which only ASCII is sure to survive.
    readable = path.isascii() or sys.platform != "win32"
    return path if readable and len(path) <= _LONGEST_PATH_BYTES else None
