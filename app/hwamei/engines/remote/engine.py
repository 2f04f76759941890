"""Speaks sentences through the server, and uploads a voice's recording whenever the server lacks it."""

import dataclasses
import hashlib
import io
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import soundfile

from hwamei.engines import languages
from hwamei.engines.protocol import LANGUAGE_OPTION, Block, Delivery, Enrolment, OptionValue, Reference, Speaker
from hwamei.engines.remote import DESCRIPTION, LANGUAGE_NAMES, SAMPLING, VOICE_PREFIX, WAIT
from hwamei.engines.remote.client import REGISTERED_PREFIX, Client
from hwamei.engines.remote.completeness import CompletenessCheck
from hwamei.engines.remote.connection import Connection
from hwamei.engines.remote.sound import RATE_HZ, samples_of, trimmed
from hwamei.engines.remote.uploads import Uploads
from hwamei.errors import EngineError, Message
from hwamei.job import CancellableLock, Job
from hwamei.models.transfer import TransferError
from hwamei.text.markup import without_markup
from hwamei.text.scripts import joined_lines
from hwamei.text.units import Sentence

_LONGEST_OPENING_S = 20
_LONGEST_CHARACTER_S = 0.6
# Stereo floats at 48 kHz.
_MOST_BYTES_PER_S = 384_000
_INVALID = (400, 422)

_Fields = Mapping[str, OptionValue]


class RemoteEngine:
    """The engine that speaks through a server. Unlike a local one, several threads may use it at once."""

    rate_hz = RATE_HZ

    def __init__(
        self,
        connection: Connection,
        uploads: Uploads,
        names_in_use: Callable[[], set[str]],
        before_sending: Callable[[], None],
        preset_names: Mapping[str, str],
    ) -> None:
        """`names_in_use` gives the recordings that may stay on the server. `before_sending` raises to forbid one."""
        self._uploads = uploads
        self._preset_names = preset_names
        self._names_in_use = names_in_use
        self._unremovable: set[str] = set()
        # Another Hwamei breaks the connection when a sentence fails.
        self._completeness = CompletenessCheck(checks_endings=not connection.follows_speed)
        self._connection = connection
        self._client = Client(connection)
        self._before_sending = before_sending
        self._registering = CancellableLock()
        self._registered: set[str] = set()
        self._refused: set[tuple[str, OptionValue]] = set()

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        """Prepares the recording and transcript for upload. Nothing is sent until the voice speaks."""
        wav = io.BytesIO()
        samples = np.clip(reference.clip.resampled(RATE_HZ).samples, -1, 1)
        soundfile.write(wav, samples, RATE_HZ, "PCM_16", format="WAV")
        transcript = joined_lines(without_markup(sentence.text) for sentence in reference.transcript)
        # The name tells nothing of the person, and two users of one server never replace each other's voice.
        digest = hashlib.sha256(wav.getvalue() + transcript.encode()).hexdigest()[:16]
        return {
            "name": np.array(REGISTERED_PREFIX + digest),
            "wav": np.frombuffer(wav.getvalue(), np.uint8),
            "transcript": np.array(transcript),
        }

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        """Yields the whole sentence's sound, or raises EngineError."""
        language = languages.language_of(sentence, str(delivery.options[LANGUAGE_OPTION]))
        text = " ".join(languages.text_in(sentence, language).split())

        def ask(reseeds: bool) -> Iterator[Block]:
            seed = delivery.seed ^ reseeds  # Flipping a bit stays in the range of seeds.
            return self._reply(text, speaker, dataclasses.replace(delivery, seed=seed), job)

        try:
            yield from self._completeness.whole_sound(text, delivery.speed, ask, streams=delivery.urgent)
        except TransferError as error:
            raise EngineError("{name}: {problem}", name=self._connection.address, problem=error.reason) from error
        # The server is within reach. What it refuses to remove is not asked for again at every sentence.
        if self._uploads.unwanted() - self._unremovable:
            self._uploads.remove_unwanted(job)
            self._unremovable = self._uploads.unwanted()

    def _reply(self, text: str, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        """Yields one reply's sound. A request that is refused or brings none is mended and sent again."""
        enrolment, wait_s = speaker.enrolment, float(delivery.options[WAIT.name])
        voice = str(enrolment["name"]) if enrolment else self._server_voice(speaker)
        if enrolment and not (voice in self._registered and self._uploads.is_kept(voice)):
            self._register(enrolment, wait_s, job)
        fields: dict[str, OptionValue] = {"input": text, "response_format": "pcm"}
        fields |= {"voice": voice} if voice else {}
        fields |= {"instructions": description} if (description := delivery.options[DESCRIPTION.name]) else {}
        fields |= {"speed": delivery.speed} if delivery.speed != 1 else {}
        wanted = _extra_fields(delivery)
        extras = {name: value for name, value in wanted.items() if (name, value) not in self._refused}
        longest_s = (_LONGEST_OPENING_S + len(text) * _LONGEST_CHARACTER_S) / delivery.speed
        may_register, has_sound = bool(enrolment), False
        while True:
            refusal = None
            try:
                with self._client.speech(fields | extras, wait_s, round(longest_s * _MOST_BYTES_PER_S), job) as answer:
                    for samples in trimmed(samples_of(answer, longest_s)):
                        if not has_sound:
                            self._remember_refusals(wanted, extras, job)
                        has_sound = True
                        yield Block(samples, remaining_s=0 if "Content-Length" in answer.headers else None)
                if has_sound:
                    return
            except TransferError as error:
                if not error.status:
                    raise
                refusal = error
            # The server forgets its voices when it restarts.
            if enrolment and may_register and self._register(enrolment, wait_s, job):
                may_register = False
            elif refusal and refusal.status in _INVALID and extras:
                named = [name for name in extras if name in str(refusal.reason)] or list(extras)
                extras = {name: value for name, value in extras.items() if name not in named}
            elif refusal:
                raise refusal
            elif fields["response_format"] == "pcm":
                # qwentts.cpp answers a failed stream with nothing, and gives the reason only when asked for a file.
                fields["response_format"] = "wav"
            else:
                raise TransferError(Message("it made no sound"))

    def _server_voice(self, speaker: Speaker) -> str:
        wanted, listed = next(iter(speaker.blend)), [voice.id for voice in self._connection.voices]
        if wanted.startswith(VOICE_PREFIX):
            return wanted.removeprefix(VOICE_PREFIX) or next(iter(listed), "")
        # Kokoro has an Eric and an Alloy too, and whoever names one for this engine means the server's.
        name = self._preset_names.get(wanted, "").casefold()
        return next((voice_id for voice_id in listed if name and voice_id.casefold() == name), wanted)

    def _register(self, enrolment: Enrolment, wait_s: float, job: Job) -> bool:
        """Uploads the voice if the server lacks it, and returns whether it did."""
        name = str(enrolment["name"])
        is_lacking = not self._client.has_voice(name, job)
        if is_lacking:
            self._before_sending()
            with self._registering.held(job):
                # Another thread may have sent it meanwhile, and Hwamei's server refuses a name that is taken.
                if not self._client.has_voice(name, job):
                    job.report(Message("Sending the recording to {address}", address=self._connection.address))
                    self._uploads.keep(name)  # It may arrive even if the answer does not.
                    self._client.register(name, enrolment["wav"].tobytes(), str(enrolment["transcript"]), wait_s, job)
        self._uploads.keep(name)
        self._uploads.keep_only({name, *self._names_in_use()})
        self._registered.add(name)
        return is_lacking

    def _remember_refusals(self, wanted: _Fields, taken: _Fields, job: Job) -> None:
        refused = {(name, value) for name, value in wanted.items() if name not in taken} - self._refused
        self._refused |= refused
        # The seed 0 is sent unasked, so its refusal is no news.
        if names := ", ".join(sorted(name for name, _ in refused - {("seed", 0)})):
            job.notify(
                Message("The speech server does not take these, so it speaks without them: {names}", names=names)
            )


def _extra_fields(delivery: Delivery) -> _Fields:
    """Returns the request's fields that OpenAI's own API lacks."""
    options = delivery.options
    fields = {option.name: options[option.name] for option in SAMPLING if options[option.name] != option.default}
    if language := LANGUAGE_NAMES.get(str(options[LANGUAGE_OPTION])):
        fields["language"] = language
    return {"seed": delivery.seed, **fields}
