"""Asks where and how to export the open document: as audio, as an audiobook or as a video."""

import enum
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QTabBar, QWidget

from hwamei.audio.files.formats import AUDIOBOOK, FILE_FORMATS, FORMATS, VIDEO_FORMATS
from hwamei.documents.entry import ExportChoices
from hwamei.documents.positions import Span
from hwamei.errors import InputError
from hwamei.text.markdown import shown_text
from hwamei.ui.library.book_details import BookDetails
from hwamei.ui.library.caption_fields import CaptionFields
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.library.controllers.export_choices import (
    has_citations,
    own_choices,
    start_export,
    usual_choices,
)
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
        """Exports the whole document, or only a `span`, in the editor's positions."""
        super().__init__(parent, tr("Export"), 38)
        self._span = span and Span(*map(documents.text.current.snapshot().offset, span))
        self._documents = documents
        self._entry = documents.entry
        self._outline = documents.text.current.outline
        self._recording = None if span else documents.text.current.recording
        self._own = None if span else own_choices(documents)
        self._choices = self._own or usual_choices(documents)
        self.book = BookDetails(documents)
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName(tr("Kind of file"))
        for name in (tr("Audio"), tr("Audiobook"), tr("Video")):
            self.tabs.addTab(name)
        self.tabs.setCurrentIndex(self._first_kind())
        self.tabs.setTabVisible(Kind.AUDIOBOOK, not self._recording)
        set_shown(self.tabs, self._recording.has_picture if self._recording else not span)
        self._form = self._fields()
        self._explanation = label(role="muted")
        self.confirm = button(tr("Export"), self._export, primary=True)
        notices = NoticeBar(documents.services.notices, only_new=True)
        self.lay_out(self.tabs, self._form, self._explanation, notices, self.buttons(self.confirm))

        self.tabs.currentChanged.connect(self._offer_formats)
        self.by_chapter.toggled.connect(self._offer_formats)
        self.video.textChanged.connect(self._offer_formats)
        self.book.title.textEdited.connect(self._follow_title)
        for box in (self.speed, self.captions.format):
            box.currentIndexChanged.connect(self._show_what_applies)
        self._offer_formats()
        self.name.setFocus()
        self.name.selectAll()
        search = partial(has_citations, documents.text.snapshot().text, self._span)
        # A faulty tag is reported by the export.
        searching = documents.services.tasks.start(search, self.citations.setVisible, on_failure=lambda _: None)
        self.destroyed.connect(lambda: searching.cancel())

    @property
    def kind(self) -> Kind:
        return Kind(self.tabs.currentIndex())

    def _fields(self) -> QFormLayout:
        documents, choices = self._documents, self._choices
        self.name = line_edit(tr("File name"), self._suggested_name())
        self.format = choice(tr("Format"))
        self.format.setMinimumContentsLength(5)
        self.folder = line_edit(tr("Folder"), choices.folder or str(files.documents_folder()))
        browse = button(tr("Choose…"), lambda: files.choose_folder(self, tr("Choose a folder"), self._set_folder))
        chosen_count = sum(not chapter.is_skipped for chapter in self._outline.chapters.items)
        self.by_chapter = QCheckBox(tr("A file for each of the {count} chapters", count=chosen_count))
        self.by_chapter.setChecked(choices.by_chapter and self._is_book)

        self.video = line_edit(tr("Video"), str(video_of(documents) or ""), tr("The video that gives the picture"))
        find_video = button(tr("Choose…"), lambda: files.choose_video(self, self._set_video))
        find_video.setAccessibleDescription(tr("Video"))
        self._video_row = row(self.video, find_video, grow=self.video)
        fates = [(False, tr("Replace it with the speech")), (True, tr("Keep it, lowered under the speech"))]
        self.original = choice(tr("Its own sound"), fates, choices.lowers_original)

        listened = documents.services.preferences.values.speed
        speeds = {listened: tr("{speed}, as you are listening", speed=times_text(listened))}
        speeds[1.0] = tr("{speed}, normal", speed=times_text(1))
        self.speed = choice(tr("Speed"), speeds.items(), 1.0 if choices.at_normal_speed else listened)
        self._speed_warning = label(role="problem", wraps=False)
        self._speed_row = row(self.speed, self._speed_warning, spacing=12, grow=self.speed)
        self.loudness = choice(tr("Loudness"), _loudness_choices(), float(choices.loudness_lufs))

        self.captions = CaptionFields(choices, documents.text.snapshot().text)
        self.word_times = QCheckBox(tr("Word timings as JSON, for captions and lip sync"))
        self.word_times.setChecked(choices.word_times)

        self.citations = QCheckBox(tr("Read citations and references"))
        self.citations.setChecked(choices.citations)
        self.citations.hide()
        boxes = self.captions.drops_punctuation, self.word_times, self.by_chapter, self.citations
        fields = form(
            (tr("Video"), self._video_row),
            (tr("Its own sound"), self.original),
            (tr("Title"), self.book.names),
            (tr("Cover"), self.book.cover),
            (tr("File name"), row(self.name, self.format, grow=self.name)),
            (tr("Folder"), row(self.folder, browse, grow=self.folder)),
            (tr("Speed"), self._speed_row),
            (tr("Loudness"), self.loudness),
            (tr("Subtitles"), self.captions.row),
            ("", column(*boxes, spacing=2)),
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
        return Kind.AUDIO if self._span else Kind.__members__.get(self._choices.kind.upper(), Kind.AUDIO)

    def _suggested_name(self) -> str:
        if self._choices.name:
            return self._choices.name
        if self._span or not (title := self._entry.title):
            start, end = self._span or (0, _NAMING_CHARACTERS)
            lines = self._documents.text.snapshot().text[start : min(end, start + _NAMING_CHARACTERS)].splitlines()
            return files.safe_stem(next(filter(None, map(shown_text, lines)), tr("Speech")))
        if self._recording and self._recording.keeps_sound:
            return files.safe_stem(tr("{name} mended", name=title))
        # New subtitles must not take the name of those that are being dubbed.
        return files.safe_stem(tr("{name} dubbed", name=title) if self._outline.cues else title)

    def _offer_formats(self) -> None:
        if self.kind is Kind.VIDEO:
            own = Path(self.video.text().strip()).suffix.lower().removeprefix(".")
            if self._choices.kind == "video" and self.video.text() == self._choices.video:
                own = self._choices.format if self._choices.format in VIDEO_FORMATS else own
            set_options(self.format, [(name, name.upper().replace("WEB", "Web")) for name in VIDEO_FORMATS], own)
        else:
            is_one_book = self.kind is Kind.AUDIOBOOK and not self._is_by_chapter
            names = [name for name in FILE_FORMATS if (name == AUDIOBOOK) == is_one_book]
            usual = self._choices.format if self._choices.format in names else ("mp3" if self._is_by_chapter else "")
            set_options(self.format, [(name, FORMATS[name].title) for name in names], usual)
        self.format.setEnabled(self.format.count() > 1)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        self._form.setRowVisible(self.book.names, self.kind is Kind.AUDIOBOOK)
        self._form.setRowVisible(self.book.cover, self.kind is Kind.AUDIOBOOK)
        self._form.setRowVisible(self._video_row, self.kind is Kind.VIDEO and not self._recording)
        is_mended = self._recording is not None and self._recording.keeps_sound
        self._form.setRowVisible(self.original, self.kind is Kind.VIDEO and not is_mended)
        self.by_chapter.setVisible(self.kind is Kind.AUDIOBOOK and self._is_book)
        self._form.setRowVisible(self._speed_row, self.speed.count() > 1 and not self._recording)
        self.captions.show_what_applies()
        speed = self.speed.currentData()
        self._speed_warning.setText(
            tr("The file will be sped up.") if speed > 1 else tr("The file will be slowed down.")
        )
        self._speed_warning.setVisible(speed != 1)
        lines = [tr("The file is tagged as synthetic speech.")]
        if is_mended:
            lines.append(tr("Only what you have changed is said anew. The recording itself is left as it is."))
        elif self._outline.cues and not self._span:
            lines.append(tr("Each cue starts at its time, and is sped up within reason to fit."))
        elif self.kind is Kind.AUDIOBOOK and self._is_book:
            lines.append(tr("If a book is interrupted, export it again under the same name to go on."))
        if self.kind is Kind.VIDEO:
            lines.append(tr("The picture is copied unchanged."))
        self._explanation.setText("\n".join(lines))

    def _follow_title(self, title: str) -> None:
        if not (self.name.isModified() or self._own):
            self.name.setText(files.safe_stem(title))

    def _set_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))

    def _set_video(self, path: Path) -> None:
        self.video.setText(str(path))

    def _export(self) -> None:
        with self._documents.services.notices.reporting():
            start_export(self._documents, self._chosen(), self.book.tags, self._span)
            if self.kind is Kind.AUDIOBOOK:
                self.book.keep()
            self.accept()

    def _chosen(self) -> ExportChoices:
        """Returns what the fields say. A choice that was not on offer stays as it was."""
        (name, suffix), video = self._name_and_format(), self.video.text().strip()
        return ExportChoices(
            kind=self.kind.name.lower(),
            folder=str(files.typed_path(self.folder.text())),
            name=name,
            format=suffix,
            by_chapter=self.by_chapter.isChecked(),
            video=video and str(files.typed_path(video)),
            lowers_original=self.original.currentData(),
            at_normal_speed=self.speed.currentData() == 1 if self.speed.count() > 1 else self._choices.at_normal_speed,
            loudness_lufs=self.loudness.currentData(),
            subtitles=self.captions.format.currentData(),
            caption_columns=self.captions.columns,
            drops_punctuation=self.captions.drops_punctuation.isChecked(),
            word_times=self.word_times.isChecked(),
            citations=self.citations.isChecked(),
        )

    def _name_and_format(self) -> tuple[str, str]:
        stem = self.name.text().strip()
        suffix = Path(stem).suffix.lower().removeprefix(".")
        if suffix in (VIDEO_FORMATS if self.kind is Kind.VIDEO else FILE_FORMATS):
            self.format.setCurrentIndex(max(self.format.findData(suffix), 0))
            stem = stem[: -len(suffix) - 1]
        else:
            suffix = self.format.currentData()
        if not files.is_legal_stem(stem):
            raise InputError("“{name}” cannot be a file name. Choose a name without slashes or other signs.", name=stem)
        return stem, suffix


def video_of(documents: Documents) -> Path | None:
    """Returns the video that was chosen for the open document, or else the one that is named as its file is."""
    entry = documents.entry
    if recording := documents.text.current.recording:
        return recording.path if recording.has_picture else None
    if (choices := own_choices(documents) or documents.exports.choices_of(entry)) and choices.video:
        return Path(choices.video)
    return files.video_beside(Path(entry.source)) if entry.source else None


def _loudness_choices() -> list[tuple[float, str]]:
    uses = {-14.0: tr("Online video"), -16.0: tr("Podcast"), -19.0: tr("Audiobook"), -23.0: tr("Broadcast")}
    return [(0.0, tr("As you hear it")), *((lufs, f"{use} · −{-lufs:.0f} LUFS") for lufs, use in uses.items())]
