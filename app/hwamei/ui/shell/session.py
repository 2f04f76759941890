"""All that a running window holds apart from its widgets, which can therefore be rebuilt at any time."""

import threading
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from hwamei.errors import Message
from hwamei.models.catalogue import Model
from hwamei.studio.core import Studio
from hwamei.text.forced import parse_reading
from hwamei.text.markup import with_reading
from hwamei.ui.core.activities import Activities
from hwamei.ui.core.garbage import GarbageCollector
from hwamei.ui.core.machine import Event, Machine, State
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.playback import Playback, Recording
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.tasks import Tasks
from hwamei.ui.library.controllers.documents import Documents
from hwamei.ui.library.controllers.exports import Exports
from hwamei.ui.read.controllers.read_aloud import ReadAloud
from hwamei.ui.settings.controllers.serving import Serving
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.voices.controllers.cloner import Cloner
from hwamei.ui.voices.controllers.models import Models
from hwamei.ui.voices.controllers.refiner import Refiner
from hwamei.ui.voices.controllers.relearning import Learner
from hwamei.ui.voices.controllers.selection import Voices
from hwamei.ui.write.controllers.cue_fits import CueFits
from hwamei.ui.write.controllers.directing import Directing
from hwamei.ui.write.controllers.readings import Reading
from hwamei.voices.voice import Voice

_CLOSING_S = 1.2
_GREETINGS = {
    "en": "Your voice is ready. Type anything, and I will read it aloud.",
    "zh": "你的声音准备好了。写点什么，我来读给你听。",
}


class Session(QObject):
    """Creates the window's controllers, connects them, and starts and closes them together."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio = studio
        self._garbage = GarbageCollector(self)
        self.machine = machine = Machine(self)
        self.tasks = tasks = Tasks(self)
        self.notices = notices = Notices(self)
        self.preferences = preferences = Preferences(studio.settings, notices, self)
        self.activities = Activities(tasks, self)
        self._learner = Learner(studio.speech.speakers, self.activities)
        self.voices = Voices(studio, machine, tasks, notices, preferences, self.activities)
        self.documents = Documents(studio.documents, machine, tasks, notices, preferences, self.activities, self.voices)
        self.text = self.documents.text
        self.models = Models(studio, self.activities)
        self.playback = Playback(machine, tasks, preferences, notices, self)
        self.read_aloud = ReadAloud(studio, machine, tasks, notices, preferences, self.text, self.voices, self.playback)
        self.cloner = Cloner(studio, machine, tasks, notices, preferences, self.playback)
        self.refiner = Refiner(studio, tasks, notices, self.activities, self.voices)
        self.talker = Talker(studio, machine, tasks, notices, preferences, self.voices, self.playback)
        self.exports = Exports(studio, self.activities, notices)
        self.directing = Directing(tasks, notices, self.text, self.voices, self.read_aloud)
        self.cue_fits = CueFits(notices, preferences, self.text, self.voices, self.exports)
        self.serving = Serving(studio, tasks, notices, preferences)
        machine.changed.connect(self._on_state)
        self.documents.leaving.connect(self.playback.stop)
        tasks.failed.connect(notices.report)
        tasks.noticed.connect(notices.tell)
        self.models.changed.connect(self._on_model_changed)
        self.cloner.created.connect(self._on_cloned)
        preferences.changed.connect(self._on_preferences)

    @property
    def is_user_speaking(self) -> bool:
        """Whether the user is speaking through Talk or into the microphone."""
        return self.talker.is_speaking or self.machine.state is State.RECORDING

    def start(self) -> None:
        """Opens the document, the voices and the server. Call it once the window is on the screen."""
        self._garbage.start()
        self.documents.start()
        self.voices.reload()
        if self.preferences.values.server_enabled:
            self.serving.apply()

    def close(self) -> bool:
        """Saves and stops everything. Returns False if a thread is still inside a call that cannot be interrupted."""
        deadline_s = time.monotonic() + _CLOSING_S
        self.playback.stop()
        self.cloner.close()
        self.tasks.close(0)
        self.talker.close()
        stopping = threading.Thread(target=self.serving.stop, daemon=True)
        stopping.start()
        self.documents.close()
        self.preferences.save()
        stopping.join(max(0, deadline_s - time.monotonic()))
        has_ended = self.tasks.close(deadline_s - time.monotonic()) and not stopping.is_alive()
        self._garbage.stop()
        return has_ended

    def stop_speech(self) -> None:
        """Silences Talk and reading, and leaves a recording or the making of a voice to go on."""
        self.talker.stop()
        self.playback.stop()

    def stop(self) -> None:
        """Stops whatever the state machine is busy with. A recording is kept."""
        if self.machine.state is State.RECORDING:
            self.cloner.stop_recording()
        elif self.machine.state is State.EXTRACTING:
            self.cloner.cancel()
        else:
            self.playback.stop()

    def play_recording(self, voice: Voice) -> None:
        self.playback.start(Event.REPLAY, Recording(partial(self.studio.voices.recording, voice.id)))

    def force_reading(self, reading: Reading, wanted: str | None) -> bool:
        """Has this one occurrence read as `wanted`, or with None as it would be by itself."""
        with self.notices.reporting():
            if wanted is not None:
                parse_reading(reading.written, wanted)
            self.text.write(reading.span, reading.written if wanted is None else with_reading(reading.written, wanted))
            return True
        return False

    def add_pronunciation(self, written: str, reading: str) -> bool:
        with self.notices.reporting():
            self.studio.pronunciations.change(lambda listed: listed.with_entry(written, reading))
            self.notices.tell(Message("“{written}” is in the pronunciation list now.", written=written))
            return True
        return False

    def _on_state(self) -> None:
        if self.machine.state in (State.SYNTHESIZING, State.RECORDING, State.EXTRACTING):
            self.notices.forget_problems()

    def _on_cloned(self, voice: Voice, long_file: Path | None) -> None:
        self.voices.reload(voice, self._greet)
        self.refiner.announce(voice, long_file)

    def _greet(self, voice: Voice) -> None:
        if self.machine.state is State.READY and not self.is_user_speaking:
            self.read_aloud.speak_aside(_GREETINGS.get(voice.language, _GREETINGS["en"]), voice)

    def _on_model_changed(self, model: Model) -> None:
        self.voices.forget_engine(model.engine)
        self.voices.reload()

    def _on_preferences(self, names: set[str]) -> None:
        if "speech_cache_mb" in names:
            self.tasks.start(lambda _: self.studio.speech.cache.trim())
        if names & {"threads", "models_folder"}:
            self.voices.prepare(afresh=True)
            self.voices.reload()
