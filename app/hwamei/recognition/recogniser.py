"""Transcribes Chinese or English speech with Whisper, on this machine."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.contour import contour_of
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.recognition.features import RATE_HZ, WINDOW_S
from hwamei.recognition.network import Decoder, log_softmax
from hwamei.recognition.search import BEAM_WIDTH, search
from hwamei.recognition.timing import timed_words
from hwamei.recognition.transcript import Transcript, spell_out
from hwamei.recognition.vocabulary import WhisperVocabulary
from hwamei.system.malloc import release_memory
from hwamei.text.units import Language

MODEL_ID = "whisper-base"

_LANGUAGES: tuple[Language, ...] = ("en", "zh")
# Whisper writes on in the manner of what came before: here simplified characters, punctuation, and numbers as
# they are said. Forbidding digits instead makes it skip whole sentences.
_CONTEXT = {"en": "", "zh": "好的，我们说普通话。今年有两百多人，占百分之三十。"}
_PEAK = 0.5
_SILENT_PEAK = 1e-4
_SHORTEST_S = 0.1
_TOKENS_PER_S = 14
_MOST_TOKENS = 400
# Given noise, Whisper makes words up. It either says beforehand that it hears no speech, or is unsure of each token.
_NO_SPEECH_PROBABILITY = 0.6
_LEAST_CONFIDENCE = -1.25
# Given music, it is sure of what it makes up. But it cannot tell the language, and would rather write "♪" or "[Music]".
_LEAST_LANGUAGE_PROBABILITY = 0.6
_DESCRIPTION_PROBABILITY = 0.25


class Recogniser:
    """Transcribes clips, with the time of each word. Its graphs are in memory only during `transcribe`."""

    def __init__(self, store: ModelStore, threads: int, job: Job) -> None:
        """The model must be installed. The first use builds its graphs, which takes a second or two."""
        self._threads = threads
        config = {}
        for name in ("config.json", "generation_config.json"):
            config.update(json.loads(store.path(MODEL_ID, name).read_bytes()))

        def build(folder: Path) -> None:
            from hwamei.recognition.graphs import build_graphs

            build_graphs(store.path(MODEL_ID, "model.safetensors"), config, folder)

        self._folder = store.derived(MODEL_ID, "graphs-v2", build, job)
        self._vocabulary = WhisperVocabulary(store.path(MODEL_ID, "vocab.json"), config)

    def transcribe(self, clip: Clip, job: Job, language: Language | None = None, *, greedy: bool = False) -> Transcript:
        """Tells Chinese from English unless `language` is given. Silence, noise and music give an empty text.

        A `greedy` search keeps one hypothesis. It saves a third of the time, and mishears more.
        """
        beam_width = 1 if greedy else BEAM_WIDTH
        samples = np.nan_to_num(clip.resampled(RATE_HZ).samples, posinf=0, neginf=0)
        parts: list[Transcript] = []
        try:
            for start, end in _windows(samples):
                job.report(Message("Recognising the words"), start, len(samples))
                part = self._transcribe_window(samples[start:end], start / RATE_HZ, language, beam_width, job)
                if part:
                    parts.append(part)
        finally:
            release_memory()
        language = language or (max(parts, key=lambda part: len(part.words)).language if parts else "en")
        text = ("" if all(part.language == "zh" for part in parts) else " ").join(part.text for part in parts)
        words = tuple(word for part in parts for word in part.words)
        return Transcript(text, language, words, parts[0].embedding if parts else None)

    def _transcribe_window(
        self, samples: Samples, start_s: float, language: Language | None, beam_width: int, job: Job
    ) -> Transcript | None:
        if len(samples) < _SHORTEST_S * RATE_HZ or (peak := np.abs(samples).max()) < _SILENT_PEAK:
            return None
        samples = samples * (_PEAK / peak)
        vocabulary = self._vocabulary
        decoder = Decoder(self._folder, samples, self._threads, job)
        first_token = log_softmax(decoder.feed([[vocabulary.start]])[0])
        if np.exp(first_token[vocabulary.no_speech]) > _NO_SPEECH_PROBABILITY:
            return None
        likeliest = max(_LANGUAGES, key=lambda code: first_token[vocabulary.language(code)])
        if np.exp(first_token[vocabulary.language(likeliest)]) < _LEAST_LANGUAGE_PROBABILITY:
            decoder.restart()
            first_word = np.exp(log_softmax(decoder.feed([vocabulary.opening("en", "")])[0, : vocabulary.end]))
            if first_word[vocabulary.unspoken].sum() > _DESCRIPTION_PROBABILITY:
                return None
        language = language or likeliest
        most_tokens = min(_MOST_TOKENS, round(_TOKENS_PER_S * (1 + len(samples) / RATE_HZ)))
        best = search(decoder, vocabulary, vocabulary.opening(language, _CONTEXT[language]), most_tokens, beam_width)
        text, spans = spell_out([vocabulary.pieces[token] for token in best.tokens])
        if not spans or best.confidence < _LEAST_CONFIDENCE:
            return None
        opening = vocabulary.opening(language, "")
        scores = decoder.alignment([*opening, *best.tokens])[:, len(opening) - 1 :]
        words = timed_words(spans, scores, contour_of(Clip(samples, RATE_HZ)), start_s)
        return Transcript(text, language, words, decoder.embedding)


def window_length(samples: Samples) -> int:
    """Counts the samples of the first window: all, or those up to the quietest quarter second of its last third."""
    most, step = WINDOW_S * RATE_HZ, RATE_HZ // 4
    if len(samples) <= most:
        return len(samples)
    cuts = range(most * 2 // 3, most - step, step // 2)
    return min(cuts, key=lambda cut: float(samples[cut - step // 2 : cut + step // 2].var()))


def _windows(samples: Samples) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(samples):
        end = start + window_length(samples[start:])
        yield start, end
        start = end
