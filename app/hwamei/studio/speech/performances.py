"""Finds the stored performance that a sentence's tag names."""

import functools

from hwamei.documents.performances import PerformanceStore
from hwamei.errors import Message, StorageError
from hwamei.studio.synthesis.rendering import excerpt
from hwamei.text.markup import without_markup
from hwamei.text.performance import Performance, wording_of
from hwamei.text.units import Sentence


class NamedPerformances:
    """Looks up performances for one reading of a text, and reads each file once."""

    def __init__(self, store: PerformanceStore) -> None:
        self._load = functools.lru_cache(16)(store.load)

    def find(self, sentence: Sentence) -> Performance | Message | None:
        """Returns the sentence's performance, or the reason why its tag does not apply, or None if it has no tag."""
        if not (sentence.performance_name and sentence.words):
            return None
        try:
            stored = self._load(sentence.performance_name)
        except StorageError as error:
            return error.message
        wording, shown = wording_of(sentence), excerpt(without_markup(sentence.text))
        if not stored:
            return Message("The performance of “{sentence}” is not in this library. Perform it again.", sentence=shown)
        changed = Message(
            "The words of “{sentence}” have changed, so its performance no longer applies. Perform it again.",
            sentence=shown,
        )
        return next((performance for performance in stored if performance.wording == wording), changed)
