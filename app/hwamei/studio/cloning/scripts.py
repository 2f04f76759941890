"""What a person is given to read aloud."""

import functools
import itertools
from collections import Counter

from hwamei.errors import InputError
from hwamei.studio.enrolment.transcripts import part_that_was_said
from hwamei.system.paths import RESOURCES
from hwamei.text.sentences.reader import read_sentences
from hwamei.voices.voice import Voice

RECORDING_S = 14.0
SCRIPT_LANGUAGES = ("en", "zh")

_STRESS_MARKS = "ˈˌ"
# A sound counts for more than its joining another, of which there are far more kinds.
_PAIR_WEIGHT = 0.1


def reading_script(language: str) -> str:
    """About 14 seconds of text, with as many of the language's sounds as fit."""
    return all_scripts(language)[0]


def all_scripts(language: str) -> list[str]:
    if language not in SCRIPT_LANGUAGES:
        raise InputError("There is a script to read in English (en) and in Chinese (zh) only.")
    return (RESOURCES / "scripts" / f"{language}.txt").read_text("utf-8").splitlines()


def next_script(voice: Voice, language: str) -> str | None:
    """Picks the unread script with the most sounds that the voice has seldom heard. None once all are read."""
    said = [voice.transcript, *(item.transcript for item in voice.further_recordings)]
    heard = sum((sounds_of(text, language) for text in said), Counter[tuple[str, ...]]())

    def novelty(script: str) -> float:
        sounds = sounds_of(script, language)
        return sum((1 if len(sound) == 1 else _PAIR_WEIGHT) / (1 + heard[sound]) ** 2 for sound in sounds)

    ranked = sorted(all_scripts(language), key=novelty, reverse=True)
    return next((script for script in ranked if not any(_is_most_of(script, text) for text in said)), None)


@functools.lru_cache(maxsize=512)
def sounds_of(text: str, language: str) -> Counter[tuple[str, ...]]:
    """English phonemes, Mandarin initials and finals with their tones, and each pair of these in a word."""
    sounds: Counter[tuple[str, ...]] = Counter()
    for sentence in read_sentences(text.replace("[[", " "), language):
        for word in sentence.words:
            parts = [symbol for symbol in word.phonemes if symbol not in _STRESS_MARKS]
            parts += [part for syllable in word.sounded_pinyin for part in _initial_and_final(syllable)]
            sounds.update([*zip(parts), *itertools.pairwise(parts)])
    return sounds


def _initial_and_final(syllable: str) -> tuple[str, str]:
    """The dash keeps an initial apart from the English sound with the same letter."""
    final = syllable.lstrip("bpmfdtnlgkhjqxrzcsyw")
    return f"{syllable.removesuffix(final)}-", final


def _is_most_of(script: str, text: str) -> bool:
    return 2 * len(part_that_was_said(script, text) or "") > len(script)
