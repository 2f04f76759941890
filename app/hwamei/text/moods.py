"""Tells which mood a description in free text asks for."""

import re
from collections import Counter

from hwamei.text.units import Mood

_WORDS: dict[Mood, str] = {
    "lively": r"\b(?:lively|cheer\w+|happ(?:y|ily)|excit\w+|enthusias\w+|energ\w+|upbeat|joy\w*|playful\w*"
    r"|bright\w*|peppy|bubbly|animated|positive|eager\w*|delighted|thrilled|fun)\b"
    r"|[兴興][奋奮]|[开開]心|高[兴興]|快[乐樂]|[欢歡][快乐樂]|活[泼潑力]|[热熱]情|激[动動情]|愉[快悦悅]|喜[悦悅]|元[气氣]|俏皮",
    "calm": r"\b(?:calm\w*|sooth\w+|gentl[ey]|relax\w+|soft(?:ly)?|peaceful\w*|serene\w*|tranquil|quiet(?:ly)?"
    r"|reassuring|meditat\w+|bedtime|composed|tender\w*|mellow)\b"
    r"|平[静靜和缓緩]|冷[静靜]|[温溫][柔和]|柔和|舒[缓緩]|[轻輕][柔声聲]|放[松鬆]|安[静靜抚撫]|[宁寧][静靜]|沉[稳穩]|淡定|睡前",
    "sad": r"\b(?:sad(?:ly|ness)?|unhappy|sorrow\w*|melanchol\w+|mourn\w+|somb(?:er|re)\w*|gloomy|depressed|grie[fv]\w*"
    r"|tearful\w*|heartbroken|dejected|wistful\w*|crying)\b"
    r"|悲[伤傷痛哀凉涼]|[伤傷][心感]|[难難][过過]|[忧憂][伤傷郁鬱]|哀[伤傷]|沮[丧喪]|低落|失落|哭腔|不(?:[开開]心|高[兴興])",
    "stern": r"\b(?:stern\w*|serious\w*|strict\w*|firm(?:ly)?|authoritative\w*|commanding|severe\w*|grave(?:ly)?"
    r"|solemn\w*|angr(?:y|ily)|furious\w*|harsh\w*|scolding)\b"
    r"|[严嚴][肃肅厉厲格]|威[严嚴]|[庄莊][重严嚴]|[郑鄭]重|[坚堅]定|生[气氣]|[愤憤]怒|命令|[强強]硬",
}
_DENIAL = re.compile(
    r"(?:\b(?:not|never|no|nor|without|avoid|less|than|instead of)\b|n['’]t\b"
    r"|不(?!但|仅)|(?<![特个個])[别別]|勿|避免|[没沒]有)"
    r"(?:(?!\b(?:but|just|and be)\b)[^,.;:!?，。；：！？但而\n]){0,24}\Z"
)
_MOST_CHARACTERS = 4_096


def mood_of_instructions(instructions: str) -> Mood | None:
    """Returns the mood that the English or Chinese words name most often, or first. "Not sad" names none."""
    text = instructions[:_MOST_CHARACTERS].lower()
    named = sorted(
        (word.start(), mood)
        for mood, words in _WORDS.items()
        for word in re.finditer(words, text)
        if not _DENIAL.search(text, max(word.start() - 40, 0), word.start())
    )
    return next((mood for mood, _ in Counter(mood for _, mood in named).most_common(1)), None)
