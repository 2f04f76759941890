"""Migrates draft.json and place.json, in which releases without a library kept the window's one text."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from hwamei.documents.document import Chapter, Cue, Document
from hwamei.documents.entry import DAMAGE
from hwamei.documents.outline import Outline, Parts
from hwamei.documents.positions import Snapshot, Span
from hwamei.errors import StorageError
from hwamei.system import storage


@contextlib.contextmanager
def taking_draft(home: Path) -> Iterator[tuple[Document, dict[str, Any]] | None]:
    """Gives the draft and the fields of its entry, and removes its files once the block has succeeded.

    Its id follows from its content, so that it is not added twice after a kill.
    """
    draft, place = home / "draft.json", home / "place.json"
    if not draft.is_file():
        yield None
        return
    with storage.folder_lock(home):
        try:
            taken = _parse(draft.read_bytes(), place)
        except FileNotFoundError:
            taken = None  # Another process was quicker.
        except (OSError, *DAMAGE) as error:
            aside = draft.with_name(f"draft-{draft.stat().st_mtime_ns}.json")
            storage.rename(draft, aside)
            raise StorageError(
                "The last draft is damaged or from a newer Hwamei. It is kept as {path}.", path=aside
            ) from error
        yield taken if taken and taken[0].text else None
        for path in (draft, place):
            storage.remove(path)


def _parse(content: bytes, place_file: Path) -> tuple[Document, dict[str, Any]]:
    """Its places are positions, in UTF-16 units."""
    stored = _checked(content)
    snapshot, source = Snapshot("" + stored["text"]), str(stored["source"])
    chapters = tuple(Chapter(str(part["title"]), int(part["start"]), 0) for part in stored["chapters"])
    cues = tuple(
        Cue(int(part["number"]), float(part["start_s"]), float(part["end_s"]), int(part["start"]), 0)
        for part in stored["cues"]
    )
    outline = Outline(
        Parts(chapters, np.array([chapter.start for chapter in chapters], np.int32)),
        Parts(cues, np.array([cue.start for cue in cues], np.int32)),
    )
    fields: dict[str, Any] = {"id": hashlib.sha256(content).hexdigest()[:12], "source": source}
    fields["title"] = PureWindowsPath(source).stem  # It knows both kinds of slash.
    with contextlib.suppress(OSError, *DAMAGE):
        fields["place"] = Span(*(snapshot.offset(int(edge)) for edge in _checked(place_file.read_bytes())["place"]))
    return outline.document(snapshot), fields


def _checked(content: bytes) -> Any:
    stored = json.loads(content)
    if stored["format"] != 1:
        raise ValueError("format")
    return stored
