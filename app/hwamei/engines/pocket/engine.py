"""Says sentences with Pocket TTS, one frame of 80 ms after another."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from hwamei.audio.clip import Samples
from hwamei.engines.pocket import prompts
from hwamei.engines.pocket.network import FRAME_SAMPLES, LATENT_SIZE, POSITIONS, RATE_HZ, PocketNetwork
from hwamei.engines.pocket.state import cropped
from hwamei.engines.protocol import Block, Delivery, Enrolment, Reference, Speaker
from hwamei.engines.splitting import split_to_fit
from hwamei.errors import InputError, Message
from hwamei.job import Job
from hwamei.text.units import Sentence

_MOST_TOKENS = 50
_FRAMES_PER_S = RATE_HZ / FRAME_SAMPLES
_FEWEST_FRAMES = 6
# Nobody speaks faster, so an end signalled sooner than this would cut words off.
_FASTEST_CHARACTERS_PER_S = 30
_SLOWEST_TOKENS_PER_S = 3
_SPARE_S = 2
_SHORT_TEXT_WORDS = 4
_FADE_SAMPLES = RATE_HZ // 200
_FRAMES_PER_BLOCK = 4
_SILENT_PEAK = 0.003
_SILENCE_THAT_ENDS_S = 1.0
_VOICE_POSITIONS = "voice_positions"


class PocketEngine:
    rate_hz = RATE_HZ

    def __init__(self, network: PocketNetwork) -> None:
        self._network = network

    def enrol(self, reference: Reference, job: Job) -> Enrolment:
        state, positions = self._network.voice_state(prompts.voice_prompt(reference.clip), job)
        return {**cropped(state), _VOICE_POSITIONS: np.array(positions)}

    def speak(self, sentence: Sentence, speaker: Speaker, delivery: Delivery, job: Job) -> Iterator[Block]:
        if speaker.enrolment is None:
            raise InputError("Pocket TTS has no voices of its own. Choose a recorded voice.")
        random = np.random.default_rng(delivery.seed)
        deviation = np.float32(math.sqrt(float(delivery.options["temperature"])))
        noise = (random.standard_normal((1, LATENT_SIZE)).astype(np.float32) * deviation for _ in itertools.count())
        for passage in split_to_fit(sentence.spoken, self._fits):
            text = prompts.text_prompt(passage)
            sound = self._decoded(self._latents(text, speaker.enrolment, noise, job))
            yield from map(Block, _until_silence(sound, _fewest_frames(text) * FRAME_SAMPLES))

    def _fits(self, passage: str) -> bool:
        return len(self._network.token_ids(prompts.text_prompt(passage))) <= _MOST_TOKENS

    def _latents(self, text: str, voice: Enrolment, noise: Iterator[Samples], job: Job) -> Iterator[Samples]:
        token_ids = self._network.token_ids(text)
        state = self._network.with_text(self._network.main.restored(voice), token_ids)
        most_frames = min(
            math.ceil((len(token_ids) / _SLOWEST_TOKENS_PER_S + _SPARE_S) * _FRAMES_PER_S),
            POSITIONS - int(voice[_VOICE_POSITIONS]) - len(token_ids),
        )
        # The signal comes a little before the last sound has died away.
        tail_frames = 5 if len(text.split()) <= _SHORT_TEXT_WORDS else 3
        latent, end_frame = None, None
        for frame in range(most_frames):
            job.check()
            latent, signals_end, state = self._network.next_latent(state, latent, next(noise))
            if signals_end and end_frame is None and frame >= _fewest_frames(text):
                end_frame = frame + tail_frames
            yield latent
            if frame + 1 == end_frame:
                return
        if end_frame is None:
            job.notify(Message("Pocket TTS found no end to “{text}” and was stopped. Try another seed.", text=text))

    def _decoded(self, latents: Iterator[Samples]) -> Iterator[Samples]:
        """The first frames come singly, for an early start, and later ones in groups, which cost less."""
        state = self._network.decoder.fresh_state()
        for number, size in enumerate(itertools.chain([1, 1, 2], itertools.repeat(_FRAMES_PER_BLOCK))):
            if not (group := list(itertools.islice(latents, size))):
                return
            samples, state = self._network.decode(state, group)
            if number == 0:  # A fresh decoder starts with a click.
                samples[:_FADE_SAMPLES] *= np.linspace(0, 1, _FADE_SAMPLES, dtype=np.float32)
            yield samples


def _fewest_frames(text: str) -> int:
    return max(_FEWEST_FRAMES, math.floor(len(text) / _FASTEST_CHARACTERS_PER_S * _FRAMES_PER_S))


def _until_silence(sound: Iterator[Samples], fewest_samples: int) -> Iterator[Samples]:
    """A model that misses its end signal falls silent and then rambles, so a long silence ends the passage too."""
    sounding_samples = silent_samples = 0
    for samples in sound:
        if np.abs(samples).max() < _SILENT_PEAK:
            silent_samples += len(samples)
        else:
            sounding_samples, silent_samples = sounding_samples + len(samples), 0
        if sounding_samples >= fewest_samples and silent_samples >= _SILENCE_THAT_ENDS_S * RATE_HZ:
            return
        yield samples
