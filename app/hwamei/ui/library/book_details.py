"""Edits the title, author and cover that an audiobook is saved with. They stay with the document."""

from pathlib import Path

from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from hwamei.audio.files.cover import PICTURE_SUFFIXES, Cover, cover_of, read_cover
from hwamei.audio.files.encode import Tags
from hwamei.documents.library import MAX_TITLE_CHARACTERS
from hwamei.errors import InputError
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.translation import tr
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.layouts import SPACER, row, set_shown

_THUMBNAIL_SIDE = 56


class CoverChooser(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self._notices = documents.services.notices
        self.cover: Cover | None = None
        self.is_changed = False
        self.picture = label(role="muted", wraps=False)
        self.picture.setAccessibleName(tr("Cover"))
        self.choose = button(tr("Choose a picture…"), self._choose)
        self.remove = button(tr("Remove"), self._remove)
        self.setLayout(row(self.picture, self.choose, self.remove, SPACER))
        stored = documents.services.studio.documents.cover(documents.entry.id)
        try:
            self._show(cover_of(stored) if stored else None)
        except InputError:
            self._show(None)
            self.picture.setText(tr("The book's own cannot be read."))
            self.picture.show()

    def _choose(self) -> None:
        files.choose_to_open(
            self, tr("Choose a cover"), files.name_filter(tr("Pictures"), PICTURE_SUFFIXES), self._load
        )

    def _load(self, path: Path) -> None:
        with self._notices.reporting():
            self._show(read_cover(path))
            self.is_changed = True

    def _remove(self) -> None:
        self.choose.setFocus()
        self._show(None)
        self.is_changed = True

    def _show(self, cover: Cover | None) -> None:
        self.cover = cover
        for widget in (self.picture, self.remove):
            set_shown(widget, cover is not None)
        if cover:
            pixels = cover.thumbnail(round(_THUMBNAIL_SIDE * self.devicePixelRatioF()))
            height, width, _ = pixels.shape
            picture = QPixmap.fromImage(
                QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
            )
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self.picture.setPixmap(picture)


class BookDetails:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._entry = entry = documents.entry
        self.title = line_edit(tr("Title"), entry.title)
        self.author = line_edit(tr("Author"), entry.author)
        for field in (self.title, self.author):
            field.setMaxLength(MAX_TITLE_CHARACTERS)
            field.setCursorPosition(0)
        self.names = row(self.title, label(tr("Author"), wraps=False), self.author, spacing=12)
        self.names.setStretch(0, 3)
        self.names.setStretch(2, 2)
        self.cover = CoverChooser(documents)

    @property
    def tags(self) -> Tags:
        return Tags(self.title.text().strip(), self.author.text().strip(), cover=self.cover.cover)

    def keep(self) -> None:
        """Stores the details, so that an interrupted book goes on with the same ones."""
        documents, library, tags = self._documents, self._documents.services.studio.documents, self.tags
        if not (document_id := documents.entry.id):
            return
        if tags.author != self._entry.author:
            library.update(document_id, author=tags.author)
        if self.cover.is_changed:
            library.set_cover(document_id, tags.cover.content if tags.cover else b"")
        if tags.title and tags.title != self._entry.title:
            documents.rename(tags.title)
