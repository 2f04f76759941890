import pytest

from hwamei.documents.document import Document
from hwamei.documents.formats.chapters import Heading, chapters_at
from hwamei.documents.front_matter import body_start

PROSE = "The mill stood by the river, and nobody came. " * 20
RIGHTS = "Copyright © 2020 A. Writer. All rights reserved."


def book(*pages):
    """Each page is a chapter, named by its first line."""
    starts = [sum(len(page) + 2 for page in pages[:index]) for index in range(len(pages))]
    text = "\n\n".join(pages)
    return Document(text, chapters_at(text, [Heading(start, "") for start in starts]))


@pytest.mark.parametrize(
    ("front", "body"),
    [
        (["The Mill\n\nby A. Writer", RIGHTS], ["It was night."]),
        (["The Mill\n\nby A. Writer", "For my mother.", f"Copyright\n\n{PROSE}"], ["Preface\n\n" + PROSE]),
        (["磨坊\n\n张三 著", "版权信息\n\n书名：磨坊。", "内容简介\n\n一个故事。"], ["第一章 河边\n\n天黑了。"]),
        ([], ["Part One", "Chapter 1\n\n" + PROSE]),
        ([], ["A headline\n\nIt has a short lead."]),
        ([], [f"Nests\n\nAbstract\n\n{PROSE}{RIGHTS}"]),
        ([], [f"The river\n\n{PROSE}", "Acknowledgments\n\nThanks."]),
    ],
)
def test_the_body_begins_after_the_last_page_that_is_plainly_front_matter(front, body):
    document = book(*front, *body, f"The end\n\n{PROSE}")
    assert document.text[body_start(document) :].startswith(body[0])


def test_a_project_gutenberg_header_is_passed_with_or_without_chapters():
    header = (
        "The Project Gutenberg eBook of The Mill\n\nThis is free.\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\n"
    )
    assert body_start(Document(header + PROSE)) == len(header)
    document = book(f"{header}THE MILL\n\nby A. Writer", f"Chapter 1\n\n{PROSE}", f"Chapter 2\n\n{PROSE}")
    assert document.text[body_start(document) :].startswith("Chapter 1")
