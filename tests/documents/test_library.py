"""The library on disk, with real kills, real second processes and real write failures."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.documents import entry as entry_file
from hwamei.documents.document import Chapter, Cue, Document
from hwamei.documents.library import DocumentLibrary, UnknownDocumentError
from hwamei.documents.positions import Span
from hwamei.errors import InputError, StorageError
from hwamei.job import Job
from hwamei.system.storage import KEPT_DELETED_DAYS
from support.killing import kill_at_every_step, posix_only

FIXTURES = Path(__file__).parents[1] / "fixtures"
BOOK = Document("One 😀.\n\nTwo.", (Chapter("One", 0, 8), Chapter("Two", 8, 12)))

PRELUDE = """
import os, sys
from pathlib import Path
from hwamei.documents.editing import OpenDocument
from hwamei.documents.library import DocumentLibrary
from hwamei.documents.positions import Span
from hwamei.errors import HwameiError
home = Path(sys.argv[1])

def type_in(home, text):
    opened = OpenDocument(DocumentLibrary(home), "book")
    opened.replace(Span(3, 3), text)
    opened.saver()()
"""


@pytest.fixture
def library(tmp_path):
    library = DocumentLibrary(tmp_path / "home")
    library.add(BOOK, id="book", title="Book")
    return library


def start(code, library, *arguments):
    command = [sys.executable, "-c", PRELUDE + code, library.folder.parent, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def contents(library):
    """Each document as its chapters' or cues' texts."""
    listing = library.scan()
    assert listing.problems == ()
    documents = [library.load(entry.id)[1] for entry in listing.entries]
    return tuple(tuple(d.text[part.start : part.end].strip() for part in d.chapters or d.cues) for d in documents)


def after_every_kill(library, action):
    assert start(kill_at_every_step(action), library).communicate()[0] == ""
    homes = list(library.folder.parents[1].glob("step-*"))
    assert len(homes) > 5
    return {contents(DocumentLibrary(home)) for home in homes}


def test_a_kill_at_any_step_leaves_a_text_with_its_own_chapters(library):
    states = after_every_kill(library, "type_in(folder, ' more'); type_in(folder, ' and')")
    assert states == {((f"One{typed} 😀.", "Two."),) for typed in ("", " more", " and more")}


def test_a_kill_at_any_step_of_the_migration_leaves_the_draft_once(library):
    shutil.copytree(FIXTURES / "draft-format-1", library.folder.parent, dirs_exist_ok=True)
    states = after_every_kill(library, "DocumentLibrary(folder).scan()")
    assert states == {(("Hello 😀.", "你好。"), ("One 😀.", "Two."))}


@posix_only
def test_a_full_disk_leaves_the_old_text_and_says_so(library):
    code = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
for text in ("x" * 200, "x"):
    try:
        type_in(home, text)
    except HwameiError as error:
        print(error)
"""
    assert start(code, library).communicate()[0].count("Cannot write") == 2
    assert contents(library) == (("One 😀.", "Two."),)


def test_processes_that_edit_at_once_lose_nothing(library):
    code = "for number in range(15): type_in(home, f' {sys.argv[2]}{number} ')"
    for process in [start(code, library, name) for name in "ab"]:
        process.communicate()
        assert process.returncode == 0
    words = {word for chapters in contents(library) for word in chapters[0].split()}
    assert words >= {f"{name}{number}" for name in "ab" for number in range(15)}


def test_the_first_format_opens(home):
    shutil.copytree(FIXTURES / "document-format-1", home, dirs_exist_ok=True)
    entry, document = DocumentLibrary(home).load("0123456789ab")
    assert (entry.title, entry.author, entry.voice, entry.speed) == ("小书", "Ann", "af_heart", 1.25)
    assert (entry.source, entry.encoding, entry.languages) == ("film.srt", "gb18030", ("zh", "en"))
    assert document.text[slice(*entry.place)] == "你好。"
    assert document.chapters == (Chapter("One", 0, 10), Chapter("二", 10, 13))
    assert document.cues == (Cue(1, 1, 2, 0, 8), Cue(2, 4, 5.5, 10, 13))


def test_a_released_draft_joins_the_library_with_its_place(home):
    shutil.copytree(FIXTURES / "draft-format-1", home, dirs_exist_ok=True)
    library = DocumentLibrary(home)
    (listed,) = library.scan().entries
    entry, document = library.load(listed.id)
    assert (entry.name, document.text, document.text[slice(*entry.place)]) == ("film", "Hello 😀.\n\n你好。", "你好。")
    assert [(cue.number, cue.start_s, cue.end_s) for cue in document.cues] == [(1, 1, 2), (2, 4, 5)]
    assert not (home / "draft.json").exists()


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 2, "text": "later"}', '{"format": 1, "text": 5}'])
def test_an_unusable_draft_is_kept_aside(home, content):
    (home / "draft.json").write_text(content)
    assert "It is kept as" in str(DocumentLibrary(home).scan().problems[0])
    assert [path.read_text() for path in home.glob("draft-*.json")] == [content]


@pytest.mark.parametrize(
    "content", ["", "[]", '{"format": 2}', '{"format": 1, "title": 5}', '{"format": 1, "cues": [1]}']
)
def test_a_damaged_document_is_reported_left_alone_and_can_be_deleted(library, content):
    other = library.add(BOOK)
    (library.folder / "book" / "document.json").write_text(content)
    listing = library.scan()
    assert ([entry.id for entry in listing.entries], len(listing.problems)) == ([other.id], 1)
    with pytest.raises(StorageError, match="damaged or from a newer"):
        library.update("book", speed=2.0)
    assert (library.folder / "book" / "document.json").read_text() == content
    assert library.save_text("book", other.revision, BOOK) is None
    library.delete(library.find("book"))
    assert library.scan().problems == ()


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=3)
)


@given(st.data(), JSON)
def test_any_stored_value_is_refused_or_usable(data, value):
    stored = json.loads((FIXTURES / "document-format-1/documents/0123456789ab/document.json").read_bytes())
    part = data.draw(st.sampled_from([stored, stored["cues"][0], stored["chapters"][1]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    try:
        entry = entry_file.fitted(entry_file.from_json("id", json.dumps(stored).encode()), 13)
    except entry_file.DAMAGE:
        return
    assert 0 <= entry.progress <= 1
    assert entry.speed == 0 or 0.5 <= entry.speed <= 2
    assert all(0 <= part.start <= part.end <= 13 for part in (*entry.chapters, *entry.cues))
    assert all(abs(cue.start_s + cue.end_s) < float("inf") for cue in entry.cues)


@pytest.mark.parametrize(
    ("text", "chapters"), [("One 😀.\n\nTwo. Three.", ("One 😀.", "Two. Three.")), ("One.", ("One.",))]
)
def test_a_text_that_another_program_changed_opens_whole_and_is_not_overwritten(library, text, chapters):
    before = library.load("book")[0]
    (library.folder / "book" / "text.txt").write_bytes(text.encode())
    assert contents(library) == (chapters,)
    assert library.save_text("book", before.revision, BOOK) is None
    assert library.save_text("book", library.load("book")[0].revision, BOOK)


def test_a_deleted_document_comes_back_until_it_is_old(library):
    library.update("book", place=Span(8, 12))
    before, old = library.load("book"), library.add(BOOK)
    library.delete(old.id)
    long_ago_s = time.time() - (KEPT_DELETED_DAYS + 1) * 24 * 3600
    for folder in (library.folder / ".deleted" / old.id, library.folder / "book"):
        os.utime(folder, (long_ago_s, long_ago_s))
    library.delete("book")
    library.delete(last := library.add(BOOK).id)
    assert [entry.id for entry in library.scan(deleted=True).entries] == [last, "book"]
    library.restore(library.find("Book", deleted=True))
    assert library.load("book") == before


@pytest.mark.parametrize("name", ["", "..", ".deleted", "../home", "book/", "book.", "BOOK", "a\0b", "Other"])
def test_only_an_id_or_a_title_names_a_document(library, name):
    with pytest.raises(UnknownDocumentError):
        library.delete(library.find(name))


def test_titles_stay_on_one_line_and_need_not_be_unique(library):
    other = library.add(Document("\n# First words\nmore"))
    assert other.name == "First words"
    library.rename(other.id, " Book\n")
    with pytest.raises(UnknownDocumentError, match="Several"):
        library.find("Book")
    with pytest.raises(InputError, match="title"):
        library.rename("book", " ")


def test_a_file_is_reused_only_while_its_words_and_times_are_the_same(library, tmp_path):
    def added(start, words):
        (tmp_path / "film.srt").write_text(f"1\n00:00:0{start},000 --> 00:00:09,000\n{words}\n")
        return library.add_file(tmp_path / "film.srt", Job(), reuse=True).id

    assert added(1, "Hello.") == added(1, "Hello.")
    assert len({added(1, "Hello."), added(2, "Hello."), added(1, "Goodbye.")}) == 3
