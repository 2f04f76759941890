"""Above the text: the selected voice, and the opened document with its chapters."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hwamei.documents.document import Chapter
from hwamei.documents.formats import ENCODINGS
from hwamei.text.decoding import title_of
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
    def __init__(self, session: Session, commands: Commands, voice_menu: QMenu, is_talking: bool) -> None:
        super().__init__()
        self._voices = session.voices
        self._name = ShortLabel()
        enlarge(self._name, 1.35, QFont.Weight.DemiBold)
        more = tool_button(tr("More for this voice"), "more", lambda: None)
        more.setMenu(voice_menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        if is_talking:
            buttons = [(commands.talk_window, tr("Small window"), "talk"), (commands.talk, tr("Back to the text"), "")]
        else:
            buttons = [
                (commands.talk, tr("Talk"), "talk"),
                (commands.open, tr("Open…"), "open"),
                (commands.export, tr("Save as audio…"), "export"),
            ]
        layout = row(
            self._name,
            tool_button(tr("Preview the voice"), "volume", commands.preview),
            tool_button(tr("Adjust the voice…"), "sliders", commands.adjust),
            more,
            STRETCH,
            *(action_button(*parts) for parts in buttons),
            tool_button(tr("Settings…"), "settings", commands.settings),
            spacing=6,
        )
        self.setLayout(layout)
        session.voices.selection_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._name.setText(f"{self._voices.selected.title} " if self._voices.selected else "")


class DocumentLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chapters: tuple[Chapter, ...] = ()
        self._name = ShortLabel("muted")
        self._cues = label(role="muted", wraps=False)
        documents = session.documents
        self.encoding, self.language = choice(tr("The file's encoding")), choice(tr("The subtitles' language"))
        self.encoding.activated.connect(lambda: documents.read_again(encoding=self.encoding.currentData()))
        self.language.activated.connect(lambda: documents.read_again(language=self.language.currentData()))
        self.chapters = choice(tr("Chapter"))
        self.chapters.setMinimumContentsLength(24)
        self.chapters.activated.connect(self._go_to_chapter)
        self.setLayout(row(self._name, self._cues, self.encoding, self.language, self.chapters, grow=self._name))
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
        outline, place = self._session.text.current.outline, self._session.text.place
        title = self._session.documents.entry.title
        self._name.setText(title)
        dubbing = tr("Cues: {count}. Saving as audio puts each at its time.", count=len(outline.cues))
        self._cues.setText(dubbing if outline.cues else "")
        if outline.chapters.items is not self._chapters:
            self._chapters = outline.chapters.items
            set_options(self.chapters, enumerate(chapter.title for chapter in self._chapters), 0)
        self.chapters.setCurrentIndex(outline.chapters.index_at(place.start if place else 0))
        set_shown(self.chapters, len(outline.chapters) > 1)
        set_shown(self, bool(title or outline.cues or outline.chapters))

    def _go_to_chapter(self, index: int) -> None:
        self._session.read_aloud.leap_to_chapter(index)
