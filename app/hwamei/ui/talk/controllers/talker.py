"""Says Talk's lines in turn while the next ones are typed."""

from functools import partial

from PySide6.QtCore import Signal

from hwamei.errors import DeviceError, Message
from hwamei.job import Job
from hwamei.talk.lines import checked_line, completions
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.playback import PlaybackDriver
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.talk.controllers.memory import LineHistory, SavedPhrases
from hwamei.ui.talk.controllers.outputs import Outputs
from hwamei.ui.talk.controllers.sounds import LineSounds, TalkLine
from hwamei.ui.talk.controllers.voice import TalkVoice
from hwamei.ui.voices.controllers.selection import VoiceSelection

_MOST_COMPLETIONS = 3


class Talker(Controller):
    """Queues Talk's lines and says them in order, whenever the state machine allows."""

    changed = Signal()
    opened = Signal()
    """Talk has been put on the screen."""
    paused = Signal()

    def __init__(self, services: Services, voices: VoiceSelection) -> None:
        super().__init__(services)
        self.voices = voices
        self.voice = TalkVoice(services, voices)
        self.sounds = LineSounds(services, self.voice)
        self.outputs = Outputs(services)
        self.history = LineHistory(services)
        self.phrases = SavedPhrases(services)
        self.queue: list[TalkLine] = []
        """The first is being said."""
        self.last_line = ""
        self.draft = ""
        """What is typed and not yet sent, which outlives the widgets."""
        self.is_draft_pasted = False
        self._is_last_private = False
        self._saying: Job | None = None
        self._making: Job | None = None
        self._pause: Notice | None = None
        self.phrases.changed.connect(self._on_phrases)
        self.history.cleared.connect(self._forget_last_line)
        self.voice.changed.connect(self._say_next)
        services.machine.changed.connect(self._on_state)

    @property
    def is_paused(self) -> bool:
        return self._pause is not None

    @property
    def is_speaking(self) -> bool:
        return self._saying is not None and (self.voice.is_ready or bool(self.queue[0].made))

    def open(self) -> None:
        """Loads the history, phrases and outputs. Until then Talk costs nothing."""
        self.voice.begin_use()
        self.history.load()
        self.phrases.load()
        self.outputs.look()
        self.opened.emit()

    def say(self, text: str, *, is_private: bool = False) -> bool:
        """Queues a line, or says why it cannot and returns False. A private line stays out of the history."""
        self.voice.begin_use()
        with self.services.notices.reporting():
            text = checked_line(text)
            self.queue.append(self.sounds.line(text))
            self.last_line, self._is_last_private = text, is_private
            self._say_next()
            if not is_private:
                self.history.add(text)
            return True
        return False

    def repeat(self) -> None:
        if self.last_line:
            self.say(self.last_line, is_private=self._is_last_private)

    def stop(self) -> None:
        for job in filter(None, (self._saying, self._making)):
            job.cancel()
        self._saying = self._making = None
        self.services.machine.set_talking(False)
        self.queue.clear()
        self._end_pause()
        self.changed.emit()

    def stop_all_speech(self) -> None:
        """Silences Talk and reading, and leaves a recording or the making of a voice to go on."""
        self.stop()
        self.services.playback.stop()

    def resume(self) -> None:
        """Ends a pause. Only the user may ask for it, since the output may now be a loudspeaker."""
        if self._pause:
            self.outputs.accept_changes()
            self._end_pause()
            self._say_next()

    def recalled(self) -> list[str]:
        """Returns the lines that Up brings back, newest first. With the history off there is still the last."""
        return self.history.lines or ([self.last_line] if self.last_line and not self._is_last_private else [])

    def completions(self, typed: str) -> list[str]:
        return completions(typed, [*(item.text for item in self.phrases.all), *self.history.lines], _MOST_COMPLETIONS)

    def close(self) -> None:
        self.stop()
        self.history.save()
        self.outputs.close()

    def _say_next(self) -> None:
        """Starts making the next line that has no sound, and playing the first, as far as each can go ahead."""
        if self.queue and not self._pause:
            self.services.playback.stop()
        unmade = next((line for line in self.queue if not line.is_whole), None)
        if unmade and self.voice.is_ready and not self._making:
            self._making = self.sounds.make(unmade, self._on_made)
        if self.queue and not (self._saying or self._pause) and self.services.machine.set_talking(True):
            driver = PlaybackDriver(
                self.queue[0], partial(self.outputs.player, settings=self.services.preferences.values)
            )
            self._saying = self.services.tasks.start(driver.play, self._on_said, on_failure=self._on_failed)
        self.changed.emit()

    def _on_made(self, _: None) -> None:
        self._making = None
        self._say_next()

    def _on_state(self) -> None:
        if self._saying and not self.services.machine.talking:
            unsaid = [line.text for line in self.queue]
            self.stop()
            stopped = Message("Talk was stopped. Lines not finished: {count}", count=len(unsaid))
            self.services.notices.offer(stopped, Message("Say them"), partial(self._say_again, unsaid))
        elif self.queue and self.services.machine.resting:
            self._say_next()  # These lines waited for a recording to end.

    def _say_again(self, texts: list[str]) -> None:
        self.queue += map(self.sounds.line, texts)
        self._say_next()

    def _on_said(self, _: object = None) -> None:
        self._saying = None
        self.services.machine.set_talking(False)
        for notice in self.queue.pop(0).notices:
            self.services.notices.tell(notice)
        self._say_next()

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, DeviceError):
            self.services.notices.report(error)
            self._on_said()
            return
        self._saying = None
        self.services.machine.set_talking(False)
        paused = Message("Talk is paused, and its lines are waiting. {problem}", problem=error.message)
        self._pause = Notice(paused, is_problem=True, offer=Message("Continue"), accept=self.resume)
        self.changed.emit()
        self.services.notices.post(self._pause)
        self.paused.emit()
        self.outputs.look()

    def _end_pause(self) -> None:
        pause, self._pause = self._pause, None
        if pause:
            self.services.notices.dismiss(pause)

    def _on_phrases(self) -> None:
        self.sounds.keep_ready([phrase.text for phrase in sorted(self.phrases.all, key=lambda phrase: not phrase.key)])

    def _forget_last_line(self) -> None:
        self.last_line = ""
        self.changed.emit()
