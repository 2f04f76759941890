"""Above the text: the selected voice, and the opened document with its chapters."""

from bisect import bisect_right
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hwamei.ui.commands import Commands
from hwamei.ui.logic.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.basics import (
    STRETCH,
    ShortLabel,
    action_button,
    choice,
    enlarge,
    label,
    row,
    set_options,
    set_shown,
    tool_button,
)


class Header(QWidget):
    def __init__(self, session: Session, commands: Commands, voice_menu: QMenu) -> None:
        super().__init__()
        self._voices = session.voices
        self._name = ShortLabel()
        enlarge(self._name, 1.35, QFont.Weight.DemiBold)
        more = tool_button(tr("More for this voice"), "more", lambda: None)
        more.setMenu(voice_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = row(
            self._name,
            tool_button(tr("Preview the voice"), "volume", commands.preview),
            tool_button(tr("Adjust the voice…"), "sliders", commands.adjust),
            more,
            STRETCH,
            action_button(commands.open, tr("Open…"), "open"),
            action_button(commands.export, tr("Save as audio…"), "export"),
            tool_button(tr("Settings…"), "settings", commands.settings),
            spacing=6,
        )
        self.setLayout(layout)
        session.voices.selection_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._name.setText(f"{self._voices.selected.name} " if self._voices.selected else "")


class DocumentLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._titles: list[str] = []
        self._name = ShortLabel("muted")
        self._cues = label(role="muted", wraps=False)
        self.chapters = choice(tr("Chapter"))
        self.chapters.setMinimumContentsLength(24)
        self.chapters.activated.connect(self._go_to_chapter)
        self.setLayout(row(self._name, self._cues, self.chapters, grow=self._name))
        for signal in (session.draft.replaced, session.draft.edited, session.draft.place_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        outline, place = self._session.draft.outline, self._session.draft.place
        self._name.setText(Path(outline.source).name)
        dubbing = tr("Cues: {count}. Saving as audio puts each at its time.", count=len(outline.cues))
        self._cues.setText(dubbing if outline.cues else "")
        if (titles := [chapter.title for chapter in outline.chapters]) != self._titles:
            self._titles = titles
            set_options(self.chapters, enumerate(titles), 0)
        starts = [chapter.start for chapter in outline.chapters]
        self.chapters.setCurrentIndex(max(0, bisect_right(starts, place.start if place else 0) - 1))
        set_shown(self.chapters, len(titles) > 1)
        set_shown(self, bool(outline.source))

    def _go_to_chapter(self, index: int) -> None:
        self._session.read_aloud.step(0, self._session.draft.outline.chapters[index].start)
