"""Says Talk's lines in turn while the next ones are typed."""

from functools import partial

from PySide6.QtCore import Signal

from hwamei.errors import DeviceError, Message
from hwamei.job import Job
from hwamei.talk.completion import Completion, Vocabulary, completions
from hwamei.talk.lines import MAX_LINE_CHARACTERS, checked_line
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.playback import PlaybackDriver
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.talk.controllers.memory import LineHistory, SavedPhrases
from hwamei.ui.talk.controllers.outputs import Outputs
from hwamei.ui.talk.controllers.phrases import Phrase
from hwamei.ui.talk.controllers.recorder import PhraseRecorder
from hwamei.ui.talk.controllers.sounds import LineSounds, TalkLine
from hwamei.ui.talk.controllers.voice import TalkVoice
from hwamei.ui.voices.controllers.selection import VoiceSelection

MOST_COMPLETIONS = 5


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
        self.outputs = Outputs(services)
        self.history = LineHistory(services)
        self.phrases = SavedPhrases(services)
        self.recorder = PhraseRecorder(services, self.phrases)
        self.sounds = LineSounds(services, self.voice, self.phrases.recordings)
        self.queue: list[TalkLine] = []
        """The first is being said."""
        self.last_line = ""
        self.draft = ""
        """What is typed and not yet sent, which outlives the widgets."""
        self.is_draft_pasted = False
        self.is_last_private = False
        self.global_keys_fault: Message | None = None
        self._last_recording = ""
        self._vocabulary = Vocabulary({})
        self._was_opened = False
        self._driver: PlaybackDriver | None = None
        self._saying: Job | None = None
        self._making: Job | None = None
        self._pause: Notice | None = None
        self.phrases.changed.connect(self._on_phrases)
        self.history.cleared.connect(self._forget_last_line)
        self.voice.changed.connect(self._say_next)
        services.machine.changed.connect(self._on_state)
        services.preferences.watch(self._apply_volume, "talk_volume")

    @property
    def is_paused(self) -> bool:
        return self._pause is not None

    @property
    def is_speaking(self) -> bool:
        return self._saying is not None and (self._can_make(self.queue[0]) or bool(self.queue[0].made))

    def open(self) -> None:
        """Loads the history, phrases, outputs and common words. Until then Talk costs nothing."""
        self.voice.begin_use()
        self.history.load()
        self.phrases.load()
        self.outputs.look()
        if not self._was_opened:
            self._was_opened = True
            self.services.tasks.start(lambda _: Vocabulary.load(), partial(setattr, self, "_vocabulary"))
            self.services.tasks.start(lambda _: self.phrases.deleted())  # This empties the bin of what is due.
        self.opened.emit()

    def say(self, text: str, *, is_private: bool = False, recording: str = "") -> bool:
        """Queues a line, or says why it cannot and returns False.

        A private line stays out of the history, and so does the label of a recording.
        """
        self.voice.begin_use()
        with self.services.notices.reporting():
            text = checked_line(text)
            self.queue.append(self.sounds.line(text, recording))
            self.last_line, self.is_last_private, self._last_recording = text, is_private, recording
            self._say_next()
            if not (is_private or recording):
                self.history.add(text)
            return True
        return False

    def say_phrase(self, phrase: Phrase) -> None:
        self.say(phrase.text, recording=phrase.recording)

    def repeat(self) -> None:
        if self.last_line:
            self.say(self.last_line, is_private=self.is_last_private, recording=self._last_recording)

    def stop(self) -> None:
        for job in filter(None, (self._saying, self._making)):
            job.cancel()
        self._saying = self._making = self._driver = None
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
        was_typed = self.last_line and not (self.is_last_private or self._last_recording)
        return self.history.lines or ([self.last_line] if was_typed else [])

    def completions(self, typed: str) -> list[Completion]:
        """Completes from the phrases and the history as they are now, so nothing is learnt that those do not hold."""
        if not 0 < len(typed) <= MAX_LINE_CHARACTERS:
            return []
        known = [*(phrase.text for phrase in self.phrases.all if not phrase.recording), *self.history.lines]
        return completions(typed, known, self._vocabulary, MOST_COMPLETIONS)

    def close(self) -> None:
        self.stop()
        self.history.save()
        self.outputs.close()

    def _say_next(self) -> None:
        """Starts making the next line that has no sound, and playing the first, as far as each can go ahead."""
        if self.queue and not self._pause:
            self.services.playback.stop()
        unmade = next((line for line in self.queue if not line.is_whole), None)
        if unmade and self._can_make(unmade) and not self._making:
            self._making = self.sounds.make(unmade, self._on_made)
        if self.queue and not (self._saying or self._pause) and self.services.machine.set_talking(True):
            driver = self._driver = PlaybackDriver(
                self.queue[0], partial(self.outputs.player, settings=self.services.preferences.values)
            )
            self._saying = self.services.tasks.start(driver.play, self._on_said, on_failure=self._on_failed)
        self.changed.emit()

    def _can_make(self, line: TalkLine) -> bool:
        return self.voice.is_ready or bool(line.recording)

    def _apply_volume(self) -> None:
        if self._driver and self._driver.player:
            self._driver.player.volume = self.services.preferences.values.talk_volume

    def _on_made(self, _: None) -> None:
        self._making = None
        self._say_next()

    def _on_state(self) -> None:
        if self._saying and not self.services.machine.talking:
            unsaid = [(line.text, line.recording) for line in self.queue]
            self.stop()
            stopped = Message("Talk was stopped. Lines not finished: {count}", count=len(unsaid))
            self.services.notices.ask(stopped, Message("Say them"), partial(self._say_again, unsaid))
        elif self.queue and self.services.machine.resting:
            self._say_next()  # These lines waited for a recording to end.

    def _say_again(self, unsaid: list[tuple[str, str]]) -> None:
        self.queue += [self.sounds.line(*each) for each in unsaid]
        self._say_next()

    def _on_said(self, _: object = None) -> None:
        self._saying = self._driver = None
        self.services.machine.set_talking(False)
        for notice in self.queue.pop(0).notices:
            self.services.notices.warn(notice)
        self._say_next()

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, DeviceError):
            self.services.notices.report(error)
            self._on_said()
            return
        self._saying = self._driver = None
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
        self.sounds.keep_ready(sorted(self.phrases.all, key=lambda phrase: not phrase.key))

    def _forget_last_line(self) -> None:
        self.last_line = ""
        self.changed.emit()
