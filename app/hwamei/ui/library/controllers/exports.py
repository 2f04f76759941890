"""Exports a document in the background."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.documents.document import Document
from hwamei.documents.entry import Entry, ExportChoices
from hwamei.documents.library import UnknownDocumentError
from hwamei.errors import Message
from hwamei.export.request import ExportRequest, ExportResult, OutputExistsError, UnfittedCue
from hwamei.job import Job
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.ui.core.desktop import show_folder
from hwamei.ui.core.services import Controller, Services

_CHECK = "check cues"


class Exports(Controller):
    """Runs exports and checks of cues as activities, and reports how they ended."""

    remembered = Signal()
    """A document's choices have been stored."""
    cues_requested = Signal(object)
    """The user wants to see these UnfittedCues."""
    cues_judged = Signal(object, object)
    """After every dub: the Document, and its UnfittedCues, if any."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self._next_check: Callable[[], None] | None = None
        self._choices: dict[str, ExportChoices] = {}
        """Those made in this run, by the document's id. The list of documents has them only a moment later."""

    def choices_of(self, entry: Entry) -> ExportChoices | None:
        return self._choices.get(entry.id, entry.export)

    def remember(self, document_id: str, choices: ExportChoices) -> None:
        """Stores the choices with the document, unless it is unsaved or has been deleted."""
        with self.services.notices.reporting(), contextlib.suppress(UnknownDocumentError):
            self.services.studio.documents.update(document_id, export=choices)
            self._choices[document_id] = choices
            self.remembered.emit()

    def start(
        self,
        document: Document,
        request: ExportRequest,
        confirmed: frozenset[Path] = frozenset(),
        *,
        document_id: str = "",
        replaces_own: bool = False,
    ) -> None:
        """Exports in the background. It asks before replacing any file that is not among the `confirmed`.

        With `replaces_own` it does not ask about files that Hwamei made and nobody has altered.
        """

        def work(job: Job, confirmed: frozenset[Path] = confirmed) -> ExportResult | OutputExistsError:
            from hwamei.export.exporter import export
            from hwamei.export.replacing import is_replaceable

            try:
                return export(self.services.studio, document, replace(request, confirmed=confirmed), job)
            except OutputExistsError as error:
                is_own = replaces_own and not error.paths <= confirmed and all(map(is_replaceable, error.paths))
                return work(job, confirmed | error.paths) if is_own else error

        def report(result: ExportResult | OutputExistsError) -> None:
            if isinstance(result, ExportResult):
                if document.cues and not request.span:
                    self.cues_judged.emit(document, result.unfitted_cues)
                if (choices := self._choices.get(document_id)) and choices.path == request.path:
                    self.remember(document_id, replace(choices, is_finished=True))
                self._report_saved(request, result)
            else:
                again = partial(self.start, document, request, confirmed | result.paths, document_id=document_id)
                self.services.notices.offer(result.message, Message("Replace"), again, is_problem=True)

        title = Message("Exporting {name}", name=request.path.name)
        if not self.services.activities.start(f"export {request.path}", title, work, report):
            self.services.notices.tell(Message("{name} is being exported already.", name=request.path.name))

    def check_cues(self, document: Document, options: SpeechOptions) -> None:
        """Dubs without writing a file. A check that is still running gives way to this one."""

        def work(job: Job) -> tuple[UnfittedCue, ...]:
            from hwamei.export.exporter import check_cues

            return check_cues(self.services.studio, document, options, job)

        def report(cues: tuple[UnfittedCue, ...]) -> None:
            if not self._next_check:
                self.cues_judged.emit(document, cues)

        self._next_check = None
        if not self.services.activities.start(_CHECK, Message("Checking the cues"), work, report, self._check_next):
            self._next_check = partial(self.check_cues, document, options)
            self.services.activities.running[_CHECK].job.cancel()

    def _check_next(self) -> None:
        if self._next_check:
            self._next_check()

    def _report_saved(self, request: ExportRequest, result: ExportResult) -> None:
        first = result.files[0]
        saved = Message("Saved {path}", path=first.parent if request.by_chapter else first)
        self.services.notices.offer(saved, Message("Open folder"), partial(show_folder, first.parent))
        if cues := result.unfitted_cues:
            unfitted = Message("Cues that are too long: {count}.", count=sum(cue.overrun_s > 0 for cue in cues))
            show = partial(self.cues_requested.emit, cues)
            self.services.notices.offer(unfitted, Message("Show them"), show, is_problem=True)
