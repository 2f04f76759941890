"""Lists the voices, with a search box and the buttons that make new ones."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidgetItem, QMenu, QWidget

from hwamei.ui.core.wording import voice_summary
from hwamei.ui.translation import tr
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.ui.widgets.cards import SUMMARY, VOICE, CardList, search_box
from hwamei.ui.widgets.controls import action_button, label
from hwamei.ui.widgets.layouts import column, set_shown
from hwamei.ui.widgets.voice_chooser import in_order
from hwamei.voices.voice import Voice


class VoicePanel(QWidget):
    def __init__(self, voices: VoiceSelection, commands: VoiceCommands, voice_menu: QMenu) -> None:
        super().__init__()
        self._voices = voices
        self._shown: list[Voice] = []
        self.list = CardList(tr("Voices"), voice_menu, commands.delete)
        self.list.currentRowChanged.connect(self._on_row)
        self.list.itemActivated.connect(commands.preview.trigger)
        self.search = search_box(tr("Search voices"), self.list, commands.find_voice)
        self.search.textChanged.connect(self._fill)
        self._no_match = label(tr("No voice matches the search."), "muted")
        self.open_bin = action_button(commands.bin, tr("Deleted voices…"))
        self.setLayout(
            column(
                self.search,
                self._no_match,
                self.list,
                action_button(commands.clone, tr("Record a voice…"), "microphone"),
                action_button(commands.design, tr("Design a voice…"), "design"),
                self.open_bin,
                grow=self.list,
            )
        )
        voices.listed.connect(self._fill)
        voices.selection_changed.connect(self._show_selected)
        self._fill()

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        voices = in_order(self._voices.all)
        entries = [(voice, voice_summary(voice)) for voice in voices]
        entries = [(voice, summary) for voice, summary in entries if _matches(voice, summary, words)]
        self._shown = [voice for voice, _ in entries]
        with QSignalBlocker(self.list):
            self.list.clear()
            for voice, summary in entries:
                item = QListWidgetItem(voice.title, self.list)
                item.setData(SUMMARY, summary)
                item.setData(VOICE, voice)
        set_shown(self._no_match, bool(words) and not entries)
        set_shown(self.open_bin, bool(self._voices.deleted))
        self._show_selected()

    def _show_selected(self) -> None:
        selected = self._voices.selected
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(self._shown.index(selected) if selected in self._shown else -1)

    def _on_row(self, index: int) -> None:
        if index >= 0:
            self._voices.select(self._shown[index])


def _matches(voice: Voice, summary: str, words: list[str]) -> bool:
    """Returns whether a search finds the voice. Traits match by their start, or "male" would find "female"."""
    name, traits = voice.full_name.casefold(), summary.casefold().split()
    # Of an id, "a" would match nearly all, so it counts only whole or once its underscore is typed.
    return all(
        word in name
        or (word in voice.id.casefold() if "_" in word else word == voice.id.casefold())
        or any(trait.startswith(word) for trait in traits)
        for word in words
    )
