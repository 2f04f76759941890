"""What real books and pages hold: numbered titles, contents, notes, pinyin and typeset formulas."""

import base64
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.documents.document import Document
from hwamei.documents.formats.chapters import with_chapters_like
from hwamei.errors import InputError
from hwamei.text.sentences.reader import read_sentences
from support import books
from support.books import book_files, check_structure, opened, page, titles, zipped

CASES = Path(__file__).parents[1] / "fixtures" / "documents"
SHORT = "\n他走了很远的路。\n\n第二天，他又上路了。\n\n"
LONG = SHORT * 40
LEFT_OUT = "The table of contents or the index was left out."


def case(name):
    return opened(CASES, name, (CASES / name).read_bytes())


def text_file(text, name="a.txt"):
    document, notices = opened(Path(), name, text)
    check_structure(document)
    return document, notices


def book(*bodies, **tables):
    pages = {f"{number}.xhtml": page(body) for number, body in enumerate(bodies)}
    return text_file(zipped(book_files(pages, **tables)), "a.epub")


def novel(lines, body=SHORT):
    return "".join(f"{line}\n{body}" for line in lines)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("chapters-bare.txt", "001 出山|002 进城|003 拜师"),
        ("chapters-nodi.txt", "11章 出山|12章 进城|13章 拜师"),
        ("chapters-dun.txt", "一、出山|二、进城|三、拜师"),
        ("chapters-stop.txt", "第一章 出山|第二章 天亮了，我们回家。|第三章 拜师"),
    ],
)
def test_titles_that_novels_use(name, expected):
    assert titles(case(name)[0]) == expected.split("|")


@pytest.mark.parametrize("body", [SHORT, LONG], ids=["short", "long"])
@pytest.mark.parametrize(
    "lines",
    [
        "1.开张|2.来客|3.打烊",
        "098出山|099进城|100拜师",
        "11章出山|12章进城|13章拜师",
        "1出山|2进城|3拜师",
        "11集 出山|12集 进城|13集 拜师",
        "001 他说，出山了。|002 进城了。|003 拜师",
        "楔子|九 出山|十 进城|十一 拜师",
        "（一）|（二）|（三）",
        "1|2|3",
        "１、出山|２、谁？|４、拜师",
        "1. The Mill|2. The River|3. Home",
        "第10章 出山|11章 进城|十二章 拜师",
        "第一章 他来了。|第二章 他走了。|第三章 完。",
    ],
)
def test_numbered_titles_take_many_forms(lines, body):
    assert titles(text_file(novel(lines.split("|"), body))[0]) == lines.split("|")


@pytest.mark.parametrize(
    "text",
    [
        f"{SHORT}要带的东西有：\n1. 包袱\n2. 干粮\n3. 雨伞\n{SHORT}",
        "一、包袱\n\n二、干粮\n\n三、雨伞\n",
        f"做法如下：\n{novel(['一、和面', '二、擀皮', '三、下锅'])}",
        "Here is how.\n\n1. Boil\n\nUse a big pot.\n\n2. Drain\n\nKeep some water.\n\n3. Serve\n\nEat it hot.\n",
        novel(["1. 先把水烧开。", "2. 再把面放进去。", "3. 最后加盐。"]),
        f"{LONG}{novel(['1. 和面', '2. 擀皮', '3. 下锅'])}{LONG}",
        f"{novel(['1. 和面', '2. 擀皮', '3. 下锅'])}{LONG}",
        f"{LONG}1. 甲\n2. 乙\n{LONG}1. 丙\n2. 丁\n{LONG}1. 戊\n2. 己\n{LONG}",
        "".join(f"{'and so it went on ' * 40}\n\n{number}\n\n" for number in range(1, 6)),
        novel(["1.5 Litres", "2.5 Litres", "3.5 Litres"]),
        novel(["10:30 出发", "11:30 吃饭", "12:30 回家"]),
        novel(
            [f"{number}. You may copy and give away this work, provided that" for number in "123"], "you ask.\n" * 90
        ),
    ],
    ids=range(12),
)
def test_lists_and_page_numbers_are_no_chapters(text):
    assert text_file(text)[0].chapters == ()


def test_lists_and_sections_inside_numbered_chapters_are_passed_over():
    body = f"{LONG}1.包袱\n2.干粮\n3.雨伞\n{SHORT}（一）\n{LONG}（二）\n{LONG}"
    lines = ["1.开张", "2.来客", "3.打烊"]
    assert titles(text_file(novel(lines, body))[0]) == lines


def test_a_sentence_about_a_chapter_is_no_title():
    text = novel(["第一章 起", "第二章 讲的是他回家的事。", "第二章 落", "第九章 还没有写。"])
    assert titles(text_file(text)[0]) == ["第一章 起", "第二章 落"]


@pytest.mark.parametrize(
    ("example", "lines", "prose"),
    [
        ("Day 1: The road", "Day 1: The road|DAY 12: Home", "Day 3 was long"),
        ("Letter One", "Letter One|Letter Twenty-Two, to Ann|Letter IV", "Letter 3 never came."),
        ("【第1天】出发", "【第1天】出发|【第十二天】回家", "【第3名】小雨"),
        ("第一夜海上", "第一夜海上|第二夜山中", "第二天他走了"),
        ("※ 一路向北", "※ 一路向北|※ 回家", "他说 ※"),
        ("Letter to *", "Letter to Ann|Letter to my son", "A Letter to Bo"),
        ("2024年3月1日 晴", "2024年3月1日 晴|2025年12月20日 雨", "2024年他走了"),
        ("a(b[", "a(b[", "ab"),
    ],
)
def test_an_example_finds_the_titles_like_it(example, lines, prose):
    document = with_chapters_like(Document(novel(lines.split("|"), f"{SHORT}{prose}\n{SHORT}")), [example])
    assert titles(document) == lines.split("|")
    check_structure(document)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("第一1天I*.([\\ a※", max_size=8))
def test_any_example_gives_chapters_or_a_clear_error(example):
    try:
        document = with_chapters_like(Document(novel(["第1天", "※ a"])), [example])
    except InputError as error:
        assert "chapter title" in str(error)
    else:
        assert document.chapters
        check_structure(document)


def test_a_books_contents_and_index_are_left_out_with_one_notice():
    document, notices = case("front-matter.epub")
    assert document.text == "The Mill\n\nThe wheel turned.\n\nThe River\n\nThe water rose."
    assert (titles(document), notices) == (["The Mill", "The River"], [LEFT_OUT])


def test_contents_that_share_a_page_with_the_story_go_alone():
    body = '<nav epub:type="toc" id="c"><a href="#m">Mill</a></nav><h1 id="m">Mill</h1><p>It turned.</p>'
    document, _ = book(body, nav={"0.xhtml#c": "In this book", "0.xhtml#m": "Mill"})
    assert (document.text, titles(document)) == ("Mill\n\nIt turned.", ["Mill"])


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.epub", "a.docx"])
def test_contents_and_an_index_that_nothing_marks_are_left_out(name):
    story = ["Chapter 1", "The Mill", "It turned.", "Chapter 2", "The River", "It rose.", "Chapter 3", "Home", "Rest."]
    contents = ["Contents", "I. The Mill ..... 1", "II. The River ..... 9", "III. Home ..... 20"]
    lines = [*contents, *story, "Index", "B", "barley, 12, 40–41", "corn. See barley", "wheel, 3"]
    markup = page("".join(f"<p>{line}</p>" for line in lines))
    content = {
        "a.html": markup,
        "a.epub": zipped(book_files({"a.xhtml": markup})),
        "a.docx": zipped(books.word_files("".join(map(books.word_paragraph, lines)))),
    }.get(name, "\n\n".join(lines))
    document, notices = text_file(content, name)
    assert (document.text.split("\n\n"), notices) == (story, [LEFT_OUT])


def test_words_own_table_of_contents_is_left_out():
    body = books.word_paragraph("The Mill 1", '<w:pStyle w:val="t"/>') + books.word_paragraph("It turned.")
    files = books.word_files(body, '<w:style w:styleId="t"><w:name w:val="toc 1"/></w:style>')
    document, notices = text_file(zipped(files), "a.docx")
    assert (document.text, notices) == ("It turned.", [LEFT_OUT])


@pytest.mark.parametrize(
    "text",
    [
        "Contents\nScrews 12\nBolts 4\nHinges 2\n\nFit the screws first.",
        "Chapter 1\nIt fell.\nChapter 2\nIndex\nThe index fell, 12 points in all.\nNobody knew why.",
        "有三点：①快；②好。\n①快：一天就到。\n②好：不会坏。",
        "先做步骤①，再做步骤②。\n① 步骤：打开\n② 步骤：关上",
        "要点如下。\n① 快\n② 好",
        "喝咖啡(café)的男人(man)在银行(bank)，见图(a)和表(A1)。[[行|háng]]",
    ],
    ids=range(6),
)
def test_what_only_looks_like_a_listing_a_note_or_pinyin_is_kept(text):
    document, notices = text_file(text)
    assert (document.text, notices) == (text, [])


def test_a_note_that_links_back_to_its_circled_mark_is_left_out():
    assert case("circled-note.epub")[0].text == "送别\n\n他次日便挂冠而去。\n\n众人送到城外。"


@pytest.mark.parametrize(
    "body",
    [
        "<p>他挂冠<sup>①</sup>而去<sup>②</sup>。</p><p>① 辞官。</p><p>② 走了。</p><p>完。</p>",
        "<p>他挂冠①而去②。</p><p>①挂冠：辞官。</p><p>②走了。</p><p>完。</p>",
        "<p>他挂冠①而去。②</p><p>【注释】</p><p>①辞官。②走了。</p><p>完。</p>",
        '<p>他挂冠<a href="#a">㉑</a>而去<a href="#b">❷</a>。</p>'
        '<p id="a">㉑辞官。</p><p id="b">❷走了。</p><p>完。</p>',
    ],
    ids=["raised", "glossed", "headed", "linked"],
)
def test_circled_notes_are_left_out(body):
    document, notices = book(body)
    assert (document.text, notices) == ("他挂冠而去。\n\n完。", ["Footnotes and endnotes that were left out: 2."])


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("不<ruby>行<rp>(</rp><rt>háng</rt><rp>)</rp></ruby>", "不[[行|háng]]"),
        ("<ruby>长<rt>zhǎnɡ</rt>大<rt>dà</rt></ruby>", "[[长|zhǎng]][[大|dà]]"),
        ("<ruby><rb>银</rb><rb>行</rb><rt>yín</rt><rt>háng</rt></ruby>", "银[[行|háng]]"),
        ("<ruby>单于<rt>chányú</rt></ruby>", "[[单于|chányú]]"),
        ("<ruby>行<rt>ぎょう</rt></ruby><ruby>长<rt>chang</rt></ruby><ruby>Go<rt>qù</rt></ruby>", "行长Go"),
        ("土地龟（jūn）裂", "土地[[龟|jūn]]裂"),
        ("土地龟裂(jūn)了", "土地[[龟|jūn]]裂了"),
        ("到了“会稽”（kuài jī）", "到了“[[会稽|kuài jī]]”"),
        ("不亦说[音yuè]乎，姓单(shan4)", "不亦[[说|yuè]]乎，姓[[单|shan4]]"),
    ],
)
def test_a_books_pinyin_becomes_the_reading(body, text):
    assert book(f"<p>{body}</p>")[0].text == text


def test_pinyin_is_heard_from_text_markdown_and_word():
    ruby = f"<w:r><w:ruby><w:rt>{books.word_run('shàn')}</w:rt>"
    ruby += f"<w:rubyBase>{books.word_run('单')}</w:rubyBase></w:ruby></w:r>"
    files = {
        "a.txt": "单(shàn)",
        "a.md": "<ruby>单<rt>shàn</rt></ruby>",
        "a.docx": zipped(books.word_files(books.word_paragraph(ruby))),
    }
    for name, content in files.items():
        (sentence,) = read_sentences(text_file(content, name)[0].text, "zh")
        assert [word.pinyin for word in sentence.words] == [("shan4",)]


MATH = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
SCRIPT = '<script type="math/tex" id="E-1">x^2</script>'


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (
            f'<span class="katex"><span class="katex-mathml">{MATH}</span><span class="katex-html">x2</span></span>',
            "x^2",
        ),
        (
            '<span class="MathJax_Preview">x^2</span><span class="MathJax" id="E-1-Frame"><nobr>x2</nobr>'
            f'<span class="MJX_Assistive_MathML">{MATH}</span></span>{SCRIPT}',
            "x^2",
        ),
        (f'<span class="MathJax_SVG" id="E-1-Frame"><svg></svg></span>{SCRIPT}', "$x^2$"),
        (f'<span class="MathJax" data-mathml="{MATH}">x2<span class="MJX_Assistive_MathML">x2</span></span>', "x^2"),
        (f"<mjx-container><mjx-math>x2</mjx-math><mjx-assistive-mml>{MATH}</mjx-assistive-mml></mjx-container>", "x^2"),
        (f'<span class="mwe-math-element"><span style="display: none">{MATH}</span><img alt="x"/></span>', "x^2"),
        (SCRIPT, "$x^2$"),
    ],
    ids=["katex", "mathjax 2", "svg", "pasted", "mathjax 3", "wikipedia", "not typeset"],
)
def test_a_typeset_formula_is_read_once(formula, text):
    body = f"<p>It is {formula} here.</p>"
    assert text_file(page(body), "a.html")[0].text == book(body)[0].text == f"It is {text} here."


def test_katex_as_it_is_saved_and_a_formula_that_is_only_drawn():
    assert "covers 1/2 of the square" in case("katex.html")[0].text
    _, notices = text_file(page("<p>It is <mjx-container><svg></svg></mjx-container> here.</p>"), "a.html")
    assert notices == ["Symbols and equations that cannot be read as text: 1."]


def test_a_fiction_book_gives_its_text_chapters_and_cover():
    content = """<?xml version="1.0" encoding="gbk"?><FictionBook><description><title-info>
        <author><first-name>Ann</first-name><last-name>Lee</last-name></author><book-title>A &amp; B</book-title>
        <coverpage><image l:href="#c"/></coverpage></title-info></description>
        <body><section><title><p>One</p><p>出山</p></title><p>R&D <emphasis>began</emphasis><a type="note">[1]</a>.</p>
        <poem><title><p>Song</p></title><stanza><v>La</v><v>Li</v></stanza></poem></section>
        <section><title><p>Two</p></title><empty-line/><p>End.</p></section></body>
        <body name="notes"><section><p>A note.</p></section></body><binary id="c">AQID</binary></FictionBook>"""
    document, notices = text_file(content.encode("gbk"), "a.fb2")
    assert document.text.split("\n\n") == ["One\n出山", "R&D began.", "Song", "La", "Li", "Two", "End."]
    assert (titles(document), document.title, document.author) == (["One 出山", "Two"], "A & B", "Ann Lee")
    assert document.cover == b"\1\2\3" and notices[-1] == "Footnotes and endnotes that were left out: 1."
    assert case("tale.fb2")[0].text == "The ferry left at dusk."


def test_a_page_saved_as_one_file_gives_its_article():
    assert case("saved.mhtml")[0].text.startswith("The lamp was still burning when the keeper climbed")
    content = (
        "Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html; charset=gb2312\r\n"
        f"Content-Transfer-Encoding: base64\r\n\r\n{base64.b64encode('<p>镕<b class=x>基'.encode('gbk')).decode()}\r\n"
        "--B\r\nContent-Type: text/css\r\n\r\n.x {display: none}\r\n--B--\r\n"
    )
    assert text_file(content, "a.mht")[0].text == "镕"


@pytest.mark.parametrize("name", ["a.txt", "a.xml", "a.doc", "a.html"])
@pytest.mark.parametrize("original", ["saved.mhtml", "tale.fb2"])
def test_neither_is_spoken_as_source_under_another_name(original, name):
    with pytest.raises(InputError, match="true suffix"):
        text_file((CASES / original).read_bytes(), name)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("So <math><msup><mi>x</mi><mn>2</mn></msup></math> grows.", "So x^2 grows."),
        (
            'So <span class="katex"><span class="katex-mathml"><math><mi>y</mi></math></span>'
            '<span class="katex-html"><span>y</span></span></span> grows.',
            "So y grows.",
        ),
        ("Write `<math>a</math>` or an open <math>.", "Write `<math>a</math>` or an open <math>."),
    ],
)
def test_formulas_in_markdown_are_read_as_on_a_page(tmp_path, written, read):
    assert opened(tmp_path, "a.md", written)[0].text == read
