"""Asks where and how to save the open document: as audio, as an audiobook or as a video."""

import enum
import os
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QTabBar, QWidget

from hwamei.audio.files.encode import NO_TAGS
from hwamei.audio.files.formats import AUDIOBOOK, FILE_FORMATS, FORMATS, VIDEO_FORMATS
from hwamei.documents.positions import Span
from hwamei.errors import InputError
from hwamei.export import CAPTION_COLUMN_LIMITS, DEFAULT_CAPTION_COLUMNS
from hwamei.export.request import LONG_TEXT_CHARACTERS, ExportRequest, Finish
from hwamei.text.markdown import shown_text
from hwamei.ui.library.book_details import BookDetails
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, choice, label, line_edit, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import column, form, row, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.slider import times_text

_NAMING_CHARACTERS = 1_000


class Kind(enum.IntEnum):
    """The kinds of file, in the order of the tabs."""

    AUDIO = 0
    AUDIOBOOK = 1
    VIDEO = 2


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, documents: Documents, span: Span | None = None) -> None:
        """Saves the whole document, or only a `span`, in the editor's positions."""
        super().__init__(parent, tr("Save as audio"), 38)
        self._span = span and Span(*map(documents.text.current.snapshot().offset, span))
        self._documents = documents
        self._entry = documents.entry
        self._settings = settings = documents.services.preferences.values
        self._outline = documents.text.current.outline
        self._was_saved_last = bool(self._entry.id) and settings.export_document == self._entry.id
        self.book = BookDetails(documents)
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName(tr("Kind of file"))
        for name in (tr("Audio"), tr("Audiobook"), tr("Video")):
            self.tabs.addTab(name)
        self.tabs.setCurrentIndex(self._first_kind())
        set_shown(self.tabs, not span)
        self._form = self._fields()
        self._explanation = label(role="muted")
        self.confirm = button(tr("Save"), self._export, primary=True)
        notices = NoticeBar(documents.services.notices, only_new=True)
        self.lay_out(self.tabs, self._form, self._explanation, notices, self.buttons(self.confirm))

        self.tabs.currentChanged.connect(self._offer_formats)
        self.by_chapter.toggled.connect(self._offer_formats)
        self.video.textChanged.connect(self._offer_formats)
        self.book.title.textEdited.connect(self._follow_title)
        for box in (self.speed, self.subtitles):
            box.currentIndexChanged.connect(self._show_what_applies)
        self._offer_formats()
        self.name.setFocus()
        self.name.selectAll()

    @property
    def kind(self) -> Kind:
        return Kind(self.tabs.currentIndex())

    def _fields(self) -> QFormLayout:
        documents, settings = self._documents, self._settings
        self.name = line_edit(tr("File name"), self._suggested_name())
        self.format = choice(tr("Format"))
        self.format.setMinimumContentsLength(5)
        self.folder = line_edit(tr("Folder"), settings.export_folder or str(files.documents_folder()))
        browse = button(tr("Choose…"), lambda: files.choose_folder(self, tr("Choose a folder"), self._set_folder))
        self.by_chapter = QCheckBox(tr("A file for each of the {count} chapters", count=len(self._outline.chapters)))
        self.by_chapter.setChecked(settings.export_by_chapter and self._is_book)

        self.video = line_edit(tr("Video"), self._suggested_video(), tr("The video that gives the picture"))
        find_video = button(tr("Choose…"), lambda: files.choose_video(self, self._set_video))
        find_video.setAccessibleDescription(tr("Video"))
        self._video_row = row(self.video, find_video, grow=self.video)
        fates = [(False, tr("Replace it with the speech")), (True, tr("Keep it, lowered under the speech"))]
        self.original = choice(tr("Its own sound"), fates, settings.export_lowers_original)

        speeds = {settings.speed: tr("{speed}, as you are listening", speed=times_text(settings.speed))}
        speeds[1.0] = tr("{speed}, normal", speed=times_text(1))
        self.speed = choice(tr("Speed"), speeds.items(), 1.0 if settings.export_at_normal_speed else settings.speed)
        self._speed_warning = label(role="problem", wraps=False)
        self.loudness = choice(tr("Loudness"), _loudness_choices(), float(settings.export_loudness_lufs))

        kinds = [("", tr("None")), ("srt", "SRT"), ("vtt", "WebVTT")]
        self.subtitles = choice(tr("Subtitles"), kinds, settings.export_subtitles)
        before, _, after = tr("Up to {count} columns", count="|").partition("|")
        self.caption_width = QSpinBox(prefix=before, suffix=after)
        self.caption_width.setAccessibleName(tr("Width of a subtitle"))
        self.caption_width.setToolTip(tr("A Chinese character takes two columns."))
        self.caption_width.setRange(*CAPTION_COLUMN_LIMITS)
        self.caption_width.setValue(settings.export_caption_columns or DEFAULT_CAPTION_COLUMNS)
        self.word_times = QCheckBox(tr("Word timings as JSON, for captions and lip sync"))
        self.word_times.setChecked(settings.export_word_times)

        start, end = self._span or (0, documents.text.current.length)
        listening = documents.services.speech_options(documents.voices.selected, None)
        quicker_options = documents.services.studio.speech.quicker_options(listening)
        self._quicker_options = quicker_options if end - start >= LONG_TEXT_CHARACTERS else {}
        self.quicker = QCheckBox(tr("Save several times sooner, with less natural sound"))
        self.quicker.setChecked(settings.export_quicker)
        set_shown(self.quicker, bool(self._quicker_options))
        fields = form(
            (tr("Video"), self._video_row),
            (tr("Its own sound"), self.original),
            (tr("Title"), self.book.names),
            (tr("Cover"), self.book.cover),
            (tr("File name"), row(self.name, self.format, grow=self.name)),
            (tr("Folder"), row(self.folder, browse, grow=self.folder)),
            (tr("Speed"), row(self.speed, self._speed_warning, spacing=12, grow=self.speed)),
            (tr("Loudness"), self.loudness),
            (tr("Subtitles"), row(self.subtitles, self.caption_width, grow=self.subtitles)),
            ("", column(self.by_chapter, self.word_times, self.quicker, spacing=2)),
        )
        fields.setVerticalSpacing(8)
        # A row of widgets has no height yet, and its caption would sit too high.
        for index in range(fields.rowCount()):
            if (item := fields.itemAt(index, QFormLayout.ItemRole.LabelRole)) and (caption := item.widget()):
                caption.setMinimumHeight(self.loudness.sizeHint().height())
        return fields

    @property
    def _is_book(self) -> bool:
        return len(self._outline.chapters) > 1

    @property
    def _is_by_chapter(self) -> bool:
        return self.kind is Kind.AUDIOBOOK and self.by_chapter.isChecked()

    def _first_kind(self) -> Kind:
        settings = self._settings
        if self._span:
            return Kind.AUDIO
        if settings.export_video and (self._outline.cues or self._was_saved_last):
            return Kind.VIDEO
        return Kind.AUDIOBOOK if settings.export_audiobook and self._is_book else Kind.AUDIO

    def _suggested_name(self) -> str:
        if self._span:
            words = self._documents.text.snapshot().text[slice(*self._span)][:_NAMING_CHARACTERS]
            return files.safe_stem(shown_text(words) or tr("Speech"))
        if self._was_saved_last and self._settings.export_name:
            return self._settings.export_name
        if not (title := self._entry.title):
            return tr("Speech")
        # New subtitles must not take the name of those that are being dubbed.
        return files.safe_stem(tr("{name} dubbed", name=title) if self._outline.cues else title)

    def _suggested_video(self) -> str:
        if self._was_saved_last and self._settings.export_video_file:
            return self._settings.export_video_file
        return str(files.video_beside(Path(self._entry.source)) or "") if self._entry.source else ""

    def _offer_formats(self) -> None:
        if self.kind is Kind.VIDEO:
            own = Path(self.video.text().strip()).suffix.lower().removeprefix(".")
            set_options(self.format, [(name, name.upper().replace("WEB", "Web")) for name in VIDEO_FORMATS], own)
        else:
            is_one_book = self.kind is Kind.AUDIOBOOK and not self._is_by_chapter
            names = [name for name in FILE_FORMATS if (name == AUDIOBOOK) == is_one_book]
            usual = self._settings.export_format or ("mp3" if self._is_by_chapter else "")
            set_options(self.format, [(name, FORMATS[name].title) for name in names], usual)
        self.format.setEnabled(self.format.count() > 1)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        self._form.setRowVisible(self.book.names, self.kind is Kind.AUDIOBOOK)
        self._form.setRowVisible(self.book.cover, self.kind is Kind.AUDIOBOOK)
        self._form.setRowVisible(self._video_row, self.kind is Kind.VIDEO)
        self._form.setRowVisible(self.original, self.kind is Kind.VIDEO)
        self.by_chapter.setVisible(self.kind is Kind.AUDIOBOOK and self._is_book)
        self.caption_width.setVisible(bool(self.subtitles.currentData()))
        speed = self.speed.currentData()
        self._speed_warning.setText(
            tr("The file will be sped up.") if speed > 1 else tr("The file will be slowed down.")
        )
        self._speed_warning.setVisible(speed != 1)
        lines = [tr("The file is tagged as synthetic speech.")]
        if self._outline.cues and not self._span:
            lines.append(tr("Each cue starts at its time, and is sped up within reason to fit."))
        elif self.kind is Kind.AUDIOBOOK and self._is_book:
            lines.append(tr("If a book is interrupted, save it again under the same name to go on."))
        if self.kind is Kind.VIDEO:
            lines.append(tr("The picture is copied unchanged."))
        self._explanation.setText("\n".join(lines))

    def _follow_title(self, title: str) -> None:
        if not (self.name.isModified() or self._was_saved_last):
            self.name.setText(files.safe_stem(title))

    def _set_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))

    def _set_video(self, path: Path) -> None:
        self.video.setText(str(path))

    def _export(self) -> None:
        documents = self._documents
        quicker = self._quicker_options if self.quicker.isChecked() else None
        with documents.services.notices.reporting():
            path = self._path()
            # Saving gives a new text the id under which its speech and its choices are kept.
            is_saved, voice = documents.save(), documents.voices.selected
            request = ExportRequest(
                path,
                documents.services.speech_options(voice, documents.entry.id, self.speed.currentData(), quicker),
                subtitles=self.subtitles.currentData() or None,
                word_times=self.word_times.isChecked(),
                by_chapter=self._is_by_chapter,
                source=Path(self._entry.source) if self._entry.source else None,
                span=self._span,
                finish=Finish(
                    NO_TAGS if self._span or self.kind is Kind.VIDEO else self.book.tags,
                    self.loudness.currentData() or None,
                    self.caption_width.value(),
                    self._checked_video(path) if self.kind is Kind.VIDEO else None,
                    self.kind is Kind.VIDEO and self.original.currentData(),
                ),
            )
            if is_saved and self.kind is Kind.AUDIOBOOK:
                self.book.keep()
            self._remember(request)
            documents.exports.start(documents.text.current.as_document(), request)
            self.accept()

    def _remember(self, request: ExportRequest) -> None:
        """Stores the choices. One that was not on offer stays as it was."""
        choices = {
            "export_folder": self.folder.text(),
            "export_loudness_lufs": self.loudness.currentData(),
            "export_subtitles": self.subtitles.currentData(),
            "export_caption_columns": self.caption_width.value(),
            "export_word_times": request.word_times,
            "export_quicker": self.quicker.isChecked(),
            "export_lowers_original": self.original.currentData(),
        }
        if self.kind is Kind.AUDIO or request.by_chapter:
            choices["export_format"] = self.format.currentData()
        if self.speed.count() > 1:
            choices["export_at_normal_speed"] = request.speech.speed == 1
        if not self._span:
            choices["export_document"] = self._documents.entry.id
            choices["export_name"] = request.path.stem
            choices["export_video_file"] = self.video.text()
            if self._outline.cues or self._was_saved_last or self.kind is Kind.VIDEO:
                choices["export_video"] = self.kind is Kind.VIDEO
            if self._is_book:
                choices["export_audiobook"] = self.kind is Kind.AUDIOBOOK
                choices["export_by_chapter"] = self.by_chapter.isChecked()
        self._documents.services.preferences.change(**choices)

    def _checked_video(self, target: Path) -> Path:
        from hwamei.export.video import check_video

        if not self.video.text().strip():
            raise InputError("Choose the video that gives the picture.")
        check_video(video := files.typed_path(self.video.text()), target)
        return video

    def _path(self) -> Path:
        folder, stem = files.typed_path(self.folder.text()), self.name.text().strip()
        suffix = Path(stem).suffix.lower().removeprefix(".")
        if suffix in (VIDEO_FORMATS if self.kind is Kind.VIDEO else FILE_FORMATS):
            self.format.setCurrentIndex(max(self.format.findData(suffix), 0))
            stem = stem[: -len(suffix) - 1]
        else:
            suffix = self.format.currentData()
        if not files.is_legal_stem(stem):
            raise InputError("“{name}” cannot be a file name. Choose a name without slashes or other signs.", name=stem)
        if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 (Path.is_dir can raise)
            raise InputError("There is no folder {path}. Choose another.", path=folder)
        return folder / f"{stem}.{suffix}"


def _loudness_choices() -> list[tuple[float, str]]:
    uses = {-14.0: tr("Online video"), -16.0: tr("Podcast"), -19.0: tr("Audiobook"), -23.0: tr("Broadcast")}
    return [(0.0, tr("As you hear it")), *((lufs, f"{use} · −{-lufs:.0f} LUFS") for lufs, use in uses.items())]
