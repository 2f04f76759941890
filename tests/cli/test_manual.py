import argparse
import json
import re
import shlex
import shutil
import subprocess

from hwamei.cli.parser import build_parser
from hwamei.models.catalogue import catalogue
from hwamei.ui.core.wording import size_text
from support.commands import tone_command
from support.decoded import decoded
from support.manual import DOCS, code_blocks, write_example_files


def run_page(page, run, folder):
    write_example_files(folder)
    for line in "".join(code_blocks(page, "sh")).splitlines():
        if "|" not in line:
            outcome = run(*shlex.split(line)[1:])
            assert outcome.status == 0, (line, outcome.err)
        elif shutil.which("sh"):
            subprocess.run(["sh", "-c", line.replace("hwamei", shlex.join(tone_command()))], check=True)
            assert decoded(folder / line.split()[-1]).duration_s > 0.5


def every_parser(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from every_parser(child)


def test_the_command_line_page(run, tone_engine, tmp_path):
    run_page("command-line.md", run, tmp_path)
    assert decoded(tmp_path / "hello.mp3").duration_s > 0.4
    assert [voice["name"] for voice in json.loads(run("voices", "--json").out)][:2] == ["Narrator", "Captain"]
    assert decoded(tmp_path / "my-book.mp3").duration_s > 0.4
    (book,) = json.loads(run("documents", "--json").out)
    assert (book["title"], len(book["chapters"])) == ("My book", 2)
    (fields,) = re.findall(r"^\| `documents` \|(.*)", (DOCS / "command-line.md").read_text("utf-8"), re.M)
    assert set(re.findall(r"`(\w+)`", fields)) == {*book, *book["chapters"][0]}


def test_the_formats_page(run, tmp_path):
    run_page("formats.md", run, tmp_path)
    listed = json.loads(run("documents", "--json").out)
    assert {document["title"]: len(document["chapters"]) for document in listed} == {"script": 0, "book": 2}


def test_the_export_page(run, tone_engine, tmp_path):
    run_page("export.md", run, tmp_path)
    for name in ("script.mp3", "script.srt", "book/01 First title.m4a", "book/02 Second title.m4a", "dub.wav"):
        assert (tmp_path / name).stat().st_size
    assert [(tmp_path / name).stat().st_size > 0 for name in ("book.m4b", "dubbed.mp4", "episode.mp3")] == [True] * 3
    shown = json.loads(code_blocks("export.md", "json")[0])["sentences"][0]
    written = json.loads((tmp_path / "script.words.json").read_bytes())["sentences"][0]
    assert (shown.keys(), shown["words"][0].keys()) == (written.keys(), written["words"][0].keys())


def test_every_flag_is_in_the_manual():
    manual = "".join((DOCS / page).read_text("utf-8") for page in ("command-line.md", "server.md"))
    for parser in every_parser(build_parser()):
        for action in parser._actions:
            assert not action.option_strings or any(flag in manual for flag in action.option_strings), action.dest


def test_every_example_in_the_help_is_a_valid_command():
    lines = [line for parser in every_parser(build_parser()) for line in (parser.epilog or "").splitlines()[1:]]
    assert len(lines) > 20
    for line in lines:
        words = shlex.split(next(part for part in line.split("|") if "hwamei " in part))
        if "--help" not in words and len(words) > 2:
            assert build_parser().parse_args(words[1:]).command == words[1]


def test_a_download_has_one_size_in_the_terminal_the_window_and_the_manual(run):
    listed_mb = dict(re.findall(r"^(\S+) +(?:yes|no) +(\d+) ", run("models").out, re.M))
    assert listed_mb["whisper-base"] == "291"
    assert {name: f"{size} MB" for name, size in listed_mb.items()} == {
        name: size_text(model.size_bytes) for name, model in catalogue().items()
    }
    manual = (DOCS / "setup.md").read_text("utf-8")
    assert dict(re.findall(r"^\| `([\w-]+)` \|.*?(\d+) MB \|", manual, re.M)) == listed_mb
