"""The services that every controller of the window uses, and the controllers' base class."""

from dataclasses import replace

from PySide6.QtCore import QObject

from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.ui.core.activities import Activities
from hwamei.ui.core.machine import Machine
from hwamei.ui.core.notices import Notices
from hwamei.ui.core.places import Place, Places
from hwamei.ui.core.playback import Playback
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.tasks import Tasks
from hwamei.voices.voice import Voice


class Services(QObject):
    """Holds the studio, and the one state machine, task runner, list of notices, settings and speaker of a window."""

    def __init__(self, studio: Studio, parent: QObject) -> None:
        super().__init__(parent)
        self.studio = studio
        self.machine = Machine(self)
        self.tasks = Tasks(self)
        self.notices = Notices(self)
        self.preferences = Preferences(studio.settings, self.notices, self)
        self.places = Places(self.preferences.values, self)
        self.activities = Activities(self.tasks, self.notices, self)
        self.playback = Playback(self.machine, self.tasks, self.preferences, self.notices, self)
        self.places.left.connect(self.playback.stop)
        self.places.changed.connect(self._remember_place)
        self.tasks.failed.connect(self.notices.report)
        self.tasks.noticed.connect(self.notices.warn)

    def _remember_place(self) -> None:
        self.preferences.change(place=self.places.current.value, at_once=False)

    def speech_options(self, voice: Voice | None, document_id: str | None, speed: float | None = None) -> SpeechOptions:
        """Returns the options for speaking, with the settings' seed and, unless another is given, the place's speed.

        The speech is cached under `document_id`, which is empty for an unsaved text. None keeps it off the disk.
        """
        values, is_cached = self.preferences.values, document_id is not None
        speed = speed or (1.0 if not is_cached and self.places.current is Place.VOICES else values.speed)
        chosen = SpeechOptions(voice, speed, values.seed, is_cached=is_cached, document_id=document_id or "")
        if self.places.current is Place.READ:
            return replace(chosen, citations=values.read_citations, pause_scale=values.read_pause_scale)
        return chosen


class Controller(QObject):
    """Holds behaviour and creates no widget, so that it outlives the widgets when they are rebuilt."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.services = services
