"""Creates and connects the controllers of the Voices place."""

from functools import partial
from typing import Protocol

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

    def __init__(self, services: Services, voices: VoiceSelection, reader: SampleReader) -> None:
        super().__init__(services)
        self.voices = voices
        self.reader = reader
        self.models = ModelInstaller(services, voices)
        self.cloner = Cloner(services)
        self.refiner = BackgroundRefiner(services, voices)
        self._relearning = RelearningMonitor(services)
        self.cloner.created.connect(self._on_cloned)

    def play_recording(self, voice: Voice) -> None:
        self.services.playback.replay(partial(self.services.studio.voices.recording, voice.id))

    def _on_cloned(self, voice: Voice) -> None:
        self.services.preferences.change(voice=voice.id, write_voice="", read_voice="")
        self.voices.reload(voice, self._greet)
        self.refiner.announce(voice)

    def _greet(self, voice: Voice) -> None:
        if self.services.machine.state is State.READY and not self.services.machine.talking:
            self.reader.speak_aside(_GREETINGS.get(voice.language, _GREETINGS["en"]), voice)
