"""Chooses the 3 to 5 s of a recording that LuxTTS continues, with exactly the words that are in them.

The model speaks any word of the prompt's text that its sound lacks, and loses the start of the new text if the sound
has words to spare. So a clean pause at both ends matters more than the length.
"""

import difflib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from hwamei.audio.clip import Clip
from hwamei.engines.lux.tokens import SENTENCE_ENDS, mark_of
from hwamei.engines.protocol import Reference
from hwamei.text.units import TimedWord, Word

_WANTED_S = (3.0, 5.0)
LONGEST_PAUSE_S = 0.3
_MARGIN_S = 0.15
_CLEAR_PAUSE_S = 0.25
_UNHEARD_S = 0.02
_DRAWN_OUT_S = 1.2

# Costs, on one scale.
_PER_SECOND_SHORT = 1.5
_PER_SECOND_LONG = 1.0
_NO_PAUSE = 4.0
_DOUBTFUL_WORD = 1.0
_AFTER_MARK = {"": 0.5, **dict.fromkeys(",;:", 0.25), **dict.fromkeys(SENTENCE_ENDS, 0.0)}


@dataclass(frozen=True)
class Prompt:
    clip: Clip
    words: tuple[Word, ...]
    is_cut_at_pauses: bool


@dataclass(frozen=True)
class _Cut:
    """A place between two words, in the transcript and among the timed words."""

    word: int
    heard: int
    pause_s: float
    mark: str

    @property
    def cost(self) -> float:
        return _NO_PAUSE * max(0.0, 1 - self.pause_s / _CLEAR_PAUSE_S) + _AFTER_MARK[self.mark]


def choose_prompt(reference: Reference) -> Prompt:
    """Chooses the prompt from a recording. `reference.heard` must not be empty."""
    words = [word for sentence in reference.transcript for word in sentence.words]
    heard = reference.heard

    def cost(span: tuple[_Cut, _Cut]) -> float:
        first, last = span
        unsayable = sum(word.kind == "foreign" for word in words[first.word : last.word])
        return first.cost + last.cost + _NO_PAUSE * unsayable + _cost_of_words(heard[first.heard : last.heard])

    first, last = min(itertools.combinations(_cuts(words, heard, reference.clip.duration_s), 2), key=cost)
    start_s = heard[first.heard].start_s - min(first.pause_s / 2, _MARGIN_S)
    end_s = heard[last.heard - 1].end_s + min(last.pause_s / 2, _MARGIN_S)
    is_clean = min(first.pause_s, last.pause_s) >= _CLEAR_PAUSE_S / 2
    return Prompt(reference.clip.between(start_s, end_s), tuple(words[first.word : last.word]), is_clean)


def _cost_of_words(heard: Sequence[TimedWord]) -> float:
    pauses_s = (after.start_s - before.end_s for before, after in itertools.pairwise(heard))
    length_s = heard[-1].end_s - heard[0].start_s - sum(max(0.0, pause_s - LONGEST_PAUSE_S) for pause_s in pauses_s)
    return (
        _PER_SECOND_SHORT * max(0.0, _WANTED_S[0] - length_s) ** 2
        + _PER_SECOND_LONG * max(0.0, length_s - _WANTED_S[1])
        + _DOUBTFUL_WORD * sum(map(_is_doubtful, heard))
    )


def _is_doubtful(word: TimedWord) -> bool:
    """It was not said, or other words were said with it, or it is a number that can be said in several ways."""
    return not _UNHEARD_S <= word.end_s - word.start_s <= _DRAWN_OUT_S or any(map(str.isdigit, word.text))


def _cuts(words: Sequence[Word], heard: Sequence[TimedWord], duration_s: float) -> list[_Cut]:
    """Where both agree that a word begins. `heard` is as typed, while `words` have their numbers written out."""
    spoken, word_at = _letters([word.spoken for word in words])
    typed, heard_at = _letters([word.text for word in heard])
    # A recording may stop in mid-word. Silence at its ends is shared with no neighbour, so it counts double.
    cuts = [_Cut(0, 0, 2 * heard[0].start_s, ".")]
    for run in difflib.SequenceMatcher(None, spoken, typed, autojunk=False).get_matching_blocks():
        for offset in range(run.size + 1):
            word, timed = word_at.get(run.a + offset), heard_at.get(run.b + offset)
            if word and timed and word > cuts[-1].word and timed > cuts[-1].heard:
                pause_s = max(0.0, heard[timed].start_s - heard[timed - 1].end_s)
                cuts.append(_Cut(word, timed, pause_s, _mark_before(words, word)))
    last_pause_s = 2 * max(0.0, duration_s - heard[-1].end_s)
    return [*cuts, _Cut(len(words), len(heard), last_pause_s, _mark_before(words, len(words)))]


def _letters(texts: Sequence[str]) -> tuple[str, dict[int, int]]:
    """The letters and digits of all the texts, and which text begins at each place among them."""
    letters, beginnings = "", {}
    for index, text in enumerate(texts):
        if own := "".join(filter(str.isalnum, text.casefold())):
            beginnings[len(letters)] = index
            letters += own
    return letters, beginnings


def _mark_before(words: Sequence[Word], index: int) -> str:
    return mark_of(list(itertools.takewhile(lambda word: word.kind == "mark", reversed(words[:index]))))
