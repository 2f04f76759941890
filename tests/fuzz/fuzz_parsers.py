"""Feeds mutated input to the parsers. Not part of the normal test run.

    python tests/fuzz/fuzz_parsers.py [TARGET ...] [--seconds 120] [--seed 0]

A finding is any exception but InputError, a broken invariant, a case that takes over two seconds of CPU time, or a
process that grows past the memory cap. Findings are printed with their seed, and the status is then 1.
"""

import argparse
import contextlib
import faulthandler
import io
import itertools
import random
import sys
import tempfile
import time
import traceback
import zipfile
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hwamei.errors import InputError
from hwamei.text.markup import with_reading, without_markup
from hwamei.text.pronunciations import Pronunciations
from hwamei.text.sentences.reader import read_sentences
from hwamei.voices import archive
from support.books import PACKED_SAMPLES, TEXT_SAMPLES, check_structure, opened, packed
from support.reading import check_sentences

CASE_LIMIT_S = 2
HANG_LIMIT_S = 120
MEMORY_LIMIT_BYTES = 700_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gb18030", "big5", "cp1252")
WORDS = """0 1 2 00 12 119 2024 1,000 3.5 99999999999999999 st th am p.m. Dr. St. No. May Jan. kg km/h °C m² US$ IV
I x e [[ ]] 【【 】】 [[pause [[voice 1s hang2 /rɛd/ ]( <!-- --> <b> </p> &amp; &#0; ``` ** www. .com http:// @
年 月 日 第 个 点 元 电话 比分 行 一 儿 你好 the and"""
FRAGMENTS = [
    *WORDS.split(),
    *".,:;!?-–—~/\\|%$¥+=<>^*_#'\"()[]“”《》。，！？…·½①Ⅳπ²١😀\u0301\u200d\ufeff\x00\x02\ud800\t\r\n\u3000\xa0",
    *[" "] * 12,
]
PROSE = (
    "Dr. Li paid $1,299.50 at 2:30 p.m. on May 3rd, 2024.\n\n# 第2章\n气温-5~10℃，请打119。“好！”他说"
    "。[a](http://b.c/d)"
)
MARKUP = "他是[[行|hang2]]家。[[pause 1.5s]] [[voice 小雨]] I [[read|/rɛd/]] it [[SQL|sequel 2]]. [[voice]] [[Xi|xi2]]"
LIST = 'written,reading,Hwamei pronunciation list version 1\n银行,yin2 hang2\n"a, b",\'=ab\nread,/rɛd/\nSQL;sequel\n'
VOICE = Path(__file__).resolve().parents[1] / "fixtures" / "voice-format-2" / "voices" / "0123456789ab"


def mutated(text, chance):
    for _ in range(chance.randint(1, 8)):
        start = chance.randint(0, len(text))
        end = min(len(text), start + chance.choice((0, 0, 1, 3, 20)))
        insertion = "".join(chance.choices(FRAGMENTS, k=chance.randint(0, 6)))
        if chance.random() < 0.1:
            insertion = chr(chance.randrange(chance.choice((0x3400, 0x20000, 0x110000))))
        if chance.random() < 0.02:
            insertion = (insertion or text[start:end]) * chance.choice((30, 400))
        text = text[:start] + insertion + text[end:]
    return text


def encoded(text, chance):
    data = bytearray(text.encode(chance.choice(ENCODINGS), "replace"))
    return damaged(data, chance) if chance.random() < 0.3 else data


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        index = chance.randint(0, len(data))
        data[index : index + chance.choice((0, 1, 1, 1, 4))] = chance.choice((chance.randbytes(1), b"\xff" * 4, b""))
    return data


def read_both_ways(text, chance):
    language = chance.choice(("en", "zh"))
    check_sentences(text, list(read_sentences(text, language, start=chance.choice((0, 0, chance.randint(0, 99))))))
    edges = [0, *sorted(chance.choices(range(len(text) + 1), k=5)), len(text)]
    pieces = [text[start:end] for start, end in itertools.pairwise(edges)]
    check_sentences(text, list(read_sentences(pieces, language)))


def fuzz_reader(chance, folder):
    read_both_ways(mutated(chance.choice((PROSE, "", "", "有", "at ")), chance), chance)


def fuzz_numbers(chance, folder):
    """Short and dense, so that far more of the rules meet each other than in prose."""
    parts = [
        chance.choice((str(chance.randrange(10 ** chance.randint(1, 5))), chance.choice(FRAGMENTS))) for _ in range(9)
    ]
    text = chance.choice(("有", "at ", "")) + "".join(
        part + chance.choice(" -./:,  ") * chance.randint(0, 1) for part in parts
    )
    check_sentences(text, list(read_sentences(text)))


def fuzz_markup(chance, folder):
    text = mutated(MARKUP, chance)
    assert len(without_markup(text)) <= len(text)
    with contextlib.suppress(InputError):
        read_both_ways(with_reading(mutated("行", chance), mutated("", chance)), chance)
    read_both_ways(text, chance)


def fuzz_text_files(chance, folder):
    name = chance.choice(list(TEXT_SAMPLES))
    check_structure(opened(folder, name, bytes(encoded(mutated(TEXT_SAMPLES[name], chance), chance)))[0])


def fuzz_pronunciations(chance, folder):
    path = folder / "case.csv"
    path.write_bytes(encoded(mutated(LIST, chance), chance))
    pronunciations = Pronunciations.load(path)
    pronunciations.save(path)
    text = " ".join(pronunciations.entries).replace("[", "").replace("【", "")
    try:
        assert Pronunciations.load(path) == pronunciations
        check_sentences(text, list(read_sentences(text, "en", pronunciations)))
    except InputError as error:
        raise AssertionError("a list that was accepted must load again and be usable") from error


def fuzz_packed_files(chance, folder):
    name = chance.choice(list(PACKED_SAMPLES))
    parts = PACKED_SAMPLES[name]
    part = chance.choice(list(parts))
    content = packed(name, {**parts, part: mutated(parts[part], chance).encode(errors="replace").decode()})
    check_structure(
        opened(folder, name, bytes(damaged(bytearray(content), chance)) if chance.random() < 0.4 else content)[0]
    )


def fuzz_voice_archive(chance, folder):
    members = {path.name: path.read_bytes() for path in VOICE.iterdir()}
    part, flac = chance.choice(("description", "recording", "later", "zip")), members["reference.flac"]
    if part == "later":
        name = chance.choice(sorted(members.keys() - {"voice.json", "reference.flac"}))
        members[name] = bytes(damaged(bytearray(members[name]), chance))
    if part == "description":
        members["voice.json"] = bytes(encoded(mutated(members["voice.json"].decode(), chance), chance))
    if part == "recording":
        reach = chance.choice((100, len(flac)))
        members["reference.flac"] = bytes(damaged(bytearray(flac[:reach]), chance)) + flac[reach:]
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", chance.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))) as file:
        for name, data in members.items():
            file.writestr(name, data)
    content = zipped.getvalue()
    if part == "zip":
        start = chance.choice((0, len(content) - 150))
        content = content[:start] + damaged(bytearray(content[start : start + 150]), chance) + content[start + 150 :]
    unpacked = archive.unpack(content, lambda *_: None)
    again = archive.unpack(archive.pack(unpacked), lambda *_: None)
    assert (again.voice, again.files, again.left_out) == (unpacked.voice, unpacked.files, ())


TARGETS = {name.removeprefix("fuzz_"): target for name, target in list(globals().items()) if name.startswith("fuzz_")}


def run(name, seconds, first_seed, folder):
    findings = {}
    deadline = time.monotonic() + seconds
    for seed in itertools.count(first_seed):
        if time.monotonic() > deadline:
            break
        faulthandler.dump_traceback_later(HANG_LIMIT_S, exit=True)
        started_s = time.process_time()
        try:
            with contextlib.suppress(InputError):
                TARGETS[name](random.Random(seed), folder)
            assert time.process_time() - started_s < CASE_LIMIT_S, "slow"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            findings.setdefault((place.filename, place.lineno), f"seed {seed}\n{traceback.format_exc(-3)}")
        if psutil.Process().memory_info().rss > MEMORY_LIMIT_BYTES:
            sys.exit(f"{name}: seed {seed} passed the memory cap")
    print(f"{name}: {seed - first_seed} cases, {len(findings)} findings", *findings.values(), sep="\n", flush=True)
    return len(findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts = [run(name, arguments.seconds, arguments.seed, Path(folder)) for name in arguments.targets]
    return int(any(counts))


if __name__ == "__main__":
    sys.exit(main())
