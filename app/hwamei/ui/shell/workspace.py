"""The main screen: the rail, the documents beside Write and Read, and the page of the current place."""

import shiboken6
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMainWindow, QWidget

from hwamei.ui.core.places import Place
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.document_list import DocumentPanel
from hwamei.ui.read.place import ReadPlace
from hwamei.ui.shell.commands import Commands
from hwamei.ui.shell.rail import Rail
from hwamei.ui.shell.session import Session
from hwamei.ui.shell.sidebar import Sidebar
from hwamei.ui.talk.place import TalkPlace
from hwamei.ui.translation import tr
from hwamei.ui.voices.place import VoicesPlace
from hwamei.ui.voices.setup import SetupCard
from hwamei.ui.widgets.controls import tool_button
from hwamei.ui.widgets.layouts import column, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.page import Page
from hwamei.ui.widgets.progress import ActivityList
from hwamei.ui.write.page_aids import PageAids
from hwamei.ui.write.place import WritePlace


class Workspace(QWidget):
    """Holds one page at a time, since a text is laid out for one view only."""

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__()
        self._window = window
        self._session = session
        self.commands = commands = Commands(self, window, session)
        self.rail = Rail(session.services.places, session.services.notices, commands)
        self._stage = _Stage()
        self.documents = DocumentPanel(session.documents, commands.library)
        self.sidebar = Sidebar(self._stage, session.services.preferences, self.documents)
        self.sidebar.drawn_over.connect(self.documents.list.setFocus)
        self.sidebar.focus_released.connect(self.focus_page)
        commands.sidebar.triggered.connect(self.sidebar.toggle)
        commands.library.find_document.triggered.connect(self.sidebar.reveal)
        for chosen in (self.documents.list.clicked, self.documents.list.activated, commands.library.new.triggered):
            chosen.connect(self.sidebar.withdraw)
        self.setLayout(row(self.rail, self._stage, spacing=0, grow=self._stage))
        self._add_page()
        # The request may come from a control of the page, which must outlive its own signal.
        session.services.places.changed.connect(make_timer(self, 0, self.show_place).start)

    def show_place(self) -> None:
        """Replaces the page, if it is not the current place's."""
        if self.place is self._session.services.places.current:
            return
        focused = self._window.focusWidget()
        keeps_focus = focused is self.documents.list and self._session.services.places.current.shows_documents
        shiboken6.delete(self.page)
        self._add_page()
        self.page.show()
        (self.documents.list if keeps_focus else self.page.main_control).setFocus()

    def focus_page(self) -> None:
        self.page.main_control.setFocus()

    def _add_page(self) -> None:
        session, commands = self._session, self.commands
        self.place = session.services.places.current
        self.page = page = self._make_page()
        if isinstance(page, VoicesPlace):
            self.setup = page.setup
        else:
            self.setup = SetupCard(session.voice_controllers.models, commands.edit_models)
            page.above_body.addWidget(self.setup)
        page.below_body.addWidget(NoticeBar(session.services.notices))
        page.below_body.addWidget(ActivityList(session.services.activities))
        if isinstance(page, WritePlace | ReadPlace):
            page.head.insertWidget(0, tool_button(tr("Show or hide the documents"), "sidebar", commands.sidebar))
            self.documents.list.installEventFilter(page.space_key)
        if isinstance(page, WritePlace):
            page.editor.file_pasted.connect(commands.file_offered)
        self._stage.pages.addWidget(page)
        self.sidebar.set_offered(self.place.shows_documents)
        commands.fill_menu_bar(self._window.menuBar(), page)

    def _make_page(self) -> Page:
        session, window, commands = self._session, self._window, self.commands
        match self.place:
            case Place.VOICES:
                return VoicesPlace(session.voice_controllers, commands.voices, commands.stop, commands.edit_models)
            case Place.WRITE:
                return WritePlace(window, session.write_controllers, commands.library, commands.stop)
            case Place.READ:
                page = ReadPlace(window, session.documents, session.read_aloud, commands.library, commands.stop)
                PageAids(page, window, session.write_controllers)
                return page
            case Place.TALK:
                return TalkPlace(session.talker, commands.talk_window, commands.stop)


class _Stage(QWidget):
    """Holds the page and the sidebar, which gives way to it."""

    def __init__(self) -> None:
        super().__init__()
        self.pages = column()
        self.setLayout(self.pages)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() - QSize(self.pages.contentsMargins().left(), 0)
