"""Performances stay with the documents that name them, and go with them."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from hwamei.documents.document import Document
from hwamei.documents.library import DocumentLibrary
from hwamei.errors import StorageError
from hwamei.text.performance import Performance

FIXTURE = Path(__file__).parents[1] / "fixtures" / "performance-format-1"
HELLO = Performance("hi", "hˈI.", (5, 7, 9, 12), (None, -1.5, 2.0), (-30, 0, 2), ((1, 2),), 0.5)


@pytest.fixture
def library(home):
    return DocumentLibrary(home)


def files(library):
    return sorted(library.folder.rglob("*performances/*.json"))


def test_it_outlasts_its_tag_and_the_bin_but_not_an_erasure(library, home):
    name = library.performances.add([HELLO])
    entry = library.add(Document("Hi."))
    entry = library.save_text(entry.id, entry.revision, Document(f"[[performance {name}]]Hi."))
    library.save_text(entry.id, entry.revision, Document("Bye."))
    (path,) = files(library)
    assert path.parts[-3] == entry.id
    assert os.name == "nt" or stat.S_IMODE(path.stat().st_mode) == 0o600
    library.delete(entry.id)
    assert DocumentLibrary(home).performances.load(name) == (HELLO,)
    library.delete(entry.id, forever=True)
    assert (library.performances.load(name), files(library)) == ((), [])


def test_a_copy_in_another_document_outlasts_the_original(library):
    name = library.performances.add([HELLO])
    original, _ = (library.add(Document(f"【【表演 {name}】】Hi.")) for _ in range(2))
    library.delete(original.id, forever=True)
    assert library.performances.load(name) == (HELLO,)


def test_one_that_no_text_ever_named_is_erased_after_a_day(library):
    name = library.performances.add([HELLO])
    assert library.scan().problems == () and library.performances.load(name)
    os.utime(files(library)[0], (0, 0))
    library.scan()
    assert files(library) == []


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"12", b"99")])
def test_a_damaged_one_is_reported_and_left(library, damage):
    name = library.performances.add([HELLO])
    (path,) = files(library)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(StorageError, match="damaged"):
        library.performances.load(name)
    assert path.exists()


def test_a_name_is_no_pattern(library):
    library.performances.add([HELLO])
    assert library.performances.load("*") == ()


def test_format_1_opens_whole(library):
    shutil.copytree(FIXTURE, library.folder / "0123456789ab")
    (path,) = files(library)
    assert path.stem in library.load("0123456789ab")[1].text
    (performance,) = library.performances.load(path.stem)
    assert performance.wording == "thelittleboatsailedfarawayoverthewater"
    assert len(performance.ends) == len(performance.phonemes) and len(performance.pauses) == 1
    assert library.performances.add([performance]) == path.stem
