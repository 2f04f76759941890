"""The line above the text, with the document's encoding, cues and chapter."""

from PySide6.QtWidgets import QWidget

from hwamei.documents.formats import ENCODINGS
from hwamei.text.decoding import title_of
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.read.book_progress import ChapterLink
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import ShortLabel, choice, set_options
from hwamei.ui.widgets.layouts import row, set_shown


class DocumentLine(QWidget):
    def __init__(self, documents: Documents, read_aloud: ReadAloud, commands: ReadCommands | None = None) -> None:
        """Names the chapter only if it is given the `commands`, which open the list of chapters."""
        super().__init__()
        self._documents = documents
        self._progress = read_aloud.progress
        self._cues = ShortLabel("muted")
        self.encoding, self.language = choice(tr("The file's encoding")), choice(tr("The subtitles' language"))
        self.encoding.activated.connect(lambda: documents.read_again(encoding=self.encoding.currentData()))
        self.language.activated.connect(lambda: documents.read_again(language=self.language.currentData()))
        self.chapters = ChapterLink(read_aloud, commands) if commands else None
        self.setLayout(row(self._cues, self.encoding, self.language, *filter(None, [self.chapters]), grow=self._cues))
        self.setContentsMargins(6, 0, 0, 0)
        for signal in (documents.text.replaced, documents.text.edited, documents.text.place_changed, documents.listed):
            signal.connect(self._refresh)
        documents.text.replaced.connect(self._show_choices)
        documents.opening_ended.connect(self._show_choices)
        self._show_choices()
        self._refresh()

    def _show_choices(self) -> None:
        entry, names = self._documents.entry, {"zh": tr("Chinese"), "en": tr("English")}
        encodings = dict.fromkeys([*ENCODINGS, entry.encoding])
        set_options(self.encoding, [(name, title_of(name)) for name in encodings], entry.encoding)
        set_options(self.language, [(code, names.get(code, code)) for code in entry.languages], None)
        set_shown(self.encoding, bool(entry.encoding))
        set_shown(self.language, len(entry.languages) > 1)

    def _refresh(self) -> None:
        outline, chapter = self._documents.text.current.outline, self._progress.chapter_index
        entry = self._documents.entry
        dubbing = tr("Cues: {count}. A dub puts each at its time.", count=len(outline.cues))
        is_dub = bool(outline.cues) and not self._documents.text.current.recording
        self._cues.setText(dubbing if is_dub else "")
        set_shown(self, bool(entry.encoding or is_dub) or (self.chapters is not None and chapter is not None))
