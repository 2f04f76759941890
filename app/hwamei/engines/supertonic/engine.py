"""Says sentences with Supertonic. Nothing streams within a passage of up to 300 characters."""

import unicodedata
import weakref
from collections.abc import Iterator

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.languages import language_of
from hwamei.engines.loudness import SPEECH_RMS, frames_of, near_loudest, power_of
from hwamei.engines.protocol import LANGUAGE_OPTION, Block, Delivery, Enrolment, Reference, Speaker
from hwamei.engines.splitting import split_to_fit
from hwamei.engines.supertonic import letters
from hwamei.engines.supertonic.network import SupertonicNetwork, VoiceStyle
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.text.units import Sentence

# The makers' default, so it is what the voices were meant to sound like.
_NORMAL_SPEED = 1.05
_GAP_S = 0.15
_LEVEL_TEXT = "<en>This sentence sets the level of the voice.</en>"
_LEVEL_STEPS = 4
_FRAME_S = 0.01
_SPEECH_RANGE_DB = 35
_AUDIBLE_RANGE_DB = 50
_EDGE_FRAMES = 4


class SupertonicEngine:
    def __init__(self, network: SupertonicNetwork) -> None:
        self.rate_hz = network.rate_hz
        self._network = network
        self._frame_samples = round(_FRAME_S * self.rate_hz)
        self._voices: weakref.WeakKeyDictionary[Speaker, tuple[VoiceStyle, float]] = weakref.WeakKeyDictionary()

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        raise InputError("Supertonic cannot clone. Choose another engine.")

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        if speaker not in self._voices:
            self._voices[speaker] = self._prepared(speaker, job)
        style, gain = self._voices[speaker]
        language = language_of(sentence, str(delivery.options[LANGUAGE_OPTION]))
        text = letters.text_of(sentence, language)
        self._report_unknown_letters(text, job)
        random, steps = np.random.default_rng(delivery.seed), int(delivery.options["steps"])
        passages = split_to_fit(text, lambda passage: len(passage) <= letters.longest_characters(language))
        for number, passage in enumerate(passages, 1):
            tagged = letters.tagged(passage, language)
            samples = self._network.render(tagged, style, delivery.speed * _NORMAL_SPEED, steps, random, job)
            is_last = number == len(passages)
            gap_samples = 0 if is_last else round(_GAP_S * self.rate_hz)
            yield Block(np.pad(self._trimmed(samples) * gain, (0, gap_samples)), remaining_s=0 if is_last else None)

    def _prepared(self, speaker: Speaker, job: Job) -> tuple[VoiceStyle, float]:
        """One gain per voice keeps the difference between a whisper and a shout."""
        styles = [self._network.style(preset_id.rpartition("_")[2].upper()) for preset_id in speaker.blend]
        weights = np.array(list(speaker.blend.values()), np.float32)
        style = VoiceStyle(
            np.average([style.sound for style in styles], axis=0, weights=weights),
            np.average([style.timing for style in styles], axis=0, weights=weights),
        )
        random = np.random.default_rng(0)
        samples = self._network.render(_LEVEL_TEXT, style, _NORMAL_SPEED, _LEVEL_STEPS, random, job)
        power = power_of(frames_of(samples, self._frame_samples))
        speech_rms = float(np.sqrt(power[near_loudest(power, _SPEECH_RANGE_DB)].mean()))
        return style, SPEECH_RMS / max(speech_rms, 1e-3)

    def _trimmed(self, samples: Samples) -> Samples:
        power = power_of(frames_of(samples, self._frame_samples))
        audible = np.flatnonzero(near_loudest(power, _AUDIBLE_RANGE_DB))
        first, end = max(0, audible[0] - _EDGE_FRAMES), audible[-1] + 1 + _EDGE_FRAMES
        return samples[first * self._frame_samples : end * self._frame_samples]

    def _report_unknown_letters(self, text: str, job: Job) -> None:
        decomposed = unicodedata.normalize("NFKD", text)
        if unknown := [
            letter for letter in dict.fromkeys(decomposed) if letter.isalnum() and not self._network.knows(letter)
        ]:
            job.notify(
                Message(
                    "Supertonic does not know these letters and leaves them out: {letters}", letters=" ".join(unknown)
                )
            )
