"""Stores the user's own pronunciation list, which may have been edited by hand."""

import weakref
from collections.abc import Callable
from pathlib import Path

from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.system.storage import folder_lock
from hwamei.text.pronunciations import Pronunciations


class SavedPronunciations:
    """Reads and changes the list. A fault in the file stops editing, which would drop lines, but never speech."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._told_jobs: weakref.WeakSet[Job] = weakref.WeakSet()

    def whole(self) -> Pronunciations:
        """Returns the list for showing or changing. Raises InputError if any of it cannot be read."""
        pronunciations, fault = Pronunciations.salvage(self.path)
        if fault:
            raise InputError("{problem} Mend or delete {path}.", problem=fault, path=self.path)
        return pronunciations

    def change(self, change: Callable[[Pronunciations], Pronunciations]) -> Pronunciations:
        """Changes the list as it is on disk now, so that processes do not undo each other's changes."""
        with folder_lock(self.path.parent):
            changed = change(self.whole())
            changed.save(self.path)
        return changed

    def import_file(self, path: Path, job: Job) -> Pronunciations:
        """Adds a file's entries, and returns the whole list."""
        imported = Pronunciations.load(path)
        if imported.doubt:
            job.notify(imported.doubt)
        return self.change(lambda saved: saved.merged(imported))

    def usable(self) -> Pronunciations:
        return Pronunciations.salvage(self.path)[0]

    def report_fault(self, job: Job) -> None:
        """Tells of a fault in the file, once for each job, although a dub speaks every cue apart."""
        if job in self._told_jobs:
            return
        self._told_jobs.add(job)
        pronunciations, fault = Pronunciations.salvage(self.path)
        if pronunciations.doubt:
            job.notify(pronunciations.doubt)
        if fault:
            job.notify(Message("Some pronunciations in {path} are not used. {problem}", path=self.path, problem=fault))
