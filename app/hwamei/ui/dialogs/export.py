"""Asks where and how to save the open document as audio."""

import os
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from hwamei.audio.formats import FILE_FORMATS, FORMATS
from hwamei.documents.positions import Span
from hwamei.errors import InputError
from hwamei.export.request import LONG_TEXT_CHARACTERS, ExportRequest
from hwamei.studio.speech.options import SpeechOptions
from hwamei.ui.dialogs import files
from hwamei.ui.dialogs.base import Dialog
from hwamei.ui.logic.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.basics import button, choice, column, form, label, line_edit, row, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, span: Span | None = None) -> None:
        """With a `span`, in the editor's positions, only that is saved."""
        super().__init__(parent, tr("Save as audio"), 36)
        self._span = span and Span(*map(session.text.current.snapshot().offset, span))
        self._session = session
        settings, outline = session.preferences.values, session.text.current.outline
        self._entry = session.documents.entry
        self.name = line_edit(tr("File name"), files.safe_stem(self._suggested_name()))
        self.name.selectAll()
        formats = [(name, FORMATS[name].title) for name in FILE_FORMATS]
        self.format = choice(tr("Format"), formats, settings.export_format)
        self.folder = line_edit(tr("Folder"), settings.export_folder or str(files.documents_folder()))
        browse = button(tr("Choose…"), lambda: files.choose_folder(self, tr("Choose a folder"), self._set_folder))
        self.subtitles = choice(tr("Subtitles"), [("", tr("None")), ("srt", "SRT"), ("vtt", "WebVTT")])
        self.word_times = QCheckBox(tr("Word timings as JSON, for captions and lip sync"))
        self.by_chapter = QCheckBox(tr("A file for each of the {count} chapters", count=len(outline.chapters)))
        self.by_chapter.setChecked(len(outline.chapters) > 1 and not span)
        set_shown(self.by_chapter, self.by_chapter.isChecked())
        self._quicker_options = session.studio.speech.quicker_options(SpeechOptions(session.voices.selected))
        self.quicker = QCheckBox(tr("Save several times sooner, with less natural sound"))
        is_long = session.text.current.length >= LONG_TEXT_CHARACTERS
        set_shown(self.quicker, is_long and bool(self._quicker_options))
        self.confirm = button(tr("Save"), self._export, primary=True)
        self.lay_out(
            form(
                (tr("File name"), row(self.name, self.format, grow=self.name)),
                (tr("Folder"), row(self.folder, browse, grow=self.folder)),
                (tr("Subtitles"), self.subtitles),
                ("", column(self.word_times, self.by_chapter, self.quicker, spacing=4)),
            ),
            label(self._explanation(), "muted"),
            NoticeBar(session.notices, only_new=True),
            self.buttons(self.confirm),
        )

    def _suggested_name(self) -> str:
        if not (title := self._entry.title):
            return tr("Speech")
        # New subtitles must not take the name of those that are being dubbed.
        return tr("{name} dubbed", name=title) if self._session.text.current.outline.cues else title

    def _explanation(self) -> str:
        outline = self._session.text.current.outline
        lines = [tr("The file is tagged as synthetic speech.")]
        if outline.cues:
            lines.append(tr("Each cue starts at its time, and is sped up within reason to fit."))
        if len(outline.chapters) > 1:
            lines.append(tr("If a book is interrupted, save it again under the same name to go on."))
        return "\n".join(lines)

    def _set_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))

    def _export(self) -> None:
        session, settings = self._session, self._session.preferences.values
        quicker = self._quicker_options if self.quicker.isChecked() else None
        with session.notices.reporting():
            request = ExportRequest(
                self._path(),
                SpeechOptions(session.voices.selected, settings.speed, settings.seed, engine_options=quicker),
                subtitles=self.subtitles.currentData() or None,
                word_times=self.word_times.isChecked(),
                by_chapter=self.by_chapter.isChecked(),
                source=Path(self._entry.source) if self._entry.source else None,
                span=self._span,
            )
            session.preferences.change(export_folder=self.folder.text(), export_format=self.format.currentData())
            session.exports.start(session.text.current.as_document(), request)
            self.accept()

    def _path(self) -> Path:
        folder, stem = Path(os.path.expanduser(self.folder.text().strip())), self.name.text().strip()  # noqa: PTH111
        typed_format = Path(stem).suffix.lower().removeprefix(".")
        if (index := self.format.findData(typed_format)) >= 0:
            self.format.setCurrentIndex(index)
            stem = stem[: -len(typed_format) - 1]
        if not files.is_legal_stem(stem):
            raise InputError("“{name}” cannot be a file name. Choose a name without slashes or other signs.", name=stem)
        if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 (Path.is_dir can raise)
            raise InputError("There is no folder {path}. Choose another.", path=folder)
        return folder / f"{stem}.{self.format.currentData()}"
