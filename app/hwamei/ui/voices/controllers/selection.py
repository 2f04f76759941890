"""Lists, selects and changes the voices."""

import itertools
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from hwamei.errors import HwameiError, Message
from hwamei.job import Job, Progress
from hwamei.models.catalogue import Model
from hwamei.studio.synthesis.options import SpeechOptions, engine_of, resolve_voice
from hwamei.ui.core.notices import Notice, Scope
from hwamei.ui.core.places import Place
from hwamei.ui.core.services import Controller, Services
from hwamei.ui.core.tasks import make_timer
from hwamei.ui.translation import current_language
from hwamei.voices.bin import RemovedRecording
from hwamei.voices.voice import FurtherRecording, StoredRefinement, Voice

_POLL_MS = 1000

Deleted = Voice | RemovedRecording


class VoiceSelection(Controller):
    """Holds the list of voices and the selected one, which is the current place's, and loads its engine."""

    listed = Signal()
    selection_changed = Signal()
    """Another voice is selected, or the selected one has changed."""
    readiness_changed = Signal()
    saved = Signal()
    """A change to a voice has been stored."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.all: list[Voice] = []
        self.deleted: list[Deleted] = []
        """What is in the bin: the voices, the last deleted first, and then recordings of the listed voices."""
        self.selected: Voice | None = None
        self.missing: list[Model] = []
        """What has to be downloaded before the selected voice can speak."""
        self.loading: Progress | None = None
        self.fault: Message | None = None
        """Why the selected voice could not be loaded."""
        self._library = services.studio.voices
        self._listing = self._preparing = Job()
        self._revision: str | None = None
        self.wanted_id = services.preferences.values.voice
        self._told_problems: set[Message] = set()
        self._warm: dict[str, object] = {}
        """By engine, the options that it was last loaded with."""
        self._warming: tuple[str, object] | None = None
        self._awaited: tuple[str, Callable[[Voice], object]] | None = None
        self._undo_offers: dict[str, Notice] = {}
        self._timer = make_timer(self, _POLL_MS, self._poll, repeats=True)
        services.preferences.changed.connect(self._on_preferences)

    @property
    def can_undo_delete(self) -> bool:
        return any(isinstance(entry, Voice) for entry in self.deleted)

    def unused_name(self, name: str) -> str:
        taken = {voice.name for voice in self.all}
        numbered = (f"{name} {number}" for number in itertools.count(2))
        return next(candidate for candidate in itertools.chain([name], numbered) if candidate not in taken)

    def current(self, voice: Voice) -> Voice:
        """Returns the voice as it was last listed."""
        return next((other for other in self.all if other.id == voice.id), voice)

    def reload(self, select: Voice | None = None, when_ready: Callable[[Voice], object] | None = None) -> None:
        """Lists the voices again. `when_ready` is called once `select` can speak, if it is still selected."""
        if select and self.services.places.current is Place.VOICES:
            self.wanted_id = select.id
            self._awaited = (select.id, when_ready) if when_ready else None
        self._revision = self._library.revision()
        self._listing.cancel()
        self._listing = self.services.tasks.start(self._list, self._on_listed)
        self._timer.start()

    def select(self, voice: Voice) -> None:
        self.wanted_id = voice.id
        if self._awaited and self._awaited[0] != voice.id:
            self._awaited = None
        if self.services.places.current is Place.VOICES or not self.services.preferences.values.voice:
            self.services.preferences.change(voice=voice.id, at_once=False)
        if voice != self.selected:
            self.selected = voice
            self.prepare()
            self.selection_changed.emit()

    def want(self, *voice_ids: str) -> None:
        """Selects the first of these voices that exists, now or once the voices are listed."""
        if voice := next((voice for voice_id in voice_ids for voice in self.all if voice.id == voice_id), None):
            self.select(voice)
        elif not self.all:
            self.wanted_id = next(filter(None, voice_ids), self.wanted_id)

    def prepare(self, *, afresh: bool = False) -> None:
        """Loads the selected voice's engine, unless something must be downloaded first."""
        if afresh:
            self._warm, self._warming = {}, None
        if not (voice := self.selected):
            return
        engine = (engine_of(voice), dict(voice.settings.options))
        self._assess(voice)
        must_load = not (self.missing or self.fault) and self._warm.get(engine[0]) != engine[1]
        if not must_load or engine != self._warming:
            self._preparing.cancel()
            self._warming, self.loading = None, None
        if must_load and not self._warming:
            self._warming, self.loading = engine, Progress(Message("Loading the voice"), 0, 0)
            self._preparing = self.services.tasks.start(
                lambda job: self.services.studio.speech.warm_up(SpeechOptions(voice), job),
                self._on_loaded,
                on_failure=self._on_load_failed,
                on_progress=self._on_load_progress,
            )
        self._publish_readiness()

    def forget_engine(self, engine_id: str) -> None:
        """Loads an engine and lists the voices again, after its models or its server have changed."""
        self._warm.pop(engine_id, None)
        self.prepare()
        self.reload()

    def rename(self, voice: Voice, name: str) -> None:
        self._change(lambda _: self._library.rename(voice.id, name))

    def use_refined(self, voice: Voice, refined: bool) -> None:
        self._change(lambda _: self._library.set_refined(voice.id, refined))

    def use_refinement(self, voice: Voice, engine_id: str, refinement: StoredRefinement) -> None:
        self._change(lambda _: self._library.use_refinement(voice.id, engine_id, refinement))

    def save(self, stored: Voice | None, wanted: Voice) -> None:
        """Stores a new design, or the changes to a voice. Learning it again from a new transcript can take a while."""

        def store(job: Job) -> Voice:
            if stored is None:
                return self._library.design(wanted.name, wanted.settings, wanted.language)
            voice = self._library.rename(stored.id, wanted.name) if wanted.name != stored.name else stored
            voice = self._library.adjust(voice, wanted.settings, job)
            if wanted.transcript == stored.transcript:
                return voice
            # An engine that is not downloaded yet learns the voice once it is.
            is_ready = not self.services.studio.models.missing(voice)
            return self.services.studio.cloning.set_transcript(voice, wanted.transcript, job, learn=is_ready)

        self.services.activities.start(f"voice {wanted.id}", Message("Saving the voice"), store, self._on_saved)

    def import_file(self, path: Path) -> None:
        self._change(lambda job: self._library.import_file(path, job))

    def export(self, voice: Voice, path: Path) -> None:
        done = Message("“{name}” is saved as {path}.", name=voice.name, path=path)
        self.services.tasks.start(
            lambda job: self._library.export(voice.id, path, job),
            lambda _: self.services.notices.tell(done),
        )

    def delete(self, voice: Voice) -> None:
        message = Message("“{name}” was deleted.", name=voice.name)
        self.services.tasks.start(
            lambda job: self._library.delete(voice.id, job=job),
            lambda _: self._offer_undo(voice, message),
        )

    def remove_recording(self, voice: Voice, item: FurtherRecording) -> None:
        position = voice.further_recordings.index(item)
        message = Message("Recording {number} of “{name}” was removed.", number=position + 2, name=voice.name)
        self.services.tasks.start(
            lambda _: self._library.remove_recordings(voice.id, [item.digest]),
            lambda _: self._offer_undo(RemovedRecording(voice.id, item, position), message),
        )

    def undo_delete(self) -> None:
        """Restores the voice that was deleted last."""
        if self.can_undo_delete:
            self.restore(self.deleted[0])

    def restore(self, entry: Deleted) -> None:
        self._withdraw_undo(entry)
        if isinstance(entry, Voice):
            self._change(lambda job: self._library.restore(entry.id, job))
        else:
            self.services.tasks.start(lambda _: self._library.restore_recording(entry), on_end=self.reload)

    def erase(self, entry: Deleted) -> None:
        """Erases something in the bin for good, unless it has been restored since it was listed."""

        def erase(job: Job) -> None:
            if isinstance(entry, Voice):
                if entry.id not in self._library.ids():
                    self._library.delete(entry.id, forever=True, job=job)
            elif entry in self._library.removed_recordings(self._library.get(entry.voice_id)):
                self._library.remove_recordings(entry.voice_id, [entry.recording.digest], forever=True)

        self._withdraw_undo(entry)
        self.services.tasks.start(erase, on_end=self.reload)

    def _offer_undo(self, entry: Deleted, message: Message) -> None:
        notice = Notice(message, offer=Message("Undo"), accept=partial(self.restore, entry), is_passing=True)
        self._undo_offers[_key_of(entry)] = notice
        self.services.notices.post(notice)
        self.reload()

    def _withdraw_undo(self, entry: Deleted) -> None:
        if notice := self._undo_offers.pop(_key_of(entry), None):
            self.services.notices.dismiss(notice)

    def _change(self, change: Callable[[Job], Voice]) -> None:
        self.services.tasks.start(change, self._on_saved)

    def _on_saved(self, voice: Voice) -> None:
        self.reload(voice, self._learn_ahead)
        self.saved.emit()

    def _learn_ahead(self, voice: Voice) -> None:
        """Enrols an imported or changed voice in the background. A failure is told when it is to speak."""
        if voice.kind == "recorded":
            self.services.tasks.start(
                lambda job: self.services.studio.speech.prepare(resolve_voice(voice), job), on_failure=lambda _: None
            )

    def _on_preferences(self, names: set[str]) -> None:
        if names & {"threads", "models_folder"}:
            self.prepare(afresh=True)
            self.reload()

    def _poll(self) -> None:
        if self._library.revision() != self._revision:
            self.reload()
        elif self.missing and self.selected and self.services.studio.models.missing(self.selected) != self.missing:
            self.prepare()

    def _list(self, _: Job) -> tuple[list[Voice], list[Deleted], tuple[Message, ...]]:
        own = self._library.scan()
        removed = [entry for voice in own.voices for entry in self._library.removed_recordings(voice)]
        return self._library.all(), [*self._library.deleted().voices, *removed], own.problems

    def _on_listed(self, listing: tuple[list[Voice], list[Deleted], tuple[Message, ...]]) -> None:
        self.all, self.deleted, problems = listing
        with self.services.notices.within(Scope(Place.VOICES)):
            self._told_problems = self.services.notices.post_problems(problems, self._told_problems)
        self.select(min(self.all, key=partial(_unsuitability, self.wanted_id)))
        self.listed.emit()
        self._call_if_ready()

    def _assess(self, voice: Voice) -> None:
        try:
            self.missing, self.fault = self.services.studio.models.missing(voice), None
        except HwameiError as error:
            self.missing, self.fault = [], error.message

    def _on_load_progress(self, progress: Progress) -> None:
        self.loading = progress
        self.readiness_changed.emit()

    def _on_loaded(self, _: None) -> None:
        assert self._warming
        self._warm[self._warming[0]] = self._warming[1]
        self.prepare()
        self._call_if_ready()

    def _call_if_ready(self) -> None:
        if self._awaited and self.selected and self.selected.id == self._awaited[0] and not self.loading:
            (_, call), self._awaited = self._awaited, None
            if not (self.missing or self.fault):
                call(self.selected)

    def _on_load_failed(self, error: Exception) -> None:
        assert self.selected
        self._warming, self.loading = None, None
        self._assess(self.selected)
        if isinstance(error, HwameiError):
            self.fault = error.message
        else:
            self.fault = Message("The voice could not be loaded.")
            self.services.notices.report(error)
        self._publish_readiness()

    def _publish_readiness(self) -> None:
        self.services.machine.set_voice_ready(not (self.missing or self.fault or self.loading))
        self.readiness_changed.emit()


def _key_of(entry: Deleted) -> str:
    return entry.id if isinstance(entry, Voice) else f"{entry.voice_id} {entry.recording.digest}"


def _unsuitability(wanted_id: str, voice: Voice) -> tuple[bool, bool]:
    """Ranks a voice: the wanted one first, then the user's own, then those in the interface's language."""
    return voice.id != wanted_id, voice.kind == "builtin" and voice.language != current_language()
