"""Builds the table from which Talk completes words: the dictionaries' commonest words, with their ranks.

pip install wordfreq==3.1.1
python tools/tables/build_common_words.py
"""

import re

from table_files import write_table
from wordfreq import top_n_list

from hwamei.talk.completion import COMMON_WORDS_FILE
from hwamei.text.english.lexicon import look_up
from hwamei.text.mandarin.dictionary import word as mandarin_word

WORDS_OF_EACH_LANGUAGE = 20_000
# One slip of a key must not say these. They are completed once the user has typed them.
OFFENSIVE = re.compile(
    r"fuck|shit|bitch|cunt|nigg|whore|slut|porn|asshole|bastard|blowjob|dildo|^wank|^twat|^retard(s|ed)?$"
    r"|^(fag(got)?|dick(head)?|cock|tit|boob|dyke|chink|coon|kike|spic|jap|paki|negro(e)?|cum|ass(e)?|arse)s?$"
    r"|^(puss(y|ies)|tranny|titties|horny|rap(e|es|ed|ing|ist|ists))$"
    r"|妈的|他妈|傻[逼屄比]|[婊屄屌肏]|贱[人货]|鸡巴|黑鬼|鬼子|支那|王八蛋|混蛋|杂种|荡妇|白痴|去死|做爱|强奸|色情"
)


def is_english(word: str) -> bool:
    return bool(re.fullmatch("[a-z][a-z']+[a-z]", word) and (look_up(word) or look_up(word, True)))


def is_mandarin(word: str) -> bool:
    return bool(re.fullmatch("[一-鿿]{2,4}", word) and mandarin_word(word))


def main() -> None:
    rows = {}
    for language, is_known in (("en", is_english), ("zh", is_mandarin)):
        words = [word for word in top_n_list(language, 50_000) if is_known(word) and not OFFENSIVE.search(word)]
        rows |= {word: [str(rank)] for rank, word in enumerate(words[:WORDS_OF_EACH_LANGUAGE])}
    write_table(COMMON_WORDS_FILE, rows)


if __name__ == "__main__":
    main()
