"""The main screen: documents and voices at the side, then the text with the transport below it, or else Talk."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from hwamei.ui.commands import Commands, fill_menu
from hwamei.ui.logic.session import Session
from hwamei.ui.navigator import Navigator
from hwamei.ui.panels.document_list import DocumentPanel
from hwamei.ui.panels.editor import Editor
from hwamei.ui.panels.header import DocumentLine, Header
from hwamei.ui.panels.setup import SetupCard
from hwamei.ui.panels.transport import Transport
from hwamei.ui.panels.voice_list import VoicePanel
from hwamei.ui.talk.view import TalkView
from hwamei.ui.widgets.basics import column, framed, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList

_SIDE_WIDTH_EM = 17


class Workspace(QWidget):
    def __init__(self, session: Session, navigator: Navigator, is_talking: bool) -> None:
        super().__init__()
        self.editor = Editor(session, navigator)
        self.commands = commands = Commands(session, navigator, self.editor, self, is_talking)
        self.editor.menu_groups = [
            [commands.from_cursor, commands.selection],
            [commands.cut, commands.copy, commands.paste, commands.select_all],
        ]
        voice_menu = QMenu(self)
        fill_menu(voice_menu, commands.voice_groups())
        self.voices = VoicePanel(session, commands, voice_menu)
        document_menu = QMenu(self)
        fill_menu(document_menu, commands.document_groups())
        self.documents = DocumentPanel(session, commands, document_menu)
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=12)
        side.setFixedWidth(max(232, _SIDE_WIDTH_EM * self.fontInfo().pixelSize()))
        side.addWidget(self.documents)
        side.addWidget(self.voices)
        side.setSizes([380, 620])
        self.setup = SetupCard(session, partial(navigator.edit_settings, models_first=True))
        self.document_line = DocumentLine(session)
        self.transport = Transport(session, commands)
        self.talk = TalkView(session) if is_talking else None
        self.centre = self.talk or self.editor
        above: list[QWidget] = [Header(session, commands, voice_menu, is_talking), self.setup]
        below: list[QWidget] = [NoticeBar(session.notices), ActivityList(session.activities)]
        if is_talking:
            shelf = framed(column(self.documents, self.document_line, self.editor, self.transport))
            shelf.setParent(self)
            shelf.hide()
        else:
            above.append(self.document_line)
            below.append(self.transport)
        main = column(*above, self.centre, *below, spacing=10, grow=self.centre)
        layout = row(side, main, spacing=16, grow=main)
        layout.setContentsMargins(14, 6, 14, 14)
        self.setLayout(layout)
