"""Tells from its words what kind of question a clause asks."""

import re
from collections.abc import Sequence

from hwamei.engines.kokoro.melody.phrases import Phrase

_WH_WORD = r"(?:what|who|whom|whose|which|when|where|why|how)(?:['’]\w+)?"
_LEAD_IN = r"(?:and|but|so|or|then|now|well|oh|okay|just|exactly|to|for|from|in|on|at|by|with|of|about|since|until)"
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|has|have|had|can?|could|will|wo|would|shall|should|may|might|must)"
_WH_CLAUSE = re.compile(rf"(?:{_LEAD_IN} )*{_WH_WORD}(?: |$)")
_YES_NO_CLAUSE = re.compile(rf"(?:{_LEAD_IN} )*{_AUXILIARY}(?:n['’]t)? ")
_TAG = re.compile(r"right|okay|ok|yes|no|eh|huh|yeah|really|remember")
_ALTERNATIVE = re.compile(r"(?:^| )or(?! (?:so|two|more|less|anything|something)$)(?: \S+){1,3}$")
_MANDARIN_WH = re.compile(r"什[么麼]|[啥谁誰哪怎]|多[少久]|[如为為]何|[还還]是|[几幾](?!乎)|(.)[不没沒]\1")


def is_yes_no(phrases: Sequence[Phrase]) -> bool:
    """Returns whether the question that ends with the last of these phrases is answered by yes or no.

    The others are wh-questions, and choices such as "Tea or coffee?".
    """
    if phrases[-1].is_mandarin:
        text = "".join(spelling for phrase in phrases for spelling in phrase.spellings)
        return text.endswith(("吗", "嗎")) or not _MANDARIN_WH.search(text)
    clauses = [" ".join(phrase.spellings) for phrase in phrases]
    if clauses == ["what"] or _TAG.fullmatch(clauses[-1]):
        return True
    if _ALTERNATIVE.search(clauses[-1]) and " any" not in clauses[-1]:
        return False
    # The last clause that has a question's form decides: a name or an afterthought may follow it.
    for clause in reversed(clauses):
        if _WH_CLAUSE.match(clause):
            return False
        if _YES_NO_CLAUSE.match(clause):
            return True
    return True
