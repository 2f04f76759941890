import re
from pathlib import Path

import pytest

from hwamei.errors import InputError
from support.books import opened, titles, word_files, zipped
from support.books import word_paragraph as paragraph
from support.books import word_run as run


def word(tmp_path, *parts):
    return opened(tmp_path, "a.docx", zipped(word_files(*parts)))[0]


def level(depth, number_format, text):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{number_format}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def item(text, list_id, depth=0):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def test_a_document_that_pandoc_wrote(tmp_path):
    content = (Path(__file__).parents[1] / "fixtures/documents/pandoc.docx").read_bytes()
    document, notices = opened(tmp_path, "a.docx", content)
    assert document.text.split("\n\n")[3:14] == [
        "小雨推开门，看见院子里落满了叶子。她没有说话。 面积是9 m²，10⁶ times, H2O. 插入 文字。x^2+a/b",
        *["3. Open the sluice.", "4. Start the wheel.", "a. First", "b. Second", "5. Third", "bullet", "1. Again"],
        *["Item, Price", "Tea, $3", "茶叶，三元"],
    ]
    assert (titles(document), document.author) == (["磨坊", "1 第一章 开始", "2 Two"], "某人")
    assert notices == ["Footnotes and endnotes that were left out: 1."]


def test_headings_are_known_by_their_styles_whatever_those_are_called(tmp_path):
    styles = (
        '<w:style w:styleId="1"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="5"/></w:numPr></w:pPr>'
        '</w:style><w:style w:styleId="mine"><w:basedOn w:val="1"/></w:style>'
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{level(0, "chineseCountingThousand", "第%1章")}</w:abstractNum>'
    numbering += '<w:num w:numId="5"><w:abstractNumId w:val="0"/></w:num>'
    body = paragraph("起", '<w:pStyle w:val="1"/>') + paragraph("好。") + paragraph("落", '<w:pStyle w:val="mine"/>')
    assert titles(word(tmp_path, body, styles, numbering)) == ["第一章 起", "第二章 落"]


def test_without_headings_the_lines_that_look_like_titles_are_chapters(tmp_path):
    body = "".join(map(paragraph, ["Chapter 1", "It rose.", "Chapter 2", "It fell."]))
    assert titles(word(tmp_path, body)) == ["Chapter 1", "Chapter 2"]


def test_lists_go_on_and_restart_as_in_word(tmp_path):
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{level(0, "upperRoman", "%1.")}{level(1, "decimal", "%1.%2")}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">'
        '<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    body = [item("a", 1), item("b", 1, 1), item("c", 0), item("d", 1), item("e", 1, 1), item("f", 2), item("g", 2)]
    text = word(tmp_path, "".join(body), "", numbering).text
    assert text.split("\n\n") == ["I. a", "I.1 b", "c", "II. d", "II.1 e", "I. f", "II. g"]


def test_only_what_is_shown_with_the_changes_accepted_is_read(tmp_path):
    def field(event):
        return f'<w:r><w:fldChar w:fldCharType="{event}"/></w:r>'

    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    body = (
        paragraph(f"{run('It ')}<w:del>{run('fell')}</w:del><w:ins>{run('rose ')}</w:ins>", "<w:rPr><w:del/></w:rPr>")
        + paragraph(
            f"<w:moveFrom>{run('up')}</w:moveFrom>{run('x', '<w:vanish/>')}<w:hyperlink>{run('on')}</w:hyperlink>"
        )
        + paragraph(field("begin") + run("PAGEREF x") + field("separate") + run("page 3") + field("end"))
        + f"<w:sdt><w:sdtContent>{paragraph('Controlled')}</w:sdtContent></w:sdt>"
        + paragraph(f"<w:r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></w:r>")
    )
    assert word(tmp_path, body).text.split("\n\n") == ["It rose on", "page 3", "Controlled", "Boxed"]


def symbol(code, font="Symbol"):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def in_symbol_font(text):
    return run(text, '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>')


def placed(text, position):
    return run(text, f'<w:vertAlign w:val="{position}script"/>')


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("50 ") + symbol("F06D") + run("g at ") + symbol("F02D") + run("20") + symbol("00B0"), "50 µg at −20°"),
        (
            run("5") + in_symbol_font("\uf0b1") + run("2 ") + in_symbol_font("m") + run("g ") + in_symbol_font("³"),
            "5±2 µg ≥",
        ),
        (run("5 k") + run("W", '<w:rStyle w:val="greek"/>'), "5 kΩ"),
        (run("A ") + symbol("F0E0", "Wingdings") + run(" B ") + symbol("2264", "Arial"), "A → B ≤"),
        (run("1") + placed("1", "super") + run("/") + placed("2", "sub") + run(" cups"), "1 1/2 cups"),
        (run("log") + placed("2", "sub") + run("8"), "log₂8"),
    ],
)
def test_symbols_are_read_as_they_are_shown(tmp_path, content, text):
    styles = '<w:style w:styleId="greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>'
    assert word(tmp_path, paragraph(content), styles).text == text


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        ("<rad><deg/><e>2</e></rad>", "√2"),
        ("<rad><deg/><e>x+1</e></rad>y", "√(x+1) y"),
        ("<rad><deg>3</deg><e>8</e></rad>", r"$\sqrt[3]{8}$"),
        ("3<d><e>4+5</e></d>", "3(4+5)"),
        ('<d><dPr><begChr val="|"/><endChr val="|"/></dPr><e>x</e></d>', "|x|"),
        ("1<f><num>1</num><den>2</den></f>", "1 1/2"),
        ("<f><num>1</num><den>2<sSup><e>x</e><sup>2</sup></sSup></den></f>", r"$\frac{1}{2x^{2}}$"),
        ("<sSubSup><e>x</e><sub>1</sub><sup>2</sup></sSubSup>", "x_1^2"),
        ('<nary><naryPr><chr val="∑"/></naryPr><sub>i=1</sub><sup>n</sup><e>i</e></nary>', r"$\sum_{i=1}^{n} i$"),
        ("<f><num>π</num><den>2</den></f>", r"$\frac{π}{2}$"),
        ("<func><fName>sin</fName><e>x</e></func>", "sin x"),
        ("<bar><e>x</e></bar>", r"$\bar{x}$"),
        ("<m><mr><e>1</e><e>2</e></mr><mr><e>3</e><e>4</e></mr></m>", "1, 2; 3, 4"),
    ],
)
def test_an_equation_keeps_its_structure(tmp_path, equation, text):
    content = re.sub(r">([^<>]+)<", r"><r><t>\1</t></r><", f"<oMath>{equation}</oMath>")
    assert word(tmp_path, paragraph(content)).text == text


def test_what_is_struck_out_or_unreadable_is_left_out_with_a_notice(tmp_path):
    struck = run("5", "<w:strike/>") + run("00", "<w:dstrike/>")
    body = paragraph(run("Pay ") + struck + run("300", '<w:strike w:val="0"/>') + symbol("F021", "Webdings"))
    body += paragraph("Void", '<w:pStyle w:val="gone"/>') + paragraph('<w:r><OLEObject ProgID="Equation.3"/></w:r>')
    styles = '<w:style w:styleId="gone"><w:rPr><w:strike/></w:rPr></w:style>'
    document, notices = opened(tmp_path, "a.docx", zipped(word_files(body, styles)))
    assert document.text == "Pay 300"
    assert notices == [
        "Struck-out passages that were left out: 2.",
        "Symbols and equations that cannot be read as text: 2.",
    ]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "password"),
        (b"Just words.", "not a Word document"),
        (zipped({"a.txt": "Hi"}), "not a Word document"),
        (zipped(word_files("<w:p>")), "damaged"),
        (zipped(word_files(paragraph(" "))), "no text"),
        (zipped(word_files("<" * 4_000_000)), "4,000,000 tags"),
        (zipped(word_files("<w:sdt>" * 5000 + "</w:sdt>" * 5000)), "nested"),
        (zipped(word_files(paragraph("Hi") + "<w:altChunk/>")), "another format"),
    ],
    ids=range(8),
)
def test_a_faulty_document_is_explained(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        opened(tmp_path, "a.docx", content)
