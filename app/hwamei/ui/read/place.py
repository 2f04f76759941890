"""Read: the place for books and papers."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui import theme
from hwamei.ui.library.commands import LibraryCommands
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.library.page import DocumentPage
from hwamei.ui.read.commands import ReadCommands
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.read.document_line import DocumentLine
from hwamei.ui.read.page_commands import PageCommands
from hwamei.ui.read.page_view import PageView
from hwamei.ui.read.player_bar import PlayerBar
from hwamei.ui.read.space_key import SpaceKey
from hwamei.ui.read.speech_controls import menu_button
from hwamei.ui.translation import tr
from hwamei.ui.widgets.command_set import fill_menu
from hwamei.ui.widgets.controls import action_button, heading, label
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown


class ReadPlace(DocumentPage):
    def __init__(
        self, window: QWidget, documents: Documents, read_aloud: ReadAloud, library: LibraryCommands, stop: QAction
    ) -> None:
        super().__init__(documents, tr("Read"))
        self._text = documents.text
        self.view = view = PageView(read_aloud)
        self.commands = read = ReadCommands(self, window, read_aloud, view)
        self.page_commands = own = PageCommands(self, window, read_aloud, view)
        view.menu_groups = [[read.from_cursor, read.selection], [own.split]]
        self.document_line = DocumentLine(documents, read_aloud)
        self.transport = PlayerBar(read_aloud, read, own)
        self.invitation = _Invitation(library.open)
        self.bookmarks = menu_button(tr("Bookmarks"), "bookmark", own.bookmarks)
        self._more = more = fill_menu(
            QMenu(self), [[library.export, library.open_in_write], [read.from_start, read.chapters]]
        )
        tools = [
            self.bookmarks,
            menu_button(tr("Type size and spacing"), "large", fill_menu(QMenu(self), [own.of_type])),
            menu_button(tr("More"), "more", more),
        ]
        self._of_text = [view, self.transport, self.voice, *tools]
        self._body = body = column(self.document_line, view, self.invitation, grow=view)
        body.setStretchFactor(self.invitation, 1)
        self.lay_out(body, view, [self.voice, *tools], self.transport)
        self.space_key = SpaceKey(read_aloud, read.speak, view, self)
        self.view_commands = own.of_type
        marking = [own.bookmark, own.bookmarks.menuAction(), own.split]
        self.menus = [
            (tr("&Speech"), [read.speaking, [stop, read.sleep.menuAction()], own.of_hearing]),
            (tr("&Go"), [*read.moving, marking]),
        ]
        documents.text.replaced.connect(self._show_text_or_invitation)
        own.bookmark.changed.connect(self._show_bookmark)
        self._show_text_or_invitation()
        self._show_bookmark()

    def add_aids(self, find_bar: QWidget, finding: Sequence[QAction], correct_reading: QAction) -> None:
        self._body.insertWidget(0, find_bar)
        self.menus.insert(0, (tr("&Edit"), [finding, [correct_reading]]))
        self.view.menu_groups.insert(1, [correct_reading])
        self._more.addAction(finding[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        """Makes the whole place one sheet of paper."""
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours().surface))

    def _show_text_or_invitation(self) -> None:
        has_text, had_focus = self._text.current.length > 0, self.main_control.hasFocus()
        for widget in self._of_text:
            set_shown(widget, has_text)
        set_shown(self.invitation, not has_text)
        self.main_control = self.view if has_text else self.invitation.open
        if had_focus:
            self.main_control.setFocus()

    def _show_bookmark(self) -> None:
        is_marked = self.page_commands.is_bookmarked
        self.bookmarks.setIcon(
            theme.icon("bookmarked", theme.colours().accent) if is_marked else theme.icon("bookmark")
        )


class _Invitation(QWidget):
    """Stands in for the page while there is nothing to read."""

    def __init__(self, open_file: QAction) -> None:
        super().__init__()
        picture = label()
        picture.setPixmap(theme.icon("book", theme.colours().accent).pixmap(64))
        words = (
            heading(tr("Listen to a book or a paper"), 1.5),
            label(tr("Drop an EPUB, PDF, Word or text file here."), "muted"),
        )
        self.open = action_button(open_file, tr("Open…"), "open", primary=True)
        for part in (picture, *words):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(SPACER, picture, *words, row(SPACER, self.open, SPACER), SPACER, spacing=14))
