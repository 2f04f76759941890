"""Finds where a book's body begins, after its title page, copyright notice and the like."""

import re

from hwamei.documents.document import Chapter, Document
from hwamei.text.sentences.titles import is_title

_MOST_CHAPTERS = 15
_PAGE_CHARACTERS = 400
"""A title page, a dedication or an epigraph is no longer."""
_NOTICE_CHARACTERS = 3_000
_TITLE = re.compile(
    r"(?i:(?:front )?cover(?: page)?|(?:half[- ]?)?title(?:[- ]?page)?|copyright(?: page| notice| information| ©.*)?"
    r"|imprint|colophon|dedication|epigraph|(?:table of )?contents|list of (?:illustrations|figures|tables)"
    r"|(?:advance )?praise(?: for .*)?|(?:also|other books|books) by .*|about the (?:author|book|publisher)"
    r"|acknowledge?ments?|front ?matter)"
    r"|封面|扉[页頁]|[书書]名[页頁]|版[权權](?:[页頁]|信息|[资資][讯訊]|[声聲]明)?|目\s*[录錄]|[献獻][词詞辞辭]|[题題][记記]"
    r"|(?:[内內]容|作者|[译譯]者)(?:[简簡]介|介[绍紹]|提要)|[简簡]介|[图圖][书書]在版[编編]目.*"
)
_NOTICE = re.compile(r"(?i:all rights reserved)|\bISBN[ :：-]{0,3}[0-9]|版[权權]所有|在版[编編]目")
_ABSTRACT = re.compile(r"\b(?:Abstract|ABSTRACT)\b|摘\s*要")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"”’]?(?:\s|\Z)|[。！？]")
_GUTENBERG_START = re.compile(r"^\*{3} ?START OF .*\n+", re.M)


def body_start(document: Document) -> int:
    """Returns the offset of the first chapter after the front matter. A preface counts as body."""
    text, chapters = document.text, document.chapters[:_MOST_CHAPTERS]
    start = marker.end() if (marker := _GUTENBERG_START.search(text, 0, _NOTICE_CHARACTERS)) else 0
    for chapter in chapters[:-1]:
        if is_title(chapter.title):
            break
        if chapter.end <= start or _is_front_matter(chapter, text[max(start, chapter.start) : chapter.end], start):
            start = max(start, chapter.end)
        elif chapter.end - chapter.start > _PAGE_CHARACTERS:
            break  # A short page that says nothing of itself is passed only if more front matter follows.
    return start


def _is_front_matter(chapter: Chapter, text: str, book_start: int) -> bool:
    if _TITLE.fullmatch(chapter.title.strip(" .:：【】")):
        return True
    if len(text) > _NOTICE_CHARACTERS or _ABSTRACT.search(text):
        return False
    is_title_page = chapter.start <= book_start and len(text) <= _PAGE_CHARACTERS and not _SENTENCE_END.search(text)
    return is_title_page or _NOTICE.search(text) is not None
