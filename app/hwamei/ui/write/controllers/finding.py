"""Finds words in a text. A tag's own keyword is passed over, so that replacing "speed" leaves [[speed 2]] whole."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from hwamei.documents.positions import Span
from hwamei.text.markup import TAG, has_tags
from hwamei.text.scripts import LATIN

_WORD_PART = f"[0-9{LATIN}]"
_NAMES_IN_TAGS = ("written", "voice", "role", "actor")
# A file has curly marks where a keyboard types straight ones.
_TYPED_AS = {"'": "['’‘]", '"': '["“”]', "\\ ": "[ \xa0]"}


@dataclass(frozen=True)
class Search:
    words: str
    matches_case: bool = False
    is_whole_word: bool = False

    def spans(self, text: str) -> list[Span]:
        """Returns the matches, in offsets."""
        if not self.words:
            return []
        pattern = "".join(_TYPED_AS.get(escaped, escaped) for escaped in map(re.escape, self.words))
        if self.is_whole_word:
            before, after = (re.match(_WORD_PART, self.words[index]) for index in (0, -1))
            pattern = f"{f'(?<!{_WORD_PART})' if before else ''}{pattern}{f'(?!{_WORD_PART})' if after else ''}"
        found = [Span(*match.span()) for match in re.finditer(pattern, text, 0 if self.matches_case else re.I)]
        if not has_tags(text) or has_tags(self.words):
            return found
        tags = list(TAG.finditer(text))
        ends = [tag.end() for tag in tags]
        following = (tags[index : index + 1] for index in (bisect_right(ends, span.start) for span in found))
        return [span for span, tag in zip(found, following, strict=True) if not tag or _spares(span, tag[0])]


def _spares(span: Span, tag: re.Match[str]) -> bool:
    return span.end <= tag.start() or any(
        tag.start(name) <= span.start and span.end <= tag.end(name) for name in _NAMES_IN_TAGS
    )
