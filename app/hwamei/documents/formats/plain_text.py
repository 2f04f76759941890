"""Reads plain text as it is, finding its chapters. The sentence reader understands Markdown in it."""

import itertools
import re

from hwamei.documents.document import Document
from hwamei.documents.formats.chapters import MAX_CHAPTERS, Heading, find_chapters
from hwamei.documents.formats.source import SourceFile
from hwamei.errors import Message

# Not lyrics: a log or a transcript with times in brackets has the same shape.
_SUBTITLES_OPENING = re.compile(r"\s*+(?:WEBVTT\b|\[Script Info\]|(?:[0-9]++\s++)?[0-9:,.]{5,16} ?--> ?[0-9]+:[0-9])")
# An underlined title stands after a blank line, unlike the words in a banner or the last line above a rule.
_FENCE_OR_HEADING = re.compile(
    r"\n(?: {0,3}(?:(?P<fence>```|~~~(?!~*\n))|(?P<marks>#{1,6})[ \t](?P<title>.{1,200}?)[ \t#]{0,40}(?=\n))"
    r"|(?<=\n\n)(?P<underlined>[^\s=].{0,200})\n===+[ \t]*(?=\n))"
)


def read(source: SourceFile) -> Document:
    text = source.text()
    if _SUBTITLES_OPENING.match(text):
        from hwamei.documents.formats.subtitles import parse_subtitles

        source.job.notify(Message("The file holds subtitles, so it was read as subtitles."))
        return parse_subtitles(text, source.language, source.job)
    return Document(text, find_chapters(text, _headings(text)))


def _headings(text: str) -> list[Heading]:
    headings, in_code = [], False
    for found in itertools.islice(_FENCE_OR_HEADING.finditer(f"\n\n{text}\n"), 2 * MAX_CHAPTERS):
        if found["fence"]:
            in_code = not in_code
        elif not in_code:
            headings.append(
                Heading(found.start() - 1, found["title"] or found["underlined"], len(found["marks"] or "#"))
            )
    return headings
