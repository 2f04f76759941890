"""Creates and connects the controllers of the Voices place."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import Signal

from hwamei.ui.core.machine import State
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.voices.controllers.cloner import Cloner
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.voices.controllers.refiner import BackgroundRefiner
from hwamei.ui.voices.controllers.relearning import RelearningMonitor
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.voices.voice import Voice

_GREETINGS = {
    "en": "Your voice is ready. Type anything, and I will read it aloud.",
    "zh": "你的声音准备好了。写点什么，我来读给你听。",
}


class SampleReader(Protocol):
    """Speaks text that is no document's, to show how a voice sounds."""

    def speak_aside(self, text: str, voice: Voice | None = None) -> None: ...

    def preview(self, voice: Voice | None = None) -> None: ...


class VoiceControllers(Controller):
    """Holds the controllers that make and change voices, and has each new voice greet the user."""

    sampled = Signal()
    """A voice's sample began or ended."""

    def __init__(self, services: Services, voices: VoiceSelection, reader: SampleReader) -> None:
        super().__init__(services)
        self.voices = voices
        self.reader = reader
        self.models = ModelInstaller(services, voices)
        self.cloner = Cloner(services)
        self.refiner = BackgroundRefiner(services, voices)
        self._relearning = RelearningMonitor(services)
        self.trial_text = ""
        """The line that is typed to try voices with."""
        self.sampled_id = ""
        self.cloner.created.connect(self._on_cloned)
        voices.listed.connect(self._on_listed)
        services.machine.changed.connect(self._end_sample)

    def end_welcome(self) -> None:
        self.services.preferences.change(is_welcomed=True)

    def speak_trial(self) -> None:
        """Has the selected voice say the typed line, or else its sample."""
        if self.trial_text.strip():
            self.reader.speak_aside(self.trial_text)
        else:
            self.reader.preview()

    def toggle_sample(self, voice: Voice) -> None:
        was_playing = voice.id == self.sampled_id
        self.services.playback.stop()
        if not was_playing:
            self.reader.preview(voice)
            self.sampled_id = voice.id if self.services.machine.audible else ""
            self.sampled.emit()

    def play_recording(self, voice: Voice) -> None:
        self.services.playback.replay(partial(self.services.studio.voices.recording, voice.id))

    def _end_sample(self) -> None:
        if self.sampled_id and self.services.machine.state not in (State.PLAYING, State.PAUSED):
            self.sampled_id = ""
            self.sampled.emit()

    def _on_listed(self) -> None:
        if self.voices.deleted or any(voice.kind != "builtin" for voice in self.voices.all):
            self.end_welcome()

    def _on_cloned(self, voice: Voice) -> None:
        self.services.preferences.change(voice=voice.id, write_voice="", read_voice="", is_welcomed=True)
        self.voices.reload(voice, self._greet)
        self.refiner.announce(voice)

    def _greet(self, voice: Voice) -> None:
        if self.services.machine.state is State.READY and not self.services.machine.talking:
            self.reader.speak_aside(_GREETINGS.get(voice.language, _GREETINGS["en"]), voice)
