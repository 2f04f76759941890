"""The session: all that a window holds apart from its widgets, which can therefore be rebuilt at any time."""

import threading
import time

from PySide6.QtCore import QObject

from hwamei.studio.core import Studio
from hwamei.ui.core.garbage import GarbageCollector
from hwamei.ui.core.machine import State
from hwamei.ui.core.notices import Scope
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Services
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.settings.controllers.installing import Installing
from hwamei.ui.settings.controllers.serving import Serving
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.ui.write.controllers.group import WriteControllers

_CLOSING_S = 1.2


class Session(QObject):
    """Creates the window's controllers, connects them, and starts and closes them together."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._garbage = GarbageCollector(self)
        self.services = services = Services(studio, self)
        self.voices = VoiceSelection(services)
        self.documents = Documents(services, self.voices)
        self.text = self.documents.text
        self.read_aloud = ReadAloud(services, self.text, self.voices)
        self.voice_controllers = VoiceControllers(services, self.voices, self.read_aloud)
        self.write_controllers = WriteControllers(services, self.documents, self.read_aloud)
        self.talker = Talker(services, self.voices)
        self.serving = Serving(services)
        self.installing = Installing(services)
        self.voice_controllers.cloner.created.connect(self.write_controllers.transcript.take_voice)
        services.machine.changed.connect(self._on_state)
        services.places.changed.connect(self._enter_place)
        self.text.replaced.connect(self._follow_with_notices)
        self.documents.listed.connect(self._follow_with_notices)
        services.preferences.watch(self._follow_talk_voice, "talk_voice")
        services.preferences.watch(
            lambda: services.tasks.start(lambda _: studio.speech.cache.trim()), "speech_cache_mb"
        )

    @property
    def is_user_speaking(self) -> bool:
        """Whether the user is speaking through Talk or into the microphone."""
        return self.talker.is_speaking or self.services.machine.state is State.RECORDING

    def start(self) -> None:
        """Opens the document, the voices and the server. Call it once the window is on the screen."""
        self._garbage.start()
        self.documents.start()
        self._enter_place()
        self.voices.reload()
        self.installing.offer()
        if self.services.preferences.values.server_enabled:
            self.serving.apply()

    def close(self) -> bool:
        """Saves and stops everything. Returns False if a thread is still inside a call that cannot be interrupted."""
        deadline_s = time.monotonic() + _CLOSING_S
        self.services.playback.stop()
        self.voice_controllers.cloner.close()
        self.services.tasks.close(0)
        self.talker.close()
        self.read_aloud.remote_control.close()
        stopping = threading.Thread(target=self.serving.stop, daemon=True)
        stopping.start()
        self.documents.close()
        self.services.preferences.save()
        stopping.join(max(0, deadline_s - time.monotonic()))
        has_ended = self.services.tasks.close(deadline_s - time.monotonic()) and not stopping.is_alive()
        self._garbage.stop()
        return has_ended

    def stop(self) -> None:
        """Stops whatever the state machine is busy with. A recording is kept."""
        if self.services.machine.state is State.RECORDING:
            self.voice_controllers.cloner.stop_recording()
            self.talker.recorder.stop()
        elif self.services.machine.state is State.EXTRACTING:
            self.voice_controllers.cloner.cancel()
        else:
            self.services.playback.stop()

    def _enter_place(self) -> None:
        """Selects the place's own voice, whose engine is then loaded. Documents does so for Write and Read."""
        self._follow_with_notices()
        if not self.services.places.current.shows_documents:
            self.voices.want(self.services.preferences.values.voice)
        if self.services.places.current is Place.TALK:
            self.talker.open()
            self._follow_talk_voice()

    def _follow_with_notices(self) -> None:
        place = self.services.places.current
        self.services.notices.set_view(Scope(place, self.text.current.entry.id if place.shows_documents else ""))

    def _follow_talk_voice(self) -> None:
        if self.services.places.current is Place.TALK:
            self.voices.want(self.services.preferences.values.talk_voice)

    def _on_state(self) -> None:
        if self.services.machine.state in (State.SYNTHESIZING, State.RECORDING, State.EXTRACTING):
            self.services.notices.forget_problems()
