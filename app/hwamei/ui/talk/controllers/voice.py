"""Talk's own voice, which no document changes."""

from PySide6.QtCore import Signal

from hwamei.errors import HwameiError, Message
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.translation import current_language
from hwamei.ui.voices.controllers.selection import VoiceSelection
from hwamei.voices.voice import Voice


class TalkVoice(Controller):
    """Finds the voice that the settings name, and says why if it cannot be used."""

    changed = Signal()

    def __init__(self, services: Services, voices: VoiceSelection) -> None:
        super().__init__(services)
        self.current: Voice | None = None
        """A built-in voice stands in for one that is gone. The setting stays, so that restoring it is enough."""
        self.is_ready = False
        self._voices = voices
        self._is_in_use = False
        self._told: Notice | None = None
        voices.listed.connect(self._update)
        voices.readiness_changed.connect(self._update)
        services.preferences.watch(self._update, "talk_voice", "interface_language")

    def begin_use(self) -> None:
        """Lets problems be told from now on. Someone who never talks need not hear of them."""
        if not self._is_in_use:
            self._is_in_use = True
            self._update()

    def _update(self) -> None:
        voices, wanted_id = self._voices, self.services.preferences.values.talk_voice
        if not voices.all:
            return
        if not wanted_id and (own := next((voice for voice in voices.all if voice.kind == "recorded"), None)):
            self.services.preferences.change(talk_voice=own.id)
            return
        voice = self.current = min(
            voices.all,
            key=lambda each: (each.id != wanted_id, each.kind != "builtin", each.language != current_language()),
        )
        is_selected = voices.selected is not None and voices.selected.id == voice.id
        # The selected voice's troubles are shown by the setup card.
        problem = None if is_selected else self._obstacle(voice)
        self.is_ready = not (problem or (is_selected and (voices.missing or voices.fault or voices.loading)))
        if wanted_id and voice.id != wanted_id:
            problem = Message(
                "Talk's voice is deleted or unusable, so Talk speaks as “{name}”. Restore it, or choose another.",
                name=voice.title,
            )
        self._tell(Notice(problem) if problem and self._is_in_use else None)
        self.changed.emit()

    def _obstacle(self, voice: Voice) -> Message | None:
        try:
            missing = self.services.studio.models.missing(voice)
        except HwameiError as error:
            return error.message
        # The studio would download them, but the user must see their size and licence first.
        return Message("Talk's voice needs {title}. Download it first.", title=missing[0].title) if missing else None

    def _tell(self, notice: Notice | None) -> None:
        if notice != self._told:
            if self._told:
                self.services.notices.dismiss(self._told)
            self._told = notice
            if notice:
                self.services.notices.post(notice)
