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
        to_small = action_button(small_window, tr("Small window"), "window")
        to_small.setProperty("role", "tool")
        self.lay_out(self.view, self.view, [self.view.output, to_small])
        self.menus = [(tr("&Speech"), [[stop]])]
