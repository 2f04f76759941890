"""Enrols a voice as a prompt, and speaks by continuing it."""

from collections.abc import Iterator, Sequence

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.engines.lux import INFO, STEPS, duration
from hwamei.engines.lux.features import FRAMES_PER_S, RATE_HZ, Mel, log_mel
from hwamei.engines.lux.pieces import pieces_of
from hwamei.engines.lux.prompt import LONGEST_PAUSE_S, choose_prompt
from hwamei.engines.lux.sampler import Sampler
from hwamei.engines.lux.silence import tightened
from hwamei.engines.lux.tokens import Tokenizer
from hwamei.engines.lux.vocoder import LuxVocoder
from hwamei.engines.protocol import Block, Delivery, Enrolment, Reference, Speaker
from hwamei.errors import EngineError, InputError, Message
from hwamei.job import Job
from hwamei.text.units import Sentence

_LEVEL = 0.1
"""The RMS of a prompt, as in training, and of the speech that is made."""
_PROMPT_RANGE_DB = 35
_PROMPT_EDGE_S = 0.1
# The makers' guard against the prompt running on into the new speech.
_PROMPT_SILENCE_S = 0.2
_PROMPT_LIMITS_S = (0.8, 12.0)

_CUT_OFF_WITHIN_DB = 15
_SECOND_TRY_FACTOR = 1.2
_PADDING_FRAMES = 8
_PADDING_FADE = 1.0
"""Per frame, in the logarithm of the magnitude."""

_SPEECH_RANGE_DB = 45
_SPEECH_EDGE_S = 0.04
_LONGEST_GAP_S = 0.5
_BETWEEN_PIECES_S = 0.15
_SILENT_LEVEL = 1e-3
_MOST_GAIN = 3.0
_HIGHEST_PEAK = 0.98


class LuxEngine:
    def __init__(self, tokenizer: Tokenizer, sampler: Sampler, vocoder: LuxVocoder) -> None:
        self._tokenizer = tokenizer
        self._sampler = sampler
        self._vocoder = vocoder

    @property
    def rate_hz(self) -> int:
        return self._vocoder.rate_hz

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        job.check()
        if not reference.heard:
            raise _unusable_recording()
        prompt = choose_prompt(reference)
        tokens = self._tokenizer.tokens(prompt.words)
        if not tokens or prompt.clip.duration_s < _PROMPT_LIMITS_S[0]:
            raise _unusable_recording()
        samples = tightened(prompt.clip.resampled(RATE_HZ), _PROMPT_RANGE_DB, _PROMPT_EDGE_S, LONGEST_PAUSE_S)
        length_s = len(samples) / RATE_HZ
        if not _PROMPT_LIMITS_S[0] <= length_s <= _PROMPT_LIMITS_S[1]:
            raise _unusable_recording()
        if not prompt.is_cut_at_pauses:
            job.notify(Message("The recording has few pauses, so LuxTTS may lose words. Pause between sentences."))
        samples = np.pad(samples, (0, round(_PROMPT_SILENCE_S * RATE_HZ)))
        return {
            "mel": log_mel(samples * (_LEVEL / _rms(samples))),
            "tokens": np.array(self._tokenizer.ids(tokens)),
            "slowness": np.array(duration.slowness(tokens, length_s - 2 * _PROMPT_EDGE_S)),
        }

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        enrolment = speaker.enrolment
        if enrolment is None:
            raise InputError("{engine} speaks only in a recorded voice. Choose one.", engine=INFO.title)
        pieces = pieces_of(sentence.words, self._tokenizer)
        frames = [duration.frames_for(tokens, float(enrolment["slowness"]), delivery.speed) for tokens in pieces]
        for index, tokens in enumerate(pieces):
            mel = self._say(enrolment, self._tokenizer.ids(tokens), frames[index], delivery, job)
            samples = self._sound_of(mel, job)
            if index + 1 < len(pieces):
                samples = np.pad(samples, (0, round(_BETWEEN_PIECES_S / delivery.speed * self.rate_hz)))
            yield Block(samples, remaining_s=sum(frames[index + 1 :]) / FRAMES_PER_S)

    def _say(self, enrolment: Enrolment, ids: Sequence[int], frames: int, delivery: Delivery, job: Job) -> Mel:
        """Tries once more, with more time, if the time ran out in the middle of a sound."""
        prompt = enrolment["mel"]
        rng = np.random.default_rng([delivery.seed % 2**64, *ids])
        for allowed in (frames, round(frames * _SECOND_TRY_FACTOR)):
            text = self._sampler.encode(enrolment["tokens"].tolist(), len(prompt), ids, allowed, job)
            mel = self._sampler.sample(prompt, text, int(delivery.options[STEPS.name]), rng, job)
            if not _is_cut_off(mel):
                break
        return mel

    def _sound_of(self, mel: Mel, job: Job) -> Samples:
        # The vocoder swallows what lies at the very edge, so each end is led out by fading copies of its frame.
        fade = np.pad(np.zeros(len(mel)), _PADDING_FRAMES, "linear_ramp", end_values=_PADDING_FADE * _PADDING_FRAMES)
        padded = np.pad(mel, ((_PADDING_FRAMES, _PADDING_FRAMES), (0, 0)), "edge") - fade[:, np.newaxis]
        clip = Clip(self._vocoder.vocode(padded.astype(np.float32), job), self.rate_hz)
        samples = tightened(clip, _SPEECH_RANGE_DB, _SPEECH_EDGE_S, _LONGEST_GAP_S)
        if not len(samples) or _rms(samples) < _SILENT_LEVEL:
            raise EngineError("it made no sound")
        return samples * min(_LEVEL / _rms(samples), _MOST_GAIN, _HIGHEST_PEAK / float(np.abs(samples).max()))


def _is_cut_off(mel: Mel) -> bool:
    levels_db = 20 * np.log10(np.exp(mel).sum(axis=1) + 1e-9)
    return bool(levels_db[-2:].min() > np.percentile(levels_db, 90) - _CUT_OFF_WITHIN_DB)


def _rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples))))


def _unusable_recording() -> InputError:
    return InputError(
        "{engine} found no passage of Chinese or English in the recording to learn from. Check its transcript.",
        engine=INFO.title,
    )
