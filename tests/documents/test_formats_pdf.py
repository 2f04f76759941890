import itertools
import textwrap
from pathlib import Path

import pytest

from hwamei.documents.formats.pdf import MAX_PAGES
from hwamei.errors import InputError
from support.books import column, drawn, opened, pdf_file, titles

STORY = (
    "The mill stood on a hill above the town, and nobody had climbed up to it since the winter in which the old miller "
    "sold his horses and went to live with his daughter by the sea, where the wind could do him no harm at all."
)
CHINESE = (
    "小雨推开门看见院子里落满了叶子她没有说话只是慢慢地走到井边坐下来等着奶奶从山那边的集市上回家给她带一块桂花糕和一根红头绳"
    * 2
    + "。"
)
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def text_of(tmp_path, *pages):
    return opened(tmp_path, "a.pdf", pdf_file(pages))[0].text


def test_a_document_that_libreoffice_wrote(tmp_path):
    document, _ = opened(
        tmp_path, "a.pdf", (Path(__file__).parents[1] / "fixtures/documents/libreoffice.pdf").read_bytes()
    )
    assert "她没有说话。 面积是 9 m²，10⁶ times" in document.text
    assert "\n\n3. Open the sluice.\n\n4. Start the wheel.\n\na. First\n\n" in document.text
    assert (titles(document), document.title) == (["磨坊", "1 第一章 开始", "2 Two"], "磨坊")


@pytest.mark.parametrize(("story", "width"), [(STORY, 30), (CHINESE, 18)], ids=["english", "chinese"])
@pytest.mark.parametrize("order", ["down", "across", "backwards"])
def test_columns_are_read_in_turn_however_they_were_drawn(tmp_path, story, width, order):
    lines = textwrap.wrap(story, width)
    title, left, right = drawn("A title across both columns", 150, 730, 16), column(lines[:4]), column(lines[4:], 270)
    across = itertools.chain(*itertools.zip_longest(left, right, fillvalue=""))
    drawing = {"down": [title, *left, *right], "across": [title, *across], "backwards": [*right, *left, title]}[order]
    assert text_of(tmp_path, drawing) == f"A title across both columns\n\n{story}"


def test_a_short_heading_belongs_to_neither_column(tmp_path):
    lines = textwrap.wrap(STORY, 30)
    across = itertools.chain(*itertools.zip_longest(column(lines[:4]), column(lines[4:], 270), fillvalue=""))
    assert text_of(tmp_path, [drawn("Wind", 72, 730, 20), *across]) == f"Wind\n\n{STORY}"


def test_vertical_chinese_is_read_downwards_from_the_right(tmp_path):
    drawing = [drawn(character, 500 - 16 * (n // 30), 700 - 10 * (n % 30)) for n, character in enumerate(CHINESE, 2)]
    assert text_of(tmp_path, drawing) == CHINESE


def test_a_table_is_read_by_rows(tmp_path):
    rows = [("Item", "Price"), ("Green tea from the hills", "3"), ("Coffee", "4"), ("Milk", "1")]
    cells = [drawn(cell, 72 + 200 * x, 700 - 14 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert text_of(tmp_path, cells).split("\n\n") == list(map(" ".join, rows))


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 612 0 cm 0.7 0 0 0.7 0 0 cm\n"], ids=["upright", "sideways"])
@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 9", "第{}页"])
def test_a_sentence_runs_on_past_heads_and_page_numbers(tmp_path, number, turn):
    lines = textwrap.wrap(STORY, 40)
    pages = [
        [turn, drawn("The Mill", 72, 750, 9), drawn(number.format(7 + n), 300, 40), *column(lines[2 * n : 2 * n + 2])]
        for n in range(3)
    ]
    assert text_of(tmp_path, *pages) == STORY


def test_a_head_that_changes_is_known_by_its_page_number(tmp_path):
    heads = ["Wind", "Water", "Stones"]
    pages = [[drawn(head, 72, 750), drawn(str(n), 500, 750), *column(["It rose."])] for n, head in enumerate(heads, 4)]
    assert text_of(tmp_path, *pages).count("It rose.") == 3 == len(text_of(tmp_path, *pages).split()) / 2


@pytest.mark.parametrize("first", ["Chapter {}", "Question {}"])
def test_what_only_looks_like_a_running_head_is_kept(tmp_path, first):
    pages = [[drawn(first.format(n), 72, 735), *column(["The year was", "1984"], top=100)] for n in (1, 2, 3)]
    assert (
        text_of(tmp_path, *pages).split() == " ".join(f"{first.format(n)} The year was 1984" for n in (1, 2, 3)).split()
    )


def test_only_the_hyphens_of_the_line_ends_go(tmp_path):
    lines = [
        "It was a truly extra-",
        "ordinary and a well-",
        "known mill for Anglo-",
        "Saxon grain, with a blorv-",
        "ak in it.",
    ]
    assert text_of(tmp_path, column(lines)) == (
        "It was a truly extraordinary and a well-known mill for Anglo-Saxon grain, with a blorvak in it."
    )


def test_a_footnote_waits_for_the_end_of_the_paragraph(tmp_path):
    lines = textwrap.wrap(STORY, 40)
    first = [*column(lines[:3]), drawn("1 It was built in 1802.", 72, 100, 8)]
    assert text_of(tmp_path, first, column(lines[3:])) == f"{STORY}\n\n1 It was built in 1802."


def test_the_outline_gives_the_chapters(tmp_path):
    pages = [
        column(["Wind", "It rose and it rose and it blew."]),
        column(["It fell and fell and was still.", "水", "It ran."]),
    ]
    document, _ = opened(tmp_path, "a.pdf", pdf_file(pages, [("Wind", 0), ("水", 1)]))
    assert titles(document) == ["Wind", "水"]
    assert document.text[document.chapters[1].start :] == "水\n\nIt ran."


def test_scanned_pages_among_others_are_reported(tmp_path):
    _, notices = opened(tmp_path, "a.pdf", pdf_file([column(["It rose."]), [PICTURE], [], [PICTURE]]))
    assert notices == ["Pages whose text is missing or unreadable, as in a scan: 2 (2, 4)."]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (pdf_file([[PICTURE, drawn(str(number), 300, 40)] for number in (1, 2)]), "scan"),
        (
            pdf_file(
                [column(["Hi"])],
                trailer=f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>",
            ),
            "password",
        ),
        (pdf_file([[]] * (MAX_PAGES + 1)), "5,000 pages"),
        (b"<html>Not found</html>", "not a PDF"),
    ],
    ids=["scan", "locked", "long", "other"],
)
def test_a_faulty_pdf_is_explained(tmp_path, content, problem):
    with pytest.raises(InputError, match=problem):
        opened(tmp_path, "a.pdf", content)


def test_a_filled_form_gives_each_value_after_its_label(tmp_path):
    page = [drawn("Name: __________ Age: ____", 72, 700), drawn("Town:", 72, 670), drawn("PIN:", 72, 640)]
    page += [drawn("Smoker", 90, 610), drawn("Driver", 90, 580), drawn("Remarks", 72, 550), drawn("Signed", 72, 450)]
    box = "/FT /Btn /AP << /N << /Yes 6 0 R >> >>"
    fields = [
        "/FT /Tx /V (42) /Rect [204 696 230 712]",
        "/FT /Tx /V (Ann Lee) /Rect [108 696 168 712]",
        "/FT /Ch /Ff 131072 /Opt [[(L) (Leeds)] [(Y) (York)]] /V (Y) /Rect [108 666 200 682]",
        "/FT /Tx /Ff 8192 /V (1234) /Rect [108 636 200 652]",
        f"{box} /V /Off /AS /Off /Rect [72 608 84 620]",
        f"{box} /V /Yes /AS /Yes /Rect [72 578 84 590]",
        f"/FT /Tx /Ff 4096 /V <feff{'没有'.encode('utf-16-be').hex()}> /Rect [72 480 400 540]",
        "/FT /Tx /F 2 /V (hidden) /Rect [72 400 200 420]",
    ]
    text = opened(tmp_path, "a.pdf", pdf_file([page], fields=fields))[0].text
    assert " ".join(text.split()) == "Name: Ann Lee Age: 42 Town: York PIN: Smoker (checked) Driver Remarks 没有 Signed"
