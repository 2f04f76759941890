"""What the benchmark says."""

import random
from collections.abc import Iterator

# The English paragraph opens with 14 words, and the Chinese one with a sentence of about the same length.
PARAGRAPHS = {
    "en": (
        "The old ferry left the island just after dawn, carrying letters and fresh bread.",
        "Nobody on board had slept.",
        "By the time the coast came into view, the wind had dropped and the children were singing on the upper deck.",
    ),
    "zh": (
        "天刚亮，那艘旧渡船就载着信件和面包离开了小岛。",
        "船上没有人睡得着。",
        "等到远处的海岸出现的时候，风已经停了，孩子们正在甲板上唱歌。",
    ),
}
STOCK_VOICES = {"en": "af_heart", "zh": "zf_xiaoxiao"}
REFERENCE_SPEAKERS = {"en": "bm_george", "zh": "zm_yunxi"}
"""Their reading of the recording script is what gets cloned."""


def whole(language: str) -> str:
    return (" " if language == "en" else "").join(PARAGRAPHS[language])


def long_text(sentence_count: int) -> str:
    """Makes text in both languages from random words, so that sentences of every length occur and no cache helps."""
    return "\n".join(_sentences(sentence_count, random.Random(0)))


def _sentences(count: int, lot: random.Random) -> Iterator[str]:
    words = [word.strip(".,?").lower() for word in " ".join(PARAGRAPHS["en"]).split()]
    characters = [character for character in "".join(PARAGRAPHS["zh"]) if character.isalpha()]
    for index in range(count):
        lengths = [lot.randint(3, 14) for _ in range(lot.randint(1, 3))]
        if index // 5 % 2:
            yield "，".join("".join(lot.choices(characters, k=length)) for length in lengths) + "。"
        else:
            yield ", ".join(" ".join(lot.choices(words, k=length)) for length in lengths).capitalize() + "."
