"""Which sound a word with several has in its phrase: by set phrases first, then by the grammar of its neighbours."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hwamei.text.english.lexicon import Entry
from hwamei.text.scripts import word_set
from hwamei.text.table import rule_file

RULES_FILE = "english_rules.txt"

_REACH_WORDS = 12
_ARTICLES = word_set("a an the my your his its our their every another whose")
_DETERMINERS = _ARTICLES | word_set(
    "her this that these those each any some no such many much several few one two three"
)
_OBJECTS = _ARTICLES - {"every", "whose"} | word_set(
    "me him her us them it this these those yourself myself himself herself itself themselves"
)
_PREPOSITIONS = word_set(
    "of in on at for with without from by into about against under over through during after per as"
)
_SUBJECTS = word_set("i we you they he she it who which people children men women police")
_VERB_LEADERS = word_set(
    "to will would shall should can could may might must do does did don't doesn't didn't won't wouldn't shouldn't "
    "can't cannot couldn't mustn't please let's i'll we'll you'll they'll he'll she'll it'll i'd we'd you'd they'd"
)
_BE = word_set("am is are was were be been being isn't aren't wasn't weren't it's that's i'm we're you're they're")
_LINKING_VERBS = _BE | word_set(
    "seem seems seemed feel feels felt look looks looked stay stayed remain remained get got"
)
_HAVE = word_set("have has had having haven't hasn't hadn't i've we've you've they've he's she's")
_DEGREES = word_set("very so too quite more less most least pretty really how fairly")
_ADVERBS = word_set(
    "not never always often also just still already ever even all both now then only sometimes first rather"
)
_ADJECTIVES = word_set(
    "new old good bad great big small large long short strong high low own last next best main whole full"
)
_ADJECTIVE_ENDING = re.compile(r"..(?:ous|ful|less|ive|[ct]al|[in]al|able|ible|'s)$")
_FUNCTION_WORDS = (
    _OBJECTS | _PREPOSITIONS | _VERB_LEADERS | _BE | _HAVE | word_set("and or but that when if than because")
)
_PAST_SIGNS = word_set("yesterday ago last was were had once earlier said sat took went came got saw told wrote found")
_AFTER_SUBJECT = (_BE | _HAVE | _VERB_LEADERS) - {"to", "please", "being", "having"} | word_set(
    "fell rose grew went came became remained remains increased decreased declined dropped changed doubled varies"
)
_WRITINGS = word_set("study paper article book chapter section table figure report author review essay thesis")
_PAST_FORMS = ("read", "reread", "re-read", "misread", "proofread")

# Their other sounds are rare, so grammar alone is no reason to choose them.
_BY_SET_PHRASE_ONLY = word_set("minute learned lunged sow wound used pasty arithmetic arsenic unlearned")
# After an article these keep their usual sound: a close friend, the content team.
_USUAL_AFTER_ARTICLE = word_set("close content")


def sound_in_context(entry: Entry, words: Sequence[str], index: int) -> str:
    """`words` is the phrase in lower case."""
    if sound := sound_by_set_phrase(entry, words, index):
        return sound
    if not _BY_SET_PHRASE_ONLY.isdisjoint((words[index], words[index].removesuffix("s"))):
        return entry["DEFAULT"]
    before = [word for word in words[max(0, index - 6) : index] if not _is_adverb(word)]
    following = words[index + 1] if index + 1 < len(words) else ""
    if words[index] in _PAST_FORMS:
        return entry.get("PAST", entry["DEFAULT"]) if _is_past(before, words) else entry["DEFAULT"]
    roles = _roles_by_grammar(before, words[index], following)
    return next(entry[role] for role in (*roles, "DEFAULT") if role in entry)


@lru_cache(maxsize=1024)
def _set_phrases(word: str) -> list[tuple[str, re.Pattern[str]]]:
    rules = (line.split(maxsplit=2) for line in rule_file(RULES_FILE))
    return [(role, re.compile(pattern)) for words, role, pattern in rules if word in words.split(",")]


def sound_by_set_phrase(entry: Entry, words: Sequence[str], index: int) -> str | None:
    around = " ".join([*words[max(0, index - _REACH_WORDS) : index], "_", *words[index + 1 :][:_REACH_WORDS]])
    roles = (role for role, pattern in _set_phrases(words[index]) if pattern.search(around))
    return next((entry.get(role, entry["DEFAULT"]) for role in roles), None)


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in ("family", "daily", "early", "supply", "monthly"))


def _roles_by_grammar(before: Sequence[str], word: str, following: str) -> tuple[str, ...]:
    """The likely roles, best first."""
    previous = before[-1] if before else ""
    qualifies_next = following and following not in _FUNCTION_WORDS
    nominal: tuple[str, ...] = ("ADJ", "NOUN") if qualifies_next else ("NOUN", "ADJ")
    if word in _USUAL_AFTER_ARTICLE:
        nominal = ()
    if previous in _ARTICLES or previous in _PREPOSITIONS:
        return nominal
    if previous in _LINKING_VERBS or previous in _DEGREES:
        return ("ADJ",) if word in _USUAL_AFTER_ARTICLE else ("ADJ", "NOUN")
    if previous in _VERB_LEADERS or previous in _SUBJECTS:
        return ("VERB",)
    if previous in _ADJECTIVES or _ADJECTIVE_ENDING.search(previous):
        return nominal
    if following in _OBJECTS or (not _WRITINGS.isdisjoint(before[-2:]) and word.endswith("s") and qualifies_next):
        return ("VERB",)
    if previous in _DETERMINERS or previous in _HAVE or following in _AFTER_SUBJECT or following == "of":
        return nominal
    after_plural_subject = previous.endswith("s") and not previous.endswith("ss") and not word.endswith("s")
    after_question_opening = len(before) > 1 and not _VERB_LEADERS.isdisjoint(set(before[-3:-1]) - {"to"})
    if after_plural_subject or (after_question_opening and previous in ("me", "us", "him", "them", "anyone")):
        return ("VERB",)
    if len(before) > 1 and before[-2] in _DETERMINERS | _PREPOSITIONS and not word.endswith("s"):
        return nominal
    return ()


def _is_past(before: Sequence[str], words: Sequence[str]) -> bool:
    """For "read", whose past looks like its present."""
    if not before or before[-1] in _VERB_LEADERS or before[-1] in _ARTICLES or before[-1] in _ADJECTIVES:
        return False
    last_two = set(before[-2:])
    if last_two & (_HAVE | _BE) or "well" in last_two:
        return True
    if not _VERB_LEADERS.isdisjoint(before[-4:]) or last_two & {"let", "help", "make", "me", "him", "us", "them"}:
        return False
    if before[-1] in ("he", "she", "it", "sign", "note", "letter", "message", "teacher", "mother", "father"):
        return True
    return any(word in _PAST_SIGNS or (word.endswith("ed") and not word.endswith("eed")) for word in words)
