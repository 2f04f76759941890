"""Transcribes Chinese or English speech with Whisper, on this machine."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hwamei.audio.clip import Clip, Samples
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.models.runtime import release_memory
from hwamei.models.store import ModelStore
from hwamei.recognition import timing
from hwamei.recognition.features import RATE_HZ, WINDOW_S
from hwamei.recognition.network import Decoder, log_softmax
from hwamei.recognition.search import Hypothesis, search
from hwamei.recognition.transcript import HeardWord, Transcript, spell_out
from hwamei.recognition.vocabulary import Vocabulary
from hwamei.text.units import Language

MODEL_ID = "whisper-base"

_LANGUAGES: tuple[Language, ...] = ("en", "zh")
# Whisper writes on in the manner of what came before: here simplified characters, with punctuation.
_CONTEXT = {"en": "", "zh": "以下是普通话的句子，请听。"}
_PEAK = 0.5
_SILENT_PEAK = 1e-4
_SHORTEST_S = 0.1
_LEAST_SWING_DB = 4.0
_TOKENS_PER_S = 14
_MOST_TOKENS = 400
_BAN_DIGITS = False


class Recogniser:
    """Its graphs are in memory only during `transcribe`."""

    def __init__(self, store: ModelStore, threads: int, job: Job) -> None:
        """The model must be installed. The first use builds its graphs, which takes a second or two."""
        self._threads = threads
        config = {}
        for name in ("config.json", "generation_config.json"):
            config.update(json.loads(store.path(MODEL_ID, name).read_bytes()))

        def build(folder: Path) -> None:
            from hwamei.recognition.graphs import build_graphs

            build_graphs(store.path(MODEL_ID, "model.safetensors"), config, folder)

        self._folder = store.derived(MODEL_ID, "graphs-v1", build, job)
        self._vocabulary = Vocabulary(store.path(MODEL_ID, "vocab.json"), config)
        # Digits do not tell how a number was said. Without them Whisper writes the words that it heard.
        digits = [token for token, piece in enumerate(self._vocabulary.pieces) if re.search(rb"[0-9%$]", piece)]
        self._banned = [*self._vocabulary.unspoken(), *(digits if _BAN_DIGITS else [])]

    def transcribe(self, clip: Clip, job: Job, language: Language | None = None) -> Transcript:
        """Tells Chinese from English unless `language` is given. Silence and noise give an empty text."""
        samples = np.nan_to_num(clip.resampled(RATE_HZ).samples, posinf=0, neginf=0)
        parts: list[Transcript] = []
        try:
            for start, end in _windows(samples):
                job.report(Message("Recognising the words"), start, len(samples))
                part = self._transcribe_window(samples[start:end], start / RATE_HZ, language, job)
                if part:
                    parts.append(part)
                    language = part.language
        finally:
            release_memory()
        text = ("" if language == "zh" else " ").join(part.text for part in parts)
        return Transcript(text, language or "en", tuple(word for part in parts for word in part.words))

    def _transcribe_window(
        self, samples: Samples, start_s: float, language: Language | None, job: Job
    ) -> Transcript | None:
        if len(samples) < _SHORTEST_S * RATE_HZ or (peak := np.abs(samples).max()) < _SILENT_PEAK:
            return None
        samples = samples * (_PEAK / peak)
        levels_db = timing.levels_db(samples)
        vocabulary = self._vocabulary
        decoder = Decoder(self._folder, samples, self._threads, job)
        first = log_softmax(decoder.feed([[vocabulary.start]])[0])
        language = language or max(_LANGUAGES, key=lambda code: first[vocabulary.language(code)])
        most_tokens = min(_MOST_TOKENS, round(_TOKENS_PER_S * (1 + len(samples) / RATE_HZ)))
        best = search(decoder, vocabulary, vocabulary.opening(language, _CONTEXT[language]), self._banned, most_tokens)
        self.debug = (float(np.exp(first[vocabulary.no_speech])), best.confidence, float(np.exp(first[vocabulary.language(language)])), float(np.ptp(np.percentile(levels_db,[5,95]))))
        text, spans = spell_out([vocabulary.pieces[token] for token in best.tokens])
        if not spans:
            return None
        edges = self._token_edges(decoder, language, best, len(levels_db))
        is_sounding = timing.sounding(levels_db)
        words = []
        for span in spans:
            start, end = np.interp([span.start, span.end], np.arange(len(edges)), edges).round().astype(int)
            start, end = timing.without_pauses(start, end, is_sounding)
            words.append(HeardWord(span.text, start_s + start * timing.MOMENT_S, start_s + end * timing.MOMENT_S))
        return Transcript(text, language, tuple(words))

    def _token_edges(self, decoder: Decoder, language: Language, best: Hypothesis, moments: int) -> list[int]:
        """The moment at which each token begins, and that at which the last one ends."""
        opening = self._vocabulary.opening(language, "")
        scores = decoder.alignment([*opening, *best.tokens])[:, len(opening) - 1 :, :moments]
        return [int(start) for start in timing.token_starts(scores)]


def _windows(samples: Samples) -> Iterator[tuple[int, int]]:
    """Stretches that Whisper can take, cut at the quietest quarter second of their last third."""
    most, step = WINDOW_S * RATE_HZ, RATE_HZ // 4
    start = 0
    while len(samples) - start > most:
        cuts = range(start + most * 2 // 3, start + most - step, step // 2)
        end = min(cuts, key=lambda cut: float(samples[cut - step // 2 : cut + step // 2].var()))
        yield start, end
        start = end
    yield start, len(samples)
