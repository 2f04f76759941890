import zipfile

import pytest

from hwamei.documents import formats as documents
from hwamei.documents.formats import archive, html_text, read_document
from hwamei.errors import InputError
from support.books import book_files, page, write_book

SUBTITLES = (
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Hello,</i>\nfriend.\n\n2\n00:01:03,000 --> 01:00:00,250\n今天天气\n很好。\n"
)


def opened(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_document(tmp_path / name)


def cues(document):
    return [(cue.number, cue.start_s, cue.end_s, document.text[cue.start : cue.end]) for cue in document.cues]


def chapters(document):
    return [(chapter.title, document.text[chapter.start : chapter.end].strip()) for chapter in document.chapters]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.txt", bytes(range(256)) * 9, "not look like text"),
        ("a.txt", b"%PDF-1.7", "true suffix"),
        ("a.pdf", b"%PDF-1.7", "a.pdf: It is damaged or is not a PDF"),
        ("a.srt", "Just words.", "No subtitles"),
        ("a.epub", "Just words.", "not an EPUB"),
    ],
    ids=range(5),
)
def test_a_faulty_file_is_explained(tmp_path, name, content, problem):
    with pytest.raises(InputError, match=problem):
        opened(tmp_path, name, content)


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    for path in (tmp_path / "no.txt", tmp_path / "no.epub", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_document(path)


def test_text_past_the_limits_is_refused(tmp_path):
    with pytest.raises(InputError, match="10,000,000 characters"):
        opened(tmp_path, "long.txt", "a" * (documents.MAX_CHARACTERS + 1))
    with (tmp_path / "large.txt").open("wb") as stream:
        stream.truncate(documents.MAX_TEXT_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than 40 MB"):
        read_document(tmp_path / "large.txt")


@pytest.mark.parametrize(
    "content",
    [
        SUBTITLES.replace("\n", "\r\n").encode("utf-16"),
        SUBTITLES.encode("gb18030"),
        SUBTITLES.replace("\n\n", "\n"),
        SUBTITLES.replace("\n", " \n\n"),
        SUBTITLES.replace(",000 --> ", ".0-->").replace("<i>", "{\\an8}"),
        SUBTITLES.replace("1\n", "", 1).replace("\n2\n", "\n"),
        "\n\n".join(reversed(SUBTITLES.split("\n\n"))),
    ],
    ids=["utf-16", "gb18030", "no gaps", "double spaced", "loose times", "no numbers", "out of order"],
)
def test_subtitles_are_the_same_however_they_were_written(tmp_path, content):
    expected = [(1, 1, 2.5, "Hello, friend."), (2, 63, 3600.25, "今天天气很好。")]
    assert cues(opened(tmp_path, "film.SRT", content)) == expected


def test_a_cue_may_be_a_number_or_empty(tmp_path):
    content = "1\n0:0:1,0 --> 0:0:2,0\n42\n\n2\n0:0:3,0 --> 0:0:4,0\n\n3\n0:0:5,0 --> 0:0:6,0\n7"
    assert cues(opened(tmp_path, "a.srt", content)) == [(1, 1, 2, "42"), (3, 5, 6, "7")]


def test_markdown_chapters_come_from_headings(tmp_path):
    content = "---\ntitle: x\n---\n# Book\n## **One**\na\n```\n## no\n```\n### Part\n## Two\nb"
    assert [title for title, _ in chapters(opened(tmp_path, "a.md", content))] == ["Book", "One", "Two"]


def test_text_chapters_come_from_their_titles(tmp_path):
    document = opened(tmp_path, "a.txt", "书名\n第一章 起\n第一章的内容很多。\n　第2章\n完")
    assert chapters(document) == [
        ("书名", "书名"),
        ("第一章 起", "第一章 起\n第一章的内容很多。"),
        ("第2章", "第2章\n完"),
    ]
    assert opened(tmp_path, "a.txt", "Chapter 1 was dull.").chapters == ()


PAGES = {
    "z.xhtml": page(
        "<h1>One</h1><p>Fish &amp;\n<b>ch</b>ips<a epub:type='noteref'>1</a><p id='b'>Second<style>x</style>"
    ),
    "第 2.xhtml": page("<p><ruby>行<rt>háng</rt></ruby>\n业<br/>兴旺</p>").encode("gb18030"),
}
CONTENTS = {"z.xhtml": "I", "z.xhtml#b": "II", "%E7%AC%AC%202.xhtml": "III"}


@pytest.mark.parametrize("table", ["nav", "ncx"])
def test_a_book_is_read_in_spine_order_with_its_contents(tmp_path, table):
    document = read_document(write_book(tmp_path / "a.epub", book_files(PAGES, **{table: CONTENTS})))
    assert chapters(document) == [("I", "One\n\nFish & chips"), ("II", "Second"), ("III", "[[行|háng]]业\n兴旺")]


@pytest.mark.parametrize(
    "third",
    [
        '<dc:creator opf:role="trl">Cy</dc:creator>',
        '<dc:creator id="c">Cy</dc:creator><meta refines="#c" property="role">ill</meta>',
    ],
)
def test_a_book_names_all_of_its_authors(tmp_path, third):
    files = book_files({"a.xhtml": page("Hi")})
    metadata = f"<metadata><dc:creator>Ann Lee</dc:creator><dc:creator>Bo Wu</dc:creator>{third}</metadata>"
    files["OPS/book.opf"] = files["OPS/book.opf"].replace("<manifest>", f"{metadata}<manifest>")
    assert read_document(write_book(tmp_path / "a.epub", files)).author == "Ann Lee, Bo Wu"


def test_a_book_without_contents_has_a_chapter_for_each_page(tmp_path):
    document = read_document(write_book(tmp_path / "a.epub", book_files(PAGES)))
    assert [chapter.title for chapter in document.chapters] == ["One", "行业"]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"OPS/a.xhtml": page("<img src='a.png'/>")}, "no text"),
        ({"OPS/book.opf": book_files({"b.xhtml": ""})["OPS/book.opf"]}, "lacks its part"),
        ({"META-INF/encryption.xml": '<enc:CipherReference URI="OPS/a.xhtml"/>'}, "copy-protected"),
        ({"OPS/a.xhtml": "<p>" * html_text.MAX_TAGS}, "tags"),
    ],
    ids=["pictures", "missing", "locked", "tags"],
)
def test_a_faulty_book_is_explained(tmp_path, changes, problem):
    with pytest.raises(InputError, match=problem):
        read_document(write_book(tmp_path / "a.epub", book_files({"a.xhtml": page("Hi")}) | changes))


def test_a_book_that_unpacks_past_the_limit_is_refused(tmp_path):
    files = book_files({"a.xhtml": b" " * (archive.MAX_UNPACKED_BYTES + 1)})
    with pytest.raises(InputError, match="unpacks to more than 60 MB"):
        read_document(write_book(tmp_path / "a.epub", files))
    with pytest.raises(InputError, match="not an EPUB"):
        read_document(write_book(tmp_path / "a.epub", book_files({"a.xhtml": "Hi"}), zipfile.ZIP_BZIP2))


def test_a_book_of_countless_files_is_refused(tmp_path):
    files = book_files({"a.xhtml": "Hi"}) | {f"{number}{'x' * 10_000}": "" for number in range(510)}
    with pytest.raises(InputError, match="too many files"):
        read_document(write_book(tmp_path / "a.epub", files))


def test_a_book_with_too_much_text_is_refused(tmp_path):
    files = book_files(dict.fromkeys(("a.xhtml", "b.xhtml"), "x" * (documents.MAX_CHARACTERS // 2 + 1)))
    with pytest.raises(InputError, match="10,000,000 characters"):
        read_document(write_book(tmp_path / "a.epub", files))


def test_entities_that_a_book_defines_are_not_expanded(tmp_path):
    content = '<!DOCTYPE html [<!ENTITY big "lots"><!ENTITY e "&big;&big;">]>' + page("<p>a &e;</p>")
    assert read_document(write_book(tmp_path / "a.epub", book_files({"a.xhtml": content}))).text == "a &e;"
