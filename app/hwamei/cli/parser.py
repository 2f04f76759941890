"""Defines the commands, their flags and their help. Nothing heavy may be imported here."""

import argparse
import math
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import hwamei
from hwamei.audio.files.formats import FILE_FORMATS, STREAM_FORMATS, SUBTITLE_FORMATS, VIDEO_FORMATS
from hwamei.cli import examples, streams
from hwamei.export import CAPTION_COLUMN_LIMITS, CAPTION_PRESETS, DEFAULT_CAPTION_COLUMNS, LOUDNESS_LIMITS_LUFS
from hwamei.server import DEFAULT_HOST, DEFAULT_PORT

USAGE_ERROR = 2


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would stop working when a flag is added.
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        streams.tell(f"hwamei: {message}. See '{self.prog} --help'.")
        self.exit(USAGE_ERROR)


class _ShowVersion(argparse.Action):
    """Prints the version. Unlike argparse's own action, it looks the version up only when asked."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        streams.show(f"hwamei {hwamei.__version__}")
        parser.exit()


_Commands: TypeAlias = "argparse._SubParsersAction[_Parser]"


def parse(typed: Sequence[str]) -> argparse.Namespace:
    if file := file_to_open(typed):
        return argparse.Namespace(command=None, file=file)
    parser = build_parser()
    if len(typed) == 1 and not (typed[0].isalpha() or typed[0].startswith("-")):
        parser.error(f"there is no file or command {typed[0]!r}")
    arguments = parser.parse_args(typed)
    if arguments.command == "say" and {arguments.text, arguments.file, arguments.document, arguments.like} == {None}:
        parser.error("one of the arguments TEXT -f/--file --document --like is required")
    return arguments


def file_to_open(typed: Sequence[str]) -> Path | None:
    """Returns the file that was typed in place of a command, for the window to open."""
    is_file = len(typed) == 1 and not typed[0].startswith("-") and os.path.exists(typed[0])  # noqa: PTH110
    is_command = is_file and typed[0] in build_parser().get_default("command_names")
    return Path(typed[0]).absolute() if is_file and not is_command else None


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="hwamei",
        description="Clone a voice from 14 seconds of speech and hear Chinese or English in it, offline.\n"
        "With no command, opens the window; with a file in place of a command, opens the window on that file.",
        epilog=examples.epilog(""),
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for add in (_add_clone, _add_say, _add_read, _add_documents, _add_voices, _add_pronunciations, _add_models):
        add(commands)
    _add_talk(commands)
    _add_serve(commands)
    _command(commands, "doctor", "check libraries, devices, models and voices, and say how to mend each fault")
    _command(commands, "install", "install or upgrade the single file for this user, with no administrator")
    _command(commands, "uninstall", "remove the installed program, and keep your voices, documents and models")
    _add_menu(commands)
    parser.set_defaults(action=None, file=None, command_names=set(commands.choices))
    return parser


def _add_clone(commands: _Commands) -> None:
    parser = _command(
        commands,
        "clone",
        "make a voice from a recording",
        "Running this command confirms that the voice is yours or used with permission.",
    )
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "audio", nargs="*", default=[], type=Path, metavar="AUDIO", help="audio or video files of one person"
    )
    source.add_argument("--record", action="store_true", help="take 14 s from the microphone")
    parser.add_argument("--name", required=True, help="any text")
    parser.add_argument("--refine", action="store_true", help="then take some minutes to bring the voice closer")
    parser.add_argument("--transcript", metavar="TEXT", help="the words in the recording (default: recognise them)")
    parser.add_argument("--language", choices=("zh", "en"), help="of the script that --record shows")
    parser.add_argument("--engine", help="the engine that the voice will speak with")


def _add_say(commands: _Commands) -> None:
    parser = _command(
        commands,
        "say",
        "speak text aloud, or into a file",
        "A subtitle file is dubbed: each cue is spoken at its time.\n"
        "An OUT that ends in .m4b is an audiobook with chapter marks; run the command again to resume it.",
    )
    _add_text_source(parser, required=False)
    parser.add_argument(
        "--like", type=Path, metavar="RECORDING", help="with its timing and melody, and its words if there is no TEXT"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help=f"a file (.{', .'.join(FILE_FORMATS)}); - for standard output",
    )
    parser.add_argument("--force", action="store_true", help="also replace files that Hwamei did not make")
    parser.add_argument("--speed", type=_number(0.25, 4), metavar="X", help="0.25 to 4 (default: 1)")
    parser.add_argument(
        "--pauses",
        type=_number(0, 4),
        default=1.0,
        metavar="X",
        help="scales the pauses between sentences and paragraphs, 0 to 4 (default: 1)",
    )
    parser.add_argument(
        "--only-chapters",
        type=_number_ranges,
        action="extend",
        default=[],
        metavar="LIST",
        help="speak only these chapters, counted from 1, such as 2,5-7",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same sound")
    _add_engine(parser)
    parser.add_argument("--format", choices=list(STREAM_FORMATS), help="of the stream from -o - (default: wav)")
    _add_delivery(parser)


def _add_delivery(parser: _Parser) -> None:
    files = parser.add_argument_group("finished files")
    files.add_argument(
        "--loudness",
        type=_number(*LOUDNESS_LIMITS_LUFS),
        metavar="LUFS",
        help="such as -16 for a podcast, -14 for online video or -23 for broadcast (default: as it is heard)",
    )
    files.add_argument("--subtitles", choices=SUBTITLE_FORMATS, help="also write subtitles beside OUT")
    length = files.add_mutually_exclusive_group()
    length.add_argument(
        "--caption-width",
        type=_number(*CAPTION_COLUMN_LIMITS),
        metavar="N",
        help=f"of a subtitle, in columns; a Chinese character takes two (default: {DEFAULT_CAPTION_COLUMNS})",
    )
    length.add_argument(
        "--caption-characters",
        type=_number(CAPTION_COLUMN_LIMITS[0], CAPTION_COLUMN_LIMITS[1] // 2),
        metavar="N",
        help="the same in characters: Chinese ones if the text is mostly Chinese",
    )
    length.add_argument("--caption-preset", choices=tuple(CAPTION_PRESETS), help="a usual length of a subtitle")
    files.add_argument("--drop-punctuation", action="store_true", help="end no subtitle in a comma or a full stop")
    files.add_argument("--word-times", action="store_true", help="also write each word's time as JSON beside OUT")
    kind = files.add_mutually_exclusive_group()
    kind.add_argument(
        "--chapters",
        action="store_true",
        help="write a file per chapter into a folder named after OUT; run it again to resume",
    )
    kind.add_argument(
        "--video", type=Path, metavar="FILE", help=f"give its picture the speech, as OUT (.{', .'.join(VIDEO_FORMATS)})"
    )
    files.add_argument(
        "--original-sound",
        choices=("replace", "lower", "patch"),
        help="what becomes of the video's own; patch keeps it but for the cues (default: replace)",
    )
    files.add_argument("--title", metavar="TEXT", help="default: the document's")
    files.add_argument("--author", metavar="TEXT", help="default: the document's")
    files.add_argument("--cover", type=Path, metavar="PICTURE", help="default: the book's")


def _add_read(commands: _Commands) -> None:
    parser = _command(commands, "read", "show how text will be read, without making sound")
    _add_text_source(parser)
    _add_json(parser)


def _add_documents(commands: _Commands) -> None:
    actions = _listing(commands, "documents", "list the library's documents, or change them")
    commands.choices["documents"].add_argument("--deleted", action="store_true", help="list those that can be restored")
    add = _action(actions, "add", "add a file, or a recording's transcript, to the library, and print its id")
    add.add_argument("file", type=Path, metavar="FILE")
    _add_file_choices(add)
    for name, summary in (
        ("text", "print a document's text"),
        ("history", "list a document's earlier texts, or restore one"),
        ("rename", "give a document another title"),
        ("delete", "move a document to the bin, where it stays for 30 days"),
        ("restore", "bring a deleted document back"),
    ):
        _action(actions, name, summary).add_argument("document", metavar="ID", help="an id or a title")
    actions.choices["rename"].add_argument("title", metavar="TITLE")
    actions.choices["history"].add_argument("--restore", type=int, metavar="N", help="bring this one back, by number")
    actions.choices["delete"].add_argument("--forever", action="store_true", help="erase it at once")


def _add_voices(commands: _Commands) -> None:
    actions = _listing(commands, "voices", "list voices, or change them")
    commands.choices["voices"].add_argument("--deleted", action="store_true", help="list those that can be restored")

    rename = _voice_action(actions, "rename", "give a voice another name")
    rename.add_argument("name", metavar="NAME")
    delete = _voice_action(actions, "delete", "move a voice to the bin, where it stays for 30 days")
    delete.add_argument("--forever", action="store_true", help="erase it at once, also from the bin")
    _voice_action(actions, "restore", "bring a deleted voice back")
    _voice_action(actions, "export", "write a voice as one file").add_argument("file", type=Path, metavar="FILE")
    _action(actions, "import", "add the voice in an exported file").add_argument("file", type=Path, metavar="FILE")

    refine = _voice_action(actions, "refine", "take some minutes to bring a recorded voice closer")
    refine.add_argument("audio", nargs="*", default=[], type=Path, metavar="AUDIO", help="more of the same person")
    recordings = _voice_action(actions, "recordings", "list a voice's recordings, or remove or restore some")
    recordings.add_argument("--deleted", action="store_true", help="list, or erase from, those in the bin")
    edit = recordings.add_mutually_exclusive_group()
    edit.add_argument("--remove", nargs="+", default=[], type=int, metavar="N", help="move these to the bin")
    edit.add_argument("--restore", nargs="+", default=[], type=int, metavar="N", help="as numbered by --deleted")
    recordings.add_argument("--forever", action="store_true", help="with --remove: erase them at once")

    change = _voice_action(actions, "set", "change how a voice speaks")
    _add_engine(change)
    change.add_argument("--likeness", type=_number(0, 1), metavar="X", help="0, clearest, to 1, closest")
    change.add_argument("--accent", choices=("american", "british"), help="of its English sounds, dates and numbers")
    change.add_argument("--transcript", metavar="TEXT", help="the words in its first recording")
    change.add_argument(
        "--use",
        choices=("instant", "refined", "earlier", "latest"),
        help="the instant voice or the refined one; the refinement before the chosen one, or the latest",
    )
    _add_timbre(change)

    design = _action(actions, "design", "make a voice from a description, with no recording")
    design.add_argument("description", metavar="DESCRIPTION", help='such as "male, low pitch" or "温柔的女声"')
    design.add_argument("--name", required=True, help="any text")
    _add_timbre(design)


def _add_pronunciations(commands: _Commands) -> None:
    actions = _listing(commands, "pronunciations", "show the pronunciation list, or change it")
    add = _action(actions, "add", "always read WRITTEN as READING")
    add.add_argument("written", metavar="WRITTEN")
    add.add_argument("reading", metavar="READING", help="pinyin with tone numbers, or other words")
    _action(actions, "remove", "remove an entry").add_argument("written", metavar="WRITTEN")
    _action(actions, "export", "write the list to a file").add_argument("file", type=Path, metavar="FILE")
    _action(actions, "import", "add the entries in a file").add_argument("file", type=Path, metavar="FILE")


def _add_models(commands: _Commands) -> None:
    actions = _listing(commands, "models", "list models, or install, verify or remove them")
    install = _action(actions, "install", "download models, or copy them from a folder")
    install.add_argument("models", nargs="*", metavar="MODEL", help="default: all that cloning and speaking need")
    install.add_argument("--from", dest="source", type=Path, metavar="FOLDER", help="holds the model's files")
    verify = _action(actions, "verify", "check installed files against their hashes")
    verify.add_argument("models", nargs="*", metavar="MODEL", help="default: all that are installed")
    _action(actions, "remove", "delete models").add_argument("models", nargs="+", metavar="MODEL")
    connect = _action(actions, "connect", "use a server with OpenAI's speech API as the engine `remote`")
    connect.add_argument("url", metavar="URL", help="such as http://192.168.1.20:8080")
    connect.add_argument("--key-file", type=Path, metavar="FILE", help="holds the server's key, if it needs one")
    connect.add_argument("--model", metavar="NAME", help="the server's model, if it has several")
    _action(actions, "disconnect", "forget that server and its key")


def _add_talk(commands: _Commands) -> None:
    parser = _command(
        commands,
        "talk",
        "open the small Talk window, to speak by typing",
        "The actions go to the window that is running, so a desktop can give each a key.",
    )
    actions = parser.add_subparsers(dest="action", metavar="ACTION", title="actions")
    _action(actions, "say", "say a line").add_argument("text", metavar="TEXT", help="or - for standard input")
    _action(actions, "clipboard", "say what is on the clipboard")
    _action(actions, "stop", "stop speaking, and drop the lines that are waiting")


def _add_serve(commands: _Commands) -> None:
    parser = _command(
        commands,
        "serve",
        "run a server with OpenAI's speech API",
        "Uploading a recording to it confirms that the voice is yours or used with permission.",
    )
    parser.add_argument(
        "--host", default=DEFAULT_HOST, metavar="H", help="default: %(default)s; any but loopback needs an API key"
    )
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, metavar="P", help="default: %(default)s; 0 takes a free one"
    )
    parser.add_argument("--voice", metavar="NAME", help="for requests that name none, or OpenAI's alloy")
    parser.add_argument("--api-key", metavar="KEY", help="clients must send it (default: $HWAMEI_API_KEY)")
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="ORIGIN",
        help="let web pages from there use the server; may be repeated",
    )


def _add_menu(commands: _Commands) -> None:
    parser = _command(commands, "menu", "put this copy in the applications menu and under Open with, or take it out")
    actions = parser.add_subparsers(dest="action", metavar="ACTION", title="actions", required=True)
    _action(actions, "add", "add the entry")
    _action(actions, "remove", "remove the entry")


def _add_text_source(parser: _Parser, *, required: bool = True) -> None:
    source = parser.add_mutually_exclusive_group(required=required)
    source.add_argument("text", nargs="?", metavar="TEXT", help="the text, or - for standard input")
    source.add_argument("-f", "--file", type=Path, help="a document, a subtitle file or a named pipe")
    source.add_argument("--document", metavar="ID", help="one in the library, with its voice and speed as defaults")
    _add_file_choices(parser)
    parser.add_argument("--voice", metavar="NAME", help="a name or an id (default: a built-in voice)")
    parser.add_argument("--citations", action="store_true", help="also say citations and the list of references")


def _add_file_choices(parser: _Parser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="of the file or pipe, such as gb18030 (default: detected)")
    parser.add_argument("--subtitle-language", choices=("zh", "en"), help="which to speak of bilingual subtitles")
    parser.add_argument(
        "--chapter-pattern",
        action="append",
        default=[],
        metavar="TITLE",
        help='one of the chapter titles, such as "Day 1 *", where * is any words; may be repeated',
    )


def _add_engine(parser: _Parser) -> None:
    parser.add_argument("--engine", metavar="E", help="'hwamei models' lists engines and their options")
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        type=_assignment,
        metavar="NAME=VALUE",
        help="an option of the engine; may be repeated",
    )


def _add_timbre(parser: _Parser) -> None:
    parser.add_argument("--pitch", dest="pitch_semitones", type=_number(-12, 12), metavar="X", help="in semitones")
    parser.add_argument("--pace", type=_number(0.5, 2), metavar="X", help="0.5 to 2")
    parser.add_argument("--brightness", type=_number(-1, 1), metavar="X", help="-1, dark, to 1, bright")


def _add_json(parser: _Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _command(commands: _Commands, name: str, summary: str, note: str = "") -> _Parser:
    description = f"{_as_sentence(summary)}\n{note}".strip()
    return commands.add_parser(name, help=summary, description=description, epilog=examples.epilog(name))


def _listing(commands: _Commands, name: str, summary: str) -> _Commands:
    """A command that lists things when it is given none of its actions."""
    parser = _command(commands, name, summary)
    _add_json(parser)
    return parser.add_subparsers(dest="action", metavar="ACTION", title="actions")


def _action(actions: _Commands, name: str, summary: str) -> _Parser:
    return actions.add_parser(name, help=summary, description=_as_sentence(summary))


def _voice_action(actions: _Commands, name: str, summary: str) -> _Parser:
    parser = _action(actions, name, summary)
    parser.add_argument("voice", metavar="VOICE", help="a name or an id")
    return parser


def _as_sentence(summary: str) -> str:
    return f"{summary[0].upper()}{summary[1:]}."


def _number(lowest: float, highest: float) -> Callable[[str], float]:
    def parse(typed: str) -> float:
        try:
            value = float(typed)
        except ValueError:
            value = math.nan
        if not lowest <= value <= highest:
            raise argparse.ArgumentTypeError(f"{typed!r} is not a number from {lowest:g} to {highest:g}")
        return value

    return parse


def _number_ranges(typed: str) -> list[range]:
    ranges = []
    for part in re.split("[,、]", unicodedata.normalize("NFKC", typed)):
        found = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–—~]\s*([0-9]{1,9})\s*)?", part)
        if not found:
            raise argparse.ArgumentTypeError(f"{typed!r} is not a list of numbers such as 2,5-7")
        first, last = int(found[1]), int(found[2] or found[1])
        if not 1 <= first <= last:
            raise argparse.ArgumentTypeError(f"{part!r} runs backwards" if first else "chapters are counted from 1")
        ranges.append(range(first, last + 1))
    return ranges


def _assignment(typed: str) -> Sequence[str]:
    name, equals, value = typed.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"{typed!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()
