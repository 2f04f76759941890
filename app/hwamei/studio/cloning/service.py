"""Making a voice from a recording, and bringing it closer."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from hwamei.audio.clip import Clip
from hwamei.audio.contour import Contour
from hwamei.errors import InputError, Message, StorageError
from hwamei.job import Job
from hwamei.settings import SettingsFile
from hwamei.studio.cloning.refining import Outcome, Refining, check_readable, refinable
from hwamei.studio.enrolment.references import MAX_GIVEN_CHARACTERS, CleanRecording
from hwamei.studio.enrolment.speakers import cache_stamp
from hwamei.studio.enrolment.transcripts import language_of
from hwamei.studio.models import Models
from hwamei.studio.runtime.pool import ModelPool
from hwamei.studio.speech.service import Speech
from hwamei.studio.synthesis.options import resolve_voice
from hwamei.studio.voices import VoiceCatalogue
from hwamei.voices import metadata
from hwamei.voices.cache import to_npz
from hwamei.voices.recording import MAX_FURTHER_RATE_HZ, MAX_SPEECH_S, from_flac, to_flac
from hwamei.voices.voice import Voice, VoiceSettings


class Cloning:
    """Makes, extends and refines recorded voices, for every front end."""

    def __init__(
        self, voices: VoiceCatalogue, models: Models, speech: Speech, settings: SettingsFile, pool: ModelPool
    ) -> None:
        self._voices = voices
        self._models = models
        self._speech = speech
        self._settings = settings
        self._pool = pool
        self._refining = Refining(voices, models, pool)

    def clone(
        self,
        source: Path | Clip,
        name: str,
        *,
        transcript: str | None = None,
        script: str | None = None,
        span_s: tuple[float, float] | None = None,
        engine: str | None = None,
        fetch_recogniser: bool = True,
        job: Job | None = None,
    ) -> Voice:
        """Makes and stores a voice. The caller has the speaker's consent. Advice arrives as notices.

        The instant voice is made from one excerpt. The rest of the speaker's clean speech is stored for refining.
        `transcript` is what was said and `script` what was meant to be read. Either is checked against the recording
        if the recogniser is installed. A transcript causes its download only if it covers more than the excerpt used.
        """
        from hwamei.audio.recording.excerpt import (  # Brings in the decoders, unlike speaking.
            read_contour,
            read_excerpt,
        )
        from hwamei.studio.cloning.accent import sounds_british

        job = job or Job()
        expected = metadata.checked_transcript(transcript or script or "", MAX_GIVEN_CHARACTERS)
        settings = VoiceSettings(engine=engine or "")
        voice = Voice("", self._voices.free_name(name), "recorded", "en", consent=True, settings=settings)
        resolved = resolve_voice(voice)
        contour = read_contour(source, job)
        excerpt = read_excerpt(source, span_s, job, contour)
        flac = to_flac(excerpt)
        # The voice is made from what is stored, so that a rebuilt cache gives the same voice.
        recording = CleanRecording(from_flac(flac), self._pool)
        for advice in recording.assessment.advice:
            job.notify(advice)
        loaded = self._models.engine(resolved, job)
        needs_recogniser = not transcript or not recording.could_hold(expected)
        words = recording.find_words(expected, fetch_recogniser and needs_recogniser, job)
        language = language_of(words or expected) if words or expected else self._likely_language(voice.name)
        voice = dataclasses.replace(voice, transcript=words, language=language)
        if language == "en" and recording.heard and sounds_british(recording.heard.embedding):
            voice = dataclasses.replace(voice, settings=dataclasses.replace(settings, accent="british"))
            job.notify(Message("The recording sounds British, so the voice has a British accent. You can change that."))
        enrolment = recording.enrol(loaded, words, voice.language, job)
        rest = _rest_of(source, contour, excerpt, job)
        job.check()
        voice = self._voices.add(voice, flac, {resolved.info.id: to_npz(enrolment, cache_stamp(loaded, voice))})
        try:
            for clip in rest:
                voice = self._voices.add_recording(voice.id, clip, voice.language)
        except StorageError as error:
            job.notify(Message("The rest of the recording could not be kept. {reason}", reason=error.message))
        return voice

    def check(self, sources: Sequence[Path | Clip], engine: str | None, *, refine: bool) -> None:
        """Raises now what would stop `teach` or `refine` after the voice was made."""
        if refine:
            refinable(Voice("", "", "recorded", "en", settings=VoiceSettings(engine=engine or "")))
        check_readable(sources)

    def teach(self, voice: Voice, sources: Sequence[Path | Clip], *, script: str = "", job: Job | None = None) -> Voice:
        """Stores the clean speech that the voice does not have yet, for `refine` to learn from. It needs no model.

        `script` is what was meant to be read. A source of another person, or with nothing usable, is refused: with a
        notice if another source is accepted, and otherwise with InputError.
        """
        return self._refining.teach(voice, sources, metadata.checked_transcript(script), job or Job())

    def refine(
        self,
        voice: Voice,
        sources: Sequence[Path | Clip] = (),
        *,
        transcript: str | None = None,
        fetch_recogniser: bool = True,
        job: Job | None = None,
    ) -> Outcome:
        """Learns from all of the voice's recordings and these, which takes minutes. Speech goes first meanwhile.

        The new recordings are stored at once, and stay whatever follows. `transcript` may cover any of them.
        """
        job, expected = job or Job(), metadata.checked_transcript(transcript or "", MAX_GIVEN_CHARACTERS)
        refinable(voice if voice.kind == "builtin" else self._voices.get(voice.id))
        if sources:
            self.teach(voice, sources, job=job)
        return self._refining.refine(voice, expected, fetch_recogniser, job)

    def _likely_language(self, name: str) -> str:
        """For a recording whose words are not known. A Chinese name or window is the only sign of Chinese."""
        return "zh" if self._settings.load().interface_language.startswith("zh") else language_of(name)

    def set_transcript(self, voice: Voice, transcript: str, job: Job | None = None, *, learn: bool = True) -> Voice:
        """The voice is learnt from these words, now or when it next speaks. If it fails now, nothing changes."""
        if voice.kind != "recorded":
            raise InputError("“{name}” has no recording, so it has no transcript.", name=voice.name)
        job, transcript = job or Job(), metadata.checked_transcript(transcript)
        language = language_of(transcript) if transcript else voice.language
        if learn:
            changed = dataclasses.replace(voice, transcript=transcript, language=language)
            self._speech.prepare(resolve_voice(changed), job)
        stored = self._voices.set_transcript(voice.id, transcript, language)
        if stored.refined and transcript != voice.transcript:
            job.notify(
                Message("“{name}” was refined with the old words. Refine it again to use these.", name=voice.name)
            )
        return stored


def _rest_of(source: Path | Clip, contour: Contour, excerpt: Clip, job: Job) -> list[Clip]:
    """The speaker's clean speech outside `excerpt`, as much as a voice holds."""
    from hwamei.audio.recording.speaker_filter import SHORTEST_S, SpeakerFilter

    if contour.duration_s - excerpt.duration_s < SHORTEST_S:
        return []
    try:
        # The voice is left short of full, which would refuse the same file when it is given again for refining.
        clips = SpeakerFilter([excerpt], MAX_SPEECH_S - SHORTEST_S).segments(source, job, contour)
        return [clip.resampled(min(clip.rate_hz, MAX_FURTHER_RATE_HZ)) for clip in clips]
    except InputError as error:
        job.notify(Message("The rest of the recording could not be kept. {reason}", reason=error.message))
        return []
