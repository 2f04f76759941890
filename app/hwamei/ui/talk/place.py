"""Talk: the place for speaking by typing."""

from PySide6.QtGui import QAction

from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.talk.view import TalkView
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import action_button
from hwamei.ui.widgets.page import Page


class TalkPlace(Page):
    def __init__(self, talker: Talker, small_window: QAction, stop: QAction) -> None:
        super().__init__(tr("Talk"))
        self.view = TalkView(talker)
        self.lay_out(self.view, self.view, [action_button(small_window, tr("Small window"), "window")])
        self.menus = [(tr("&Speech"), [[stop]])]
