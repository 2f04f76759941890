"""Lists the user's voices and the built-in ones, with a search and filters."""

from PySide6.QtWidgets import QMenu, QWidget

from hwamei.ui.core.wording import language_name, voice_accent, voice_character, voice_sex, voice_summary
from hwamei.ui.translation import tr
from hwamei.ui.voices.commands import VoiceCommands
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.gallery import Gallery
from hwamei.ui.widgets.cards import search_box
from hwamei.ui.widgets.controls import action_button, choice, heading, label, set_options
from hwamei.ui.widgets.layouts import SPACER, column, row, set_shown
from hwamei.ui.widgets.voice_chooser import in_order
from hwamei.voices.voice import Voice

_HEADING_SCALE = 1.05


class Collection(QWidget):
    def __init__(self, controllers: VoiceControllers, commands: VoiceCommands, voice_menu: QMenu) -> None:
        super().__init__()
        self._voices = controllers.voices
        self.own = Gallery(tr("Your voices"), controllers, voice_menu, commands.delete, most_rows=2)
        self.built_in = Gallery(tr("Built-in voices"), controllers, voice_menu, commands.delete)
        self.open_bin = action_button(commands.bin, tr("Deleted voices…"))
        self.open_bin.setProperty("role", "link")
        self._no_own, self._no_match = label(role="muted"), label(tr("No voice matches the search."), "muted")
        self.accent = choice(tr("Accent"))
        self.sex = choice(
            tr("Female or male"), [("", tr("All voices")), *((it, it) for it in (tr("Female"), tr("Male")))]
        )
        self.search = search_box(tr("Search voices"), self._choose_first, commands.find_voice)
        self.search.setMaximumWidth(14 * self.fontInfo().pixelSize())
        for changed in (self.search.textChanged, self.accent.activated, self.sex.activated):
            changed.connect(self._fill)
        for box in (self.accent, self.sex):
            box.setMinimumContentsLength(8)
        own_title, built_in_title = (heading(it.accessibleName(), _HEADING_SCALE) for it in (self.own, self.built_in))
        built_in_title.setWordWrap(False)
        self.search.setPlaceholderText(tr("Search"))
        filters = row(built_in_title, self.accent, self.sex, self.search, grow=built_in_title)
        filters.setContentsMargins(0, 4, 0, 2)
        own_head = row(own_title, SPACER, self.open_bin)
        self.setLayout(
            column(own_head, self._no_own, self.own, filters, self._no_match, self.built_in, grow=self.built_in)
        )
        self._voices.listed.connect(self._on_listed)
        self._on_listed()

    def _on_listed(self) -> None:
        accents = dict.fromkeys(voice_accent(voice) for voice in in_order(self._voices.all) if voice.kind == "builtin")
        options = [("", tr("All accents")), *((accent, accent) for accent in accents)]
        set_options(self.accent, options, self.accent.currentData())
        set_shown(self.open_bin, bool(self._voices.deleted))
        self._fill()

    def _fill(self) -> None:
        words, accent, sex = self.search.text().casefold().split(), self.accent.currentData(), self.sex.currentData()
        found = [voice for voice in in_order(self._voices.all) if _matches(voice, words)]
        own = [voice for voice in found if voice.kind != "builtin"]
        built_in = [
            voice
            for voice in found
            if voice.kind == "builtin" and accent in ("", voice_accent(voice)) and sex in ("", voice_sex(voice))
        ]
        self.own.show_voices(own)
        self.built_in.show_voices(built_in)
        self._no_own.setText(self._no_match.text() if words else tr("Record 14 seconds, and your voice appears here."))
        set_shown(self._no_own, not own)
        set_shown(self.own, bool(own))
        set_shown(self._no_match, bool(self._voices.all) and not built_in)

    def _choose_first(self) -> None:
        gallery = self.own if self.own.count() else self.built_in
        gallery.setCurrentRow(0)
        gallery.setFocus()


def _matches(voice: Voice, words: list[str]) -> bool:
    """Returns whether a search finds the voice. Traits match by their start, or "male" would find "female"."""
    language = language_name(voice.language)
    name, traits = voice.full_name.casefold(), f"{voice_summary(voice)} {voice_character(voice)} {language}".casefold()
    # Of an id, "a" would match nearly all, so it counts only whole or once its underscore is typed.
    return all(
        word in name
        or (word in voice.id.casefold() if "_" in word else word == voice.id.casefold())
        or any(trait.startswith(word) for trait in traits.split())
        for word in words
    )
