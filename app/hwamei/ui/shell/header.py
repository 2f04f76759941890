"""Above the text: the selected voice, and the opened document with its chapters."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hwamei.documents.formats import ENCODINGS
from hwamei.text.decoding import title_of
from hwamei.ui.shell.commands import Commands
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.controls import (
    STRETCH,
    ShortLabel,
    action_button,
    choice,
    enlarge,
    relabel,
    row,
    set_options,
    set_shown,
    show_caption,
    tool_button,
)

_AVATAR_SIZE = QSize(30, 30)
_LEAST_NAME_CHARACTERS = 12
_CHAPTER_CHARACTERS = 44


class Header(QWidget):
    def __init__(self, session: Session, commands: Commands, voice_menu: QMenu, is_talking: bool) -> None:
        super().__init__()
        self._voices = session.voices
        self._name = ShortLabel()
        enlarge(self._name, 1.35, QFont.Weight.DemiBold)
        self._avatar = tool_button(tr("Choose a voice"), "volume", commands.find_voice)
        self._avatar.setProperty("role", "avatar")
        self._avatar.setIconSize(_AVATAR_SIZE)
        more = tool_button(tr("More for this voice"), "more", lambda: None)
        more.setMenu(voice_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if is_talking:
            buttons = [
                (commands.talk_window, tr("Small window"), "talk"),
                (commands.talk, tr("Back to the text"), "back"),
            ]
        else:
            buttons = [
                (commands.talk, tr("Talk"), "talk"),
                (commands.open, tr("Open…"), "open"),
                (commands.export, tr("Save as audio…"), "export"),
            ]
        *self._foldable, last = (action_button(*parts) for parts in buttons)
        self._is_folded = False
        layout = row(
            tool_button(tr("Show or hide the sidebar"), "sidebar", commands.sidebar),
            self._avatar,
            self._name,
            tool_button(tr("Preview the voice"), "volume", commands.preview),
            tool_button(tr("Adjust the voice…"), "sliders", commands.adjust),
            more,
            STRETCH,
            *self._foldable,
            last,
            tool_button(tr("Settings…"), "settings", commands.settings),
            spacing=6,
        )
        self.setLayout(layout)
        session.voices.selection_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint() - QSize(0 if self._is_folded else self._captions_width(), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Buttons give up their captions before the voice gives up its name."""
        name_width = _LEAST_NAME_CHARACTERS * self._name.fontMetrics().averageCharWidth()
        self._is_folded = self.width() < self.minimumSizeHint().width() + self._captions_width() + name_width
        for widget in self._foldable:
            show_caption(widget, not self._is_folded)

    def _refresh(self) -> None:
        self._name.setText(f"{self._voices.selected.title} " if self._voices.selected else "")
        if self._voices.selected:
            self._avatar.setIcon(avatar_icon(self._voices.selected, _AVATAR_SIZE.width()))

    def _captions_width(self) -> int:
        return sum(self.fontMetrics().horizontalAdvance(f" {widget.accessibleName()}") for widget in self._foldable)


class DocumentLine(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self._name = ShortLabel()
        enlarge(self._name, 1, QFont.Weight.DemiBold)
        self._cues = ShortLabel("muted")
        documents = session.documents
        self.encoding, self.language = choice(tr("The file's encoding")), choice(tr("The subtitles' language"))
        self.encoding.activated.connect(lambda: documents.read_again(encoding=self.encoding.currentData()))
        self.language.activated.connect(lambda: documents.read_again(language=self.language.currentData()))
        self.chapters = action_button(commands.chapters, "")
        self.chapters.setProperty("role", "link")
        self.chapters.setMinimumWidth(1)
        self.chapters.setAccessibleDescription(tr("Chapters"))
        self.setLayout(row(self._name, self._cues, self.encoding, self.language, self.chapters, grow=self._name))
        self.setContentsMargins(6, 0, 0, 0)
        for signal in (session.text.replaced, session.text.edited, session.text.place_changed, documents.listed):
            signal.connect(self._refresh)
        session.text.replaced.connect(self._show_choices)
        documents.opening_ended.connect(self._show_choices)
        self._show_choices()
        self._refresh()

    def _show_choices(self) -> None:
        entry, names = self._session.documents.entry, {"zh": tr("Chinese"), "en": tr("English")}
        encodings = dict.fromkeys([*ENCODINGS, entry.encoding])
        set_options(self.encoding, [(name, title_of(name)) for name in encodings], entry.encoding)
        set_options(self.language, [(code, names.get(code, code)) for code in entry.languages], None)
        set_shown(self.encoding, bool(entry.encoding))
        set_shown(self.language, len(entry.languages) > 1)

    def _refresh(self) -> None:
        outline, chapter = self._session.text.current.outline, self._session.read_aloud.progress.chapter_index
        title = self._session.documents.entry.title
        self._name.setText(title)
        dubbing = tr("Cues: {count}. Saving as audio puts each at its time.", count=len(outline.cues))
        self._cues.setText(dubbing if outline.cues else "")
        if chapter is not None:
            metrics, heading = self.fontMetrics(), outline.chapters.items[chapter].title
            width = _CHAPTER_CHARACTERS * metrics.averageCharWidth()
            relabel(self.chapters, metrics.elidedText(heading, Qt.TextElideMode.ElideRight, width), "chapters")
        set_shown(self.chapters, chapter is not None)
        set_shown(self, bool(title or outline.cues) or chapter is not None)
