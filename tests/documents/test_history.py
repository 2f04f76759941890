import shutil
from pathlib import Path

import pytest

from hwamei.documents import history
from hwamei.documents.document import Cue, Document
from hwamei.documents.editing import OpenDocument
from hwamei.documents.library import DocumentLibrary
from hwamei.documents.positions import Span

LETTER = "Dear Ann, 😀 this is a letter that took a long time to write.\n"


@pytest.fixture
def library(home):
    return DocumentLibrary(home)


def save(library, document_id, text):
    assert library.save_text(document_id, library.load(document_id)[0].revision, Document(text))


def texts(library, document_id):
    return [library.earlier_text(version).text for version in library.versions(document_id)]


def test_a_replaced_text_comes_back_with_its_cues_and_the_change_can_be_undone(library):
    cues = (Cue(1, 0.5, 4.0, 0, len(LETTER) - 1),)
    letter = library.add(Document(LETTER, cues=cues), title="Letter").id
    save(library, letter, "x")
    library.restore_text(letter, *library.versions(letter))
    entry, restored = library.load(letter)
    assert (entry.title, restored.text, restored.cues) == ("Letter", LETTER, cues)
    assert texts(library, letter) == ["x", LETTER]


def test_typing_keeps_nothing_and_small_corrections_keep_one_text(library):
    letter = library.add(Document(LETTER)).id
    save(library, letter, LETTER + "Yours, Bo")
    assert texts(library, letter) == []
    save(library, letter, LETTER + "Yours, B")
    save(library, letter, LETTER + "Yours, ")
    assert texts(library, letter) == [LETTER + "Yours, Bo"]


def test_text_that_is_replaced_before_it_was_ever_saved_is_kept(library):
    opened = OpenDocument(library)
    opened.replace(Span(0, 0), LETTER)
    opened.replace(Span(0, opened.length), "x")
    opened.saver()()
    opened.saver()()
    assert (library.load(opened.entry.id)[1].text, texts(library, opened.entry.id)) == ("x", [LETTER])


def test_the_history_is_bounded_and_keeps_the_largest_loss(library, monkeypatch):
    book = library.add(Document(LETTER * 50)).id
    for number in range(history.MAX_VERSIONS + 5):
        save(library, book, f"{number} " * 30)
    kept = texts(library, book)
    assert (len(kept), kept[0], kept[-1]) == (history.MAX_VERSIONS, f"{number - 1} " * 30, LETTER * 50)
    monkeypatch.setattr(history, "MAX_BYTES", 1)
    save(library, book, "x")
    assert texts(library, book) == [f"{number} " * 30]


def test_a_history_of_format_1_opens(library, home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "document-history-format-1", home, dirs_exist_ok=True)
    assert texts(library, "0123456789ab") == ["The first text, 第一稿。"]
