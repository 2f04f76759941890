import contextlib
import html
import subprocess
import sys
import textwrap
import threading
import zlib
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hwamei.documents import formats
from hwamei.documents.formats import isolation, read_document
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job
from support import books
from support.books import PACKED_SAMPLES, TEXT_SAMPLES, check_structure, opened, packed
from support.wine import wine_lacks

QUICK = settings(max_examples=30, derandomize=True, deadline=None)
FOLDER = Path()
WORDS = st.sampled_from(["mill", "wind", "Jo", "42", "R&D", "river,", "end.", "chapter", "note", "menu"])
PARAGRAPHS = st.lists(st.lists(WORDS, min_size=1, max_size=25).map(" ".join), min_size=1, max_size=6)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), st.text('<>/[]{}()\\-:.,"=#09 \n第a', max_size=4)), max_size=4
)


def written(name, paragraphs):
    escaped = [html.escape(paragraph) for paragraph in paragraphs]
    markup = books.page("".join(f"<p>{paragraph}</p>" for paragraph in escaped))
    timed = list(enumerate(paragraphs))
    return {
        "a.md": lambda: "\n\n".join(paragraphs),
        "a.html": lambda: markup,
        "a.epub": lambda: books.zipped(books.book_files({"a.xhtml": markup})),
        "a.docx": lambda: books.zipped(books.word_files("".join(map(books.word_paragraph, escaped)))),
        "a.pdf": lambda: books.pdf_file(
            [books.column(line for text in paragraphs for line in textwrap.wrap(text, 50))]
        ),
        "a.vtt": lambda: "WEBVTT\n\n" + "".join(f"0{n}:00.000 --> 0{n}:09.000\n{text}\n\n" for n, text in timed),
        "a.ass": lambda: (
            "[Events]\n" + "".join(f"Dialogue: 0,0:0{n}:00.00,0:0{n}:09.00,,,,,,,{text}\n" for n, text in timed)
        ),
        "a.lrc": lambda: "".join(f"[0{n}:00.00]{text}\n" for n, text in timed),
    }[name]()


def edited(text, edits):
    for share, length, insertion in edits:
        start = int(share * len(text))
        text = text[:start] + insertion + text[start + length :]
    return text


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.epub", "a.docx", "a.pdf", "a.vtt", "a.ass", "a.lrc"])
@QUICK
@given(PARAGRAPHS)
def test_every_word_comes_out_in_order(name, paragraphs):
    document, _ = opened(FOLDER, name, written(name, paragraphs))
    assert document.text.split() == " ".join(paragraphs).split()
    check_structure(document)


@pytest.mark.parametrize("name", [*TEXT_SAMPLES, *PACKED_SAMPLES])
@QUICK
@given(EDITS, st.data())
def test_a_damaged_file_gives_a_sound_document_or_a_clear_error(name, edits, data):
    if parts := PACKED_SAMPLES.get(name):
        part = data.draw(st.sampled_from(list(parts)))
        content = packed(name, {**parts, part: edited(parts[part], edits)})
    else:
        content = edited(TEXT_SAMPLES[name], edits)
    with contextlib.suppress(InputError):
        check_structure(opened(FOLDER, name, content)[0])


@pytest.mark.parametrize("name", ["a.md", "a.html", *PACKED_SAMPLES])
def test_a_file_reads_the_same_in_a_process_of_its_own(tmp_path, name):
    content = TEXT_SAMPLES[name].encode() if name in TEXT_SAMPLES else packed(name, PACKED_SAMPLES[name])
    (tmp_path / name).write_bytes(content)
    notices = []
    document = read_document(tmp_path / name, job=Job(on_notice=lambda notice: notices.append(str(notice))))
    assert (document, notices) == opened(tmp_path, name, content)


@pytest.fixture
def bomb(tmp_path):
    """A small PDF whose page draws three million shapes. Whatever ends the reading must end its process."""
    (tmp_path / "a.pdf").write_bytes(books.pdf_file([zlib.compress(b"0 0 1 1 re f\n" * 3_000_000)]))
    before = psutil.Process().children()
    yield tmp_path / "a.pdf"
    assert set(psutil.Process().children()) <= set(before)


def test_a_file_that_takes_too_much_memory_is_refused(bomb, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_MEMORY_BYTES", 150_000_000)
    with pytest.raises(InputError, match="more than 150 MB of memory"):
        read_document(bomb)


@wine_lacks("a child's processor time")
def test_a_file_that_takes_too_much_time_is_refused(bomb, monkeypatch):
    monkeypatch.setattr(formats, "FORMATS", [replace(kind, max_cpu_s=0) for kind in formats.FORMATS])
    with pytest.raises(InputError, match="more than 0 seconds"):
        read_document(bomb)


def test_reading_can_be_cancelled(bomb):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        read_document(bomb, job=job)


def test_the_table_of_formats_loads_no_reader():
    code = "import sys, hwamei.documents.formats; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"chardet", "markdown_it", "pypdfium2", "selectolax", "zipfile"}.isdisjoint(loaded)


def test_a_file_opens_though_the_first_wait_for_it_ends_at_once(tmp_path, monkeypatch):
    """As it may beside a busy thread. A reader that never got its request would wait for ever."""
    communicate, timeouts_s = subprocess.Popen.communicate, [0]

    def delayed(child, *request, timeout):
        return communicate(child, *request, timeout=timeouts_s.pop() if timeouts_s else timeout)

    monkeypatch.setattr(subprocess.Popen, "communicate", delayed)
    (tmp_path / "a.md").write_text("Hello.")
    job = Job()
    watchdog = threading.Timer(60, job.cancel)
    watchdog.start()
    try:
        assert read_document(tmp_path / "a.md", job=job).text == "Hello."
    finally:
        watchdog.cancel()
