"""Times a very long novel, as text and as an EPUB, a paper and a very full library in the real window.

    python benchmarks/documents.py [--characters 5000000] [--documents 1000] [--paper FILE.pdf]

Each has a baseline. It needs no model and no screen. Exits with status 1 if a target is missed.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pypdfium2
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit
from selectolax.lexbor import LexborHTMLParser

from hwamei.documents.document import Document
from hwamei.documents.library import DocumentLibrary
from hwamei.documents.positions import Span
from hwamei.settings import SettingsFile
from support.books import book_files, column, drawn, page, pdf_file, write_book
from support.window import Driver, let_pass, wait

MAX_OPENING_S = 2.0
MAX_KEY_S, MAX_SLOWEST_KEY_S = 0.05, 0.1
MAX_TURN_S = 0.1
MAX_START_RATIO = 1.2
KEYS, KEY_INTERVAL_S = 100, 0.08
ROUNDS = 5
TURNS = 20
CHAPTER_PARAGRAPHS = 50
PAPER_PAGES = 20
PROSE = "the survey counted nesting birds along northern shores during three summers and found fewer terns"
CLAUSES = (
    "他抬头看了看天色",
    "远处传来一阵钟声",
    "她没有说话",
    "众人都笑了起来",
    "这件事还要从头说起",
    "风从山谷里吹来",
)


def novel(characters: int) -> str:
    choose, lines, length = random.Random(0), [], 0
    while length < characters:
        if len(lines) % CHAPTER_PARAGRAPHS == 0:
            lines.append(f"第{len(lines) // CHAPTER_PARAGRAPHS + 1}章 山中")
        lines.append("　　" + "，".join(choose.choices(CLAUSES, k=choose.randint(2, 10))) + "。")
        length += len(lines[-1]) + 1
    return "\n".join(lines)


def epub_files(text: str) -> dict[str, str]:
    """Makes a book of a novel, with a page for each chapter and a table of contents."""
    pages, titles = {}, {}
    for number, chapter in enumerate(re.split(r"\n(?=第)", text)):
        title, *paragraphs = chapter.split("\n")
        pages[f"{number}.xhtml"] = page(f"<h2>{title}</h2>" + "".join(f"<p>{each}</p>\n" for each in paragraphs))
        titles[f"{number}.xhtml"] = title
    return book_files(pages, nav=titles)


def paper() -> bytes:
    """Makes pages of two columns, each page with a heading, a running head and a plot of 1,000 dots."""
    choose, pages = random.Random(0), []
    for number in range(1, PAPER_PAGES + 1):
        lines = textwrap.wrap(" ".join(choose.choices(PROSE.split(), k=800)), 42)
        parts = [drawn("Journal of Shore Birds", 40, 765, 8), drawn(str(number), 300, 25)]
        parts += [drawn(f"{number} {lines[-2][:20].title()}", 40, 730, 12, bold=True), *column(lines[:54], 40, 710)]
        parts += [f"{choose.uniform(340, 560):.1f} {choose.uniform(560, 730):.1f} 1 1 re f\n" for _ in range(1000)]
        parts += [drawn(str(tick), 340 + 20 * tick, 548, 6) for tick in range(11)]
        pages.append([*parts, drawn(f"Figure {number}: Nests.", 320, 525, 9), *column(lines[54:90], 320, 490)])
    return pdf_file(pages)


def timed_s(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    let_pass()
    return time.perf_counter() - began


def key_delays_s(editor: QPlainTextEdit) -> list[float]:
    """Times each key, typed in the middle, from when it is due until it is drawn. Saving meanwhile counts too."""
    editor.setTextCursor(QTextCursor(editor.document().findBlockByNumber(editor.blockCount() // 2)))
    let_pass(1)
    delays_s = []
    for _ in range(KEYS):
        due = time.perf_counter() + KEY_INTERVAL_S
        let_pass(KEY_INTERVAL_S)
        QTest.keyClick(editor, "a")
        editor.viewport().repaint()
        delays_s.append(time.perf_counter() - due)
    return sorted(delays_s)


def page_turns_s(app: Driver) -> list[float]:
    """Times turning to pages all over the book in Read, until each is drawn."""
    app.settle()
    length, shown = app.session.text.current.length, app.editor
    spans = [Span(position, position) for position in range(length // TURNS, length, length // TURNS)]
    return sorted(timed_s(lambda span=span: (shown.set_caret(span), shown.viewport().repaint())) for span in spans)


def measure_novel(folder: Path, characters: int) -> list[bool]:
    path = folder / "novel.txt"
    path.write_text(novel(characters), "utf-8")
    app, bare = Driver(folder / "novel"), QPlainTextEdit()
    app.settle()
    bare.resize(app.editor.size())
    bare.show()
    timed_s(lambda: bare.setPlainText(novel(100)))  # Neither is to pay for loading the font.
    bare_s, bare_keys_s = timed_s(lambda: bare.setPlainText(path.read_text("utf-8"))), key_delays_s(bare)
    bare.close()
    opening_s, turns_s = timed_s(lambda: app.open(path)), page_turns_s(app)
    keys_s = key_delays_s(app.edit().editor)
    chapters = len(app.document.chapters)
    app.close()
    results = [report(f"Opening, with {chapters:,} chapters", opening_s, bare_s, opening_s <= MAX_OPENING_S)]
    results.append(report("A turn to a far page, slowest", turns_s[-1], bare_keys_s[-1], turns_s[-1] <= MAX_TURN_S))
    for name, index, most_s in (("95th percentile", KEYS * 95 // 100, MAX_KEY_S), ("slowest", -1, MAX_SLOWEST_KEY_S)):
        results.append(report(f"A key, {name}", keys_s[index], bare_keys_s[index], keys_s[index] <= most_s))
    return results


def measure_epub(folder: Path, characters: int) -> bool:
    path = write_book(folder / "novel.epub", epub_files(novel(characters)))
    app = Driver(folder / "epub")
    app.settle()
    with zipfile.ZipFile(path) as book:
        bare_s = timed_s(lambda: [LexborHTMLParser(book.read(name)).text() for name in book.namelist()])
    opening_s = timed_s(lambda: app.open(path))
    assert app.document.chapters
    app.close()
    return report("Opening it as an EPUB (baseline: Lexbor)", opening_s, bare_s, opening_s <= MAX_OPENING_S)


def measure_paper(folder: Path, path: Path | None) -> bool:
    if not path:
        path = folder / "paper.pdf"
        path.write_bytes(paper())
    app = Driver(folder / "paper")
    app.settle()
    pdf = pypdfium2.PdfDocument(path)
    bare_s = timed_s(lambda: [each.get_textpage().get_text_range() for each in pdf])
    opening_s = timed_s(lambda: app.open(path))
    assert app.document.chapters
    app.close()
    return report(f"A paper of {len(pdf)} pages (baseline: PDFium)", opening_s, bare_s, opening_s <= MAX_OPENING_S)


def measure_start(folder: Path, document_count: int) -> bool:
    """Times the start, until the last document is shown and the voices are listed."""
    story, times_s = Document(novel(20_000)), {1: [], document_count: []}
    for count in times_s:
        library = DocumentLibrary(folder / str(count))
        last = [library.add(story, title=f"Story {number}") for number in range(count)][-1]
        SettingsFile(folder / str(count)).update(document=last.id)
    for _ in range(ROUNDS):
        for count, times in times_s.items():
            began = time.perf_counter()
            app = Driver(folder / str(count))
            assert app.text
            times.append(time.perf_counter() - began)
            wait(lambda app=app, count=count: app.workspace.documents.list.count() == count)
            app.close()
    one_s, many_s = map(statistics.median, times_s.values())
    return report(
        f"Start with {document_count:,} documents (baseline: one)", many_s, one_s, many_s / one_s <= MAX_START_RATIO
    )


def report(name: str, own_s: float, baseline_s: float, is_met: bool) -> bool:
    figures = f"{1000 * own_s:6.0f} ms {1000 * baseline_s:6.0f} ms {own_s / baseline_s:6.2f}"
    print(f"{name:<42}{figures}  {'ok' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--characters", type=int, default=5_000_000)
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--paper", type=Path, help="a PDF to open in place of the made-up paper")
    arguments = parser.parse_args()
    _application = QApplication([])
    qInstallMessageHandler(lambda *_: None)  # Without a screen, Qt remarks on every window.
    print(f"{'The baseline is a bare Qt editor':<42}{'Hwamei':>9}{'baseline':>10}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HWAMEI_MODELS"] = folder
        results = [
            *measure_novel(Path(folder), arguments.characters),
            measure_epub(Path(folder), arguments.characters),
            measure_paper(Path(folder), arguments.paper),
            measure_start(Path(folder), arguments.documents),
        ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
