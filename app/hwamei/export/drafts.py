"""Puts the files of one export in place together, and only once all of them are whole."""

import contextlib
import itertools
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from hwamei.errors import StorageError
from hwamei.export.replacing import is_replaceable, record_export
from hwamei.export.targets import TrackFiles, file_state
from hwamei.system import storage


@contextlib.contextmanager
def drafts_of(files: TrackFiles) -> Iterator[dict[Path, Path]]:
    """Yields a draft for each file. They are made at once, so an unwritable folder shows before any speech is made."""
    drafts = {path: storage.draft_path(_past_link(path).parent) for path in files.paths}
    try:
        for path, draft in drafts.items():
            with storage.storage_errors(path):
                storage.clear_leftovers(draft.parent)
                draft.touch()
            # A file that was private stays private.
            with contextlib.suppress(OSError):
                draft.chmod(path.stat().st_mode | stat.S_IWUSR)
        with storage.storage_errors(files.audio):
            try:
                yield drafts
            except StorageError as error:
                # The user is to hear of the file that they named, not of its draft.
                if isinstance(error.__cause__, OSError) and error.message.values.get("path") in drafts.values():
                    raise error.__cause__ from None
                raise
            for draft in drafts.values():
                storage.flush_to_disk(draft)
                record_export(draft)
            _spare_newcomers(files, drafts)
            _put_in_place(drafts)
    finally:
        for draft in drafts.values():
            storage.remove(draft)


def _spare_newcomers(files: TrackFiles, drafts: Mapping[Path, Path]) -> None:
    """Keeps the export under another name if someone else has written one of its files since it was planned."""
    for path, state in files.states.items():
        if file_state(path) not in (state, None) and not is_replaceable(path):
            raise StorageError(
                "{path} was written during the export, so it is left as it is. The new file is kept as {kept}.",
                path=path,
                kept=_keep_numbered(drafts, files.audio.stem),
            )


def _put_in_place(drafts: Mapping[Path, Path]) -> None:
    """Renames the drafts. Windows refuses while a player has the old file open, and they are then kept beside it."""
    waiting = dict(drafts)
    stem = next(iter(drafts)).stem
    for path, draft in drafts.items():
        try:
            storage.rename(draft, _past_link(path))
        except OSError as error:
            raise StorageError(
                "Cannot replace {path}: {reason}. Another program may have it open. The new file is kept as {kept}.",
                path=path,
                reason=error.strerror or error,
                kept=_keep_numbered(waiting, stem),
            ) from error
        del waiting[path]


def _keep_numbered(drafts: Mapping[Path, Path], stem: str) -> Path:
    """Keeps the drafts under one free number, so that subtitles stay with their sound. Returns the first name."""
    choices = (
        [path.with_name(f"{stem} ({number}){path.name.removeprefix(stem)}") for path in drafts]
        for number in itertools.count(2)
    )
    names = next(names for names in choices if not any(map(os.path.lexists, names)))
    for draft, name in zip(drafts.values(), names, strict=True):
        try:
            storage.rename(draft, name)
        except OSError:
            # It may be the draft that is held open, by a virus scanner.
            shutil.copy(draft, name)
    return names[0]


def _past_link(path: Path) -> Path:
    """Follows a link, so that the file is replaced and the link stays."""
    return Path(os.path.realpath(path)) if os.path.islink(path) else path  # noqa: PTH114 (Path.is_symlink can raise)
