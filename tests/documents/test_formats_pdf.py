import itertools
import random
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


def read(tmp_path, *pages, outline=()):
    return opened(tmp_path, "a.pdf", pdf_file(pages, outline))


LINES = textwrap.wrap(STORY, 36)
PLOT = ["330 600 200 100 re S\n", drawn("0 5 10 15", 340, 590, 6), drawn("Sacks a day", 400, 650, 7)]


@pytest.mark.parametrize("seed", range(10))
def test_staggered_columns_are_read_in_turn_in_any_order_of_drawing(tmp_path, seed):
    choose = random.Random(seed)
    story = " ".join([STORY.rstrip(".").lower()] * 4)
    lines = textwrap.wrap(story, 36)
    page = [*column(lines[:13]), *column(lines[13:], 320, 700 - choose.randrange(12))]
    pieces = [page[start : start + 3] for start in range(0, len(page), 3)]
    choose.shuffle(pieces)
    assert text_of(tmp_path, list(itertools.chain(*pieces))) == story


def test_an_author_over_the_right_column_is_not_read_inside_the_text(tmp_path):
    authors = [drawn("Ann Lee", 150, 740), drawn("Bo Chen", 400, 740)]
    text = text_of(tmp_path, [*authors, *column(LINES[:4]), *column(LINES[4:], 320)])
    assert text == f"Ann Lee Bo Chen\n\n{STORY}"


def test_a_figure_is_silent_and_its_caption_follows_the_paragraph(tmp_path):
    caption = column(["Figure 1: The flour that was ground", "in a year."], 320, 570)
    document, notices = read(tmp_path, [*PLOT, *caption, *column(LINES[:4], 72, 530), *column(LINES[4:], 320, 530)])
    assert document.text == f"{STORY}\n\nFigure 1: The flour that was ground in a year."
    assert notices == ["The text inside figures was left out."]


def test_small_print_and_headings_around_a_figure_are_kept(tmp_path):
    abstract = [drawn(line, 140, 700 - 10 * n, 8) for n, line in enumerate(LINES)]
    below = [drawn("Figure 1: Flour.", 330, 570), drawn("2 Wind", 330, 550), *column(LINES, 330, 530)]
    text = text_of(tmp_path, [*abstract, *PLOT, *below, *column(LINES, 72, 400)])
    assert (text.count(STORY), "2 Wind" in text, "Sacks" in text) == (3, True, False)


def test_text_on_a_drawing_without_a_caption_is_read(tmp_path):
    document, notices = read(tmp_path, [*PLOT, *column(LINES, 72, 500)])
    assert "Sacks a day" in document.text
    assert not notices


def test_a_sentence_that_names_a_figure_is_no_caption(tmp_path):
    lines = ["The flour of a whole year is seen in", "Figure 1. It rose in spring and it", "fell in autumn."]
    assert text_of(tmp_path, column(lines)) == " ".join(lines)


def test_a_table_follows_the_paragraph_that_it_interrupts(tmp_path):
    rows = [("Year", "Sacks"), ("1802", "40"), ("1803", "55")]
    cells = [drawn(cell, 72 + 300 * x, 680 - 14 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    text = text_of(
        tmp_path, column(LINES[:3]), [drawn("Table 1: Flour.", 72, 700), *cells, *column(LINES[3:], 72, 600)]
    )
    assert text.split("\n\n") == [STORY, "Table 1: Flour.", *map(" ".join, rows)]


def test_a_footnote_under_both_columns_waits_too(tmp_path):
    note = "1 It was built in 1802 by a man who had come over the mountains with nothing."
    first = [*column(LINES[:2]), *column(LINES[2:5], 320), drawn(note, 72, 100, 8)]
    assert text_of(tmp_path, first, column(LINES[5:])) == f"{STORY}\n\n{note}"


@pytest.mark.parametrize(("story", "width"), [(STORY, 36), (CHINESE, 22)], ids=["english", "chinese"])
@pytest.mark.parametrize("x", [40, 560])
def test_line_numbers_are_silent(tmp_path, story, width, x):
    lines = textwrap.wrap(story, width)
    numbers = [drawn(str(n + 8), x, 700 - 12 * n, 8) for n in range(len(lines))]
    document, notices = read(tmp_path, list(itertools.chain(*zip(numbers, column(lines), strict=True))))
    assert (document.text, notices) == (story, ["The line numbers were left out."])


@pytest.mark.parametrize("step", [1, 5])
def test_the_numbers_of_a_list_are_read(tmp_path, step):
    items = ["Open the sluice at the top of the hill", "Start the wheel and let it turn", "Fill the sacks", "Go home"]
    rows = [(str(step * n), item) for n, item in enumerate(items, 1)]
    page = [drawn(cell, 40 + 32 * x, 700 - 12 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert text_of(tmp_path, page).split() == " ".join(map(" ".join, rows)).split()


@pytest.mark.parametrize("opening", ["The miller", "A miller", "About then he", "It then", "I rose and"])
def test_a_drop_capital_joins_its_word(tmp_path, opening):
    lines = [f"{opening[1:].strip()} went down to the river".ljust(36, "s"), "and opened the sluice before the sun"]
    page = [drawn(opening[0], 72, 688, 28), *column(lines, 91), drawn("had risen.", 72, 676)]
    assert text_of(tmp_path, page) == f"{opening}{' '.join(lines)[len(opening[1:].strip()) :]} had risen."


def test_an_accent_that_is_drawn_apart_joins_its_letter(tmp_path):
    # In the font's own encoding, \310 is a dieresis, \302 an acute and \365 a dotless i.
    line = r"BT /Latin 10 Tf 72 700 Td [(A na\310) 600 (\365ve cafe) 600 (\302) ( owner.)] TJ ET"
    assert text_of(tmp_path, [line]) == "A naïve café owner."


@pytest.mark.parametrize(("spaced", "text"), [("Computation and mills", None), ("ABSTRACT", None), ("xyzw", "x y z w")])
def test_a_letter_spaced_heading_is_read_as_words(tmp_path, spaced, text):
    assert text_of(tmp_path, [drawn(letter, 72 + 9 * n, 700) for n, letter in enumerate(spaced)]) == (text or spaced)


def test_a_hyphen_that_is_drawn_apart_still_breaks_its_word(tmp_path):
    page = [drawn("It was the work of a whole gene ", 72, 700), drawn("-", 258, 700), drawn("ration.", 72, 688)]
    assert text_of(tmp_path, page) == "It was the work of a whole generation."


def test_pieces_of_a_line_that_are_drawn_later_take_their_places(tmp_path):
    page = [drawn("The mill", 72, 700), drawn("on a hill above the", 162, 700), drawn("town.", 72, 688)]
    assert text_of(tmp_path, [*page, drawn("stood", 126, 700)]) == "The mill stood on a hill above the town."


def test_a_large_running_head_close_to_the_text_is_left_out(tmp_path):
    pages = [[drawn("Mills of the World", 72, 742, 14), *column(LINES[n : n + 2], top=728)] for n in range(0, 8, 2)]
    assert text_of(tmp_path, *pages) == STORY


@pytest.mark.parametrize("heading", ["{} Wind", "Problem {} (10 points)", "第{}题"])
def test_a_heading_that_counts_the_pages_is_kept(tmp_path, heading):
    pages = [[drawn(heading.format(n), 72, 720, 12), *column(LINES[n : n + 2], top=690)] for n in range(1, 6)]
    assert all(heading.format(n) in text_of(tmp_path, *pages) for n in range(1, 6))


def sections(headings, story=LINES):
    """A page for each heading, which is its text, its size and whether it is bold."""
    return [[drawn(text, 72, 640, size, bold), *column(story, top=626)] for text, size, bold in headings]


@pytest.mark.parametrize(
    ("chapters", "size", "bold"),
    [
        (["1 Introduction", "2 Wind", "3 Water", "References", "A Proofs"], 10, True),
        (["I. INTRODUCTION", "II. WIND", "III. WATER", "REFERENCES"], 10, False),
        (["Background", "The wind", "Discussion", "Bibliography"], 10, True),
        (["一、引言", "二、风", "三、结论", "参考文献"], 12, False),
    ],
)
def test_headings_are_chapters(tmp_path, chapters, size, bold):
    story = LINES if chapters[0].isascii() else textwrap.wrap(CHINESE, 22)
    document, _ = read(tmp_path, *sections([(title, size, bold) for title in chapters], story))
    assert titles(document) == chapters
    assert all(document.text.startswith(f"{each.title}\n\n", each.start) for each in document.chapters)


def test_subsections_and_numbered_items_are_no_chapters(tmp_path):
    headings = [
        ("1 Wind", 12, True),
        ("1.1 Gusts", 12, True),
        ("2 Sacks were filled", 10, False),
        ("2 Water", 12, True),
    ]
    assert titles(read(tmp_path, *sections(headings))[0]) == ["1 Wind", "2 Water"]


def test_the_references_are_a_chapter_though_the_outline_omits_them(tmp_path):
    pages = sections([(title, 12, True) for title in ("Wind", "Water", "References", "Appendix")])
    document, _ = read(tmp_path, *pages, outline=[("Wind", 0), ("Figure 1 Flour", 0), ("Water", 1)])
    assert titles(document) == ["Wind", "Water", "References", "Appendix"]


def test_a_bookmark_never_makes_references_of_the_body(tmp_path):
    pages = sections([("Wind", 12, True), ("Water", 12, True)])
    document, _ = read(tmp_path, *pages, column(LINES), outline=[("Wind", 0), ("Water", 1), ("References", 2)])
    assert titles(document) == ["Wind", "Water"]


def test_title_lines_outrank_other_headings(tmp_path):
    headings = [("Chapter 1", 10, False), ("A letter", 12, True), ("Chapter 2", 10, False), ("A song", 12, True)]
    assert titles(read(tmp_path, *sections(headings))[0]) == ["Chapter 1", "Chapter 2"]


def test_full_width_latin_that_is_set_close_gets_its_spaces(tmp_path):
    page = [drawn(letter, 72 + 5 * n, 700) for n, letter in enumerate("ｄｅｅｐ  ｗｅｌｌ") if letter != " "]
    assert text_of(tmp_path, page) == "deep well"
    assert text_of(tmp_path, [drawn("ＡＢＣ公司", 72, 700)]) == "ＡＢＣ公司"


@pytest.mark.parametrize("seed", range(40))
def test_scattered_text_of_any_size_does_not_stop_the_reading(tmp_path, seed):
    choose = random.Random(seed)
    pieces = [
        "Figure 1: Flour",
        "Table 2",
        "图1 风",
        "1",
        "2",
        "T",
        "References",
        "1 Wind",
        "(a) x",
        "ｄｅｅｐ",
        *LINES,
    ]
    page = [
        drawn(choose.choice(pieces), choose.choice([40, 72, 320]), 700 - 12 * choose.randrange(20), size)
        for size in choose.choices([10, 10, 7, 30, 0, 0.01, -5], k=30)
    ]
    assert "The end." in text_of(tmp_path, [*page, *PLOT], column(["The end."], top=400))


def test_headings_in_small_capitals_are_chapters_whatever_their_length(tmp_path):
    chapters = ["I. INTRODUCTION", "II. WIND", "III. SEA", "IV. CONCLUSIONS"]
    pages = []
    for title in chapters:
        cut = title.index(" ") + 2
        pages.append([drawn(title[:cut], 72, 640), drawn(title[cut:], 72 + 6 * cut, 640, 8), *column(LINES, top=620)])
    assert titles(read(tmp_path, *pages)[0]) == chapters


def test_an_address_that_a_line_breaks_at_a_dot_is_whole(tmp_path):
    lines = [
        "The mill has its pages at http://www.",
        "example.org, and at www.example.com.",
        "They say when it is open.",
    ]
    assert "http://www.example.org, and at www.example.com. They" in text_of(tmp_path, column(lines))


NAMES = ["The Mill", "The Flood", "The Harvest"]
LEFT_OUT = ["The table of contents or the index was left out."]


def listing(heading, entries, top=640):
    """An entry is a line, or a title and a page number at the right margin."""
    page = [drawn(heading, 72, top + 20, 14)]
    for row, entry in enumerate(entries):
        parts = [entry] if isinstance(entry, str) else entry
        page += [drawn(part, 72 + 400 * place, top - 14 * row) for place, part in enumerate(parts)]
    return page


@pytest.mark.parametrize(
    "entries",
    [
        [f"{name} . . . . . . . . . {number}" for number, name in enumerate(NAMES, 2)],
        [(name, str(number)) for number, name in enumerate(NAMES, 2)],
        [f"{number}. {name} {number + 1}" for number, name in enumerate(NAMES, 1)],
        NAMES,
    ],
)
def test_a_books_contents_and_index_are_left_out_with_one_notice(tmp_path, entries):
    body = sections([(name, 14, True) for name in NAMES])
    terms = ["F", "flood, 3", "harvest, 2-4", "M", "mill, 2, 4", "miller. See mill"]
    index = [listing("Index", terms), column(["mill, the, 2", "the flood, 3"], top=640)]
    outline = [("Contents", 0), *((name, page) for page, name in enumerate(NAMES, 1)), ("Index", 4)]
    document, notices = read(tmp_path, listing("Contents", entries), *body, *index, outline=outline)
    assert (document.text, titles(document), notices) == (read(tmp_path, *body)[0].text, NAMES, LEFT_OUT)


def test_a_chapter_that_begins_under_the_contents_is_kept(tmp_path):
    names = ["第一章：出山", "第二章：进城", "第三章：拜师"]
    first, *rest = sections([(name, 14, False) for name in names], textwrap.wrap(CHINESE, 22))
    contents = listing("目 录", [f"{name}…………（{number}）" for number, name in enumerate(names, 1)], top=700)
    document, notices = read(tmp_path, contents + first, *rest)
    assert (titles(document), notices) == (names, LEFT_OUT)
    assert document.text == read(tmp_path, first, *rest)[0].text


@pytest.mark.parametrize("heading", ["Contents", "Index", "Price index"])
def test_a_table_that_is_only_named_like_a_listing_is_read(tmp_path, heading):
    rows = [("Screws", "4"), ("Hinges", "8"), ("Dowels", "12")]
    document, notices = read(tmp_path, column(LINES), listing(heading, rows))
    assert not notices
    assert all(" ".join(row) in document.text for row in rows)


def test_a_journal_font_that_codes_its_signs_as_letters_gives_the_signs(tmp_path):
    line = "BT /Latin 10 Tf 72 700 Td (It held at p \\274 0.03.) Tj ET\n"
    plain = pdf_file([[line]]).replace(b"/BaseFont /Courier >>", b"/BaseFont /Courier /Encoding /WinAnsiEncoding >>")
    assert opened(tmp_path, "a.pdf", plain)[0].text == "It held at p ¼ 0.03."
    assert opened(tmp_path, "a.pdf", plain.replace(b"/Courier /", b"/AdvP4C4 /"))[0].text == "It held at p = 0.03."
