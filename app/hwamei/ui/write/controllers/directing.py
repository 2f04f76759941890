"""Directs the open text: each choice is written into it as markup, in one step that can be undone."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import Signal

from hwamei.documents.positions import Span
from hwamei.engines import registry
from hwamei.errors import Message
from hwamei.export.cue_lines import CueLines
from hwamei.text.directing import Change, Part, cast_of, with_cast
from hwamei.text.markup import can_be_named
from hwamei.text.scripts import HAN_CHARACTER
from hwamei.text.sentences.speakers import QUOTES, find_speakers, role_of
from hwamei.text.units import Mood
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.library.controllers.editor_text import EditorText
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.ui.write.controllers.pausing import Gap
from hwamei.voices.voice import Voice

_SEARCHED_CHARACTERS = 500_000
"""For speakers, after every pause in typing. No script is longer, and a novel would be slow."""
_SEARCH_DELAY_MS = 400


@dataclass(frozen=True)
class Role:
    """A speaker of the script, with their number of lines and their voice."""

    name: str
    line_count: int
    voice: str | None
    """As the markup names it. Empty for the selected voice, and None if the role is not cast."""


class Directing(Controller):
    """Writes stress, moods, voices, pauses and the other directions into the text, and finds its speakers."""

    roles_changed = Signal()

    def __init__(self, services: Services, text: EditorText, voices: VoiceSelection, read_aloud: ReadAloud) -> None:
        super().__init__(services)
        self.speakers: tuple[Role, ...] = ()
        self.quotes = Role(QUOTES, 0, None)
        self.text = text
        self.voices = voices
        self.read_aloud = read_aloud
        self._search_timer = make_timer(self, _SEARCH_DELAY_MS, self._find_roles)
        text.edited.connect(lambda: self._search_timer.start())
        text.replaced.connect(self._on_replaced)

    def part(self, at: Span, text: str | None = None) -> Part | None:
        """Returns the sentences at a selection or the caret, or None, with a notice, if nothing there is said."""
        snapshot = self.text.snapshot()
        with self.services.notices.reporting():
            if (part := Part(text or snapshot.text, *map(snapshot.offset, at))).sentences:
                return part
            self.services.notices.tell(Message("Put the cursor in a sentence first, or select some words."))
        return None

    def set_voice(self, at: Span, voice: Voice | None) -> None:
        self._direct(at, lambda part: part.with_setting("voice", self.name_of(voice) if voice else ""))

    def toggle_stress(self, at: Span) -> None:
        self._direct(at, Part.with_stress_toggled)

    def step(self, at: Span, kind: Literal["speed", "pitch", "volume"], step: Literal[-1, 1]) -> None:
        self._direct(at, lambda part: part.with_step(kind, step))

    def toggle_mood(self, at: Span, mood: Mood | None) -> None:
        """Sets a mood, or removes it if it is the one in force."""
        self._direct(at, lambda part: part.with_mood(None if part.direction.mood == mood else mood))

    def step_take(self, at: Span, step: int) -> None:
        """A take is of a whole sentence, also of one that runs across cues."""
        current = self.text.current
        joined = CueLines(current.as_document()).text if current.outline.cues else None
        self._direct(at, lambda part: part.with_take(step), text=joined)

    def gap(self, at: Span) -> Gap:
        """Returns the gap at the caret, or at the end of a selection."""
        snapshot = self.text.snapshot()
        return Gap(snapshot.text, snapshot.offset(at.end))

    def set_performance(self, at: Span, name: str) -> None:
        self._direct(at, lambda part: part.with_performance(name), is_heard=bool(name))

    def set_pause(self, at: Span, pause_s: float | None) -> None:
        self.text.write_all(self.gap(at).with_pause(pause_s))

    def clear(self, at: Span) -> None:
        self._direct(at, Part.cleared, is_heard=False)

    def cast(self, name: str, voice: str | None) -> None:
        """Gives a speaker a voice, which is named as in a Role."""
        self.text.write_all(with_cast(self.text.snapshot().text, {name: voice}))
        self._find_roles()

    def cast_everyone(self) -> None:
        """Gives each speaker who has none a voice in their language, women's and men's by turns."""
        taken = [self.voices.selected, *(self.voice_named(role.voice or "") for role in self.speakers)]
        choices = {language: self._stock_voices(language, taken) for language in ("en", "zh")}
        turns = {language: itertools.cycle(voices) for language, voices in choices.items()}
        cast = {
            role.name: self.name_of(voice)
            for role in self.speakers
            if role.voice is None and (voice := next(turns["zh" if HAN_CHARACTER.search(role.name) else "en"], None))
        }
        self.text.write_all(with_cast(self.text.snapshot().text, cast))
        self._find_roles()

    def name_of(self, voice: Voice) -> str:
        """Returns what markup should call a voice: its name if that is unambiguous, or else its id."""
        names = [name.casefold() for other in self.voices.all if other.id != voice.id for name in _names(other)]
        return voice.title if can_be_named(voice.title) and voice.title.casefold() not in names else voice.id

    def voice_named(self, name: str) -> Voice | None:
        return next((voice for voice in self.voices.all if name.casefold() in map(str.casefold, _names(voice))), None)

    def _stock_voices(self, language: str, taken: Sequence[Voice | None]) -> list[Voice]:
        stock = [voice for voice in self.voices.all if voice.kind == "builtin" and voice.language == language]
        free = [voice for voice in stock if voice not in taken] or stock
        female = {preset.id for info in registry.engine_infos().values() for preset in info.presets if preset.female}
        women, men = ([voice for voice in free if (voice.id in female) == wanted] for wanted in (True, False))
        return list(filter(None, itertools.chain(*itertools.zip_longest(women, men))))

    def _direct(
        self, at: Span, change: Callable[[Part], list[Change]], *, is_heard: bool = True, text: str | None = None
    ) -> None:
        if not (part := self.part(at, text)):
            return
        with self.services.notices.reporting():
            changes = change(part)
            if self.text.write_all(changes) and is_heard:
                # A few words are judged by how they sound in their sentence.
                edges = min(part.start, part.sentences[0].start), max(part.end, part.sentences[-1].end)
                self.read_aloud.speak(self.text.snapshot().span(*(_moved(edge, changes) for edge in edges)))

    def _on_replaced(self) -> None:
        self._show_roles(())
        self._search_timer.start()

    def _find_roles(self) -> None:
        self._search_timer.stop()
        snapshot = self.text.snapshot()

        def show(roles: tuple[Role, ...]) -> None:
            if snapshot is self.text.snapshot():
                self._show_roles(roles)

        self.services.tasks.start(lambda _: _roles(snapshot.text[:_SEARCHED_CHARACTERS]), show)

    def _show_roles(self, roles: tuple[Role, ...]) -> None:
        speakers = tuple(role for role in roles if role_of(role.name) != QUOTES)
        quotes = next((role for role in roles if role not in speakers), Role(QUOTES, 0, None))
        if (speakers, quotes) != (self.speakers, self.quotes):
            self.speakers, self.quotes = speakers, quotes
            self.roles_changed.emit()


def _roles(text: str) -> tuple[Role, ...]:
    cast = cast_of(text)
    found = {role_of(name): (name, count) for name, count in find_speakers(text).items()}
    found |= {role: (name, 0) for role, (name, _) in cast.items() if role not in found}
    return tuple(Role(*found[role], (cast[role][1] or "") if role in cast else None) for role in found)


def _moved(offset: int, changes: Sequence[Change]) -> int:
    """Returns where an offset lies once the changes are made."""
    return offset + sum(len(each.text) - each.end + each.start for each in changes if each.start < offset)


def _names(voice: Voice) -> tuple[str, str, str]:
    return voice.id, voice.name, voice.title
