"""The examples under each command's help."""

_EXAMPLES = {
    "": (
        'hwamei say "Hello, 世界。"',
        "hwamei clone me.wav --name Me",
        'hwamei say "This is my voice." --voice Me -o hello.mp3',
        "hwamei book.epub",
        "hwamei say --help",
    ),
    "clone": (
        "hwamei clone interview.mp4 --name Me",
        'hwamei clone me.wav --name Me --transcript "The words that I said."',
        "hwamei clone talk.mp3 reading.m4a --name Me --refine",
        "hwamei clone --record --language zh --name 小雨",
    ),
    "say": (
        'hwamei say "Hello, 世界。" --voice Me',
        'hwamei say "You did what?" --like me.wav',
        "hwamei say -f script.txt -o script.mp3 --subtitles srt --caption-width 32 --word-times",
        "hwamei say -f book.epub -o book.m4a --chapters",
        "hwamei say -f book.epub -o book.m4b",
        "hwamei say -f film.srt --video film.mp4 -o dubbed.mp4 --original-sound lower --loudness -14",
        "tail -f chat.log | hwamei say -",
        'hwamei say "Hello." -o - --format mp3 | mpv -',
    ),
    "read": ('hwamei read "涨了15%"', "hwamei read -f script.txt --json"),
    "documents": (
        "hwamei documents add script.txt",
        'hwamei documents rename script "Episode 1"',
        'hwamei say --document "Episode 1" -o episode.mp3',
        'hwamei documents history "Episode 1" --restore 1',
    ),
    "voices": (
        "hwamei voices --json",
        "hwamei voices rename Me Narrator",
        "hwamei voices refine Narrator more.wav",
        "hwamei voices set Narrator --use instant",
        "hwamei voices set Narrator --use earlier",
        "hwamei voices set Narrator --likeness 0.7",
        'hwamei voices design "male, low pitch" --name Captain',
        "hwamei voices export Narrator narrator.hwamei",
        "hwamei voices --deleted",
        "hwamei voices restore Narrator",
    ),
    "pronunciations": (
        'hwamei pronunciations add 单田芳 "shan4 tian2 fang1"',
        'hwamei pronunciations add nginx "engine x"',
    ),
    "models": ("hwamei models install", "hwamei models install kokoro --from Downloads", "hwamei models verify"),
    "talk": ("hwamei talk", 'hwamei talk say "One moment, please."', "hwamei talk clipboard", "hwamei talk stop"),
    "serve": ("hwamei serve", "hwamei serve --port 9000 --allow-origin http://localhost:8000"),
    "install": ("hwamei install",),
    "uninstall": ("hwamei uninstall",),
    "menu": ("hwamei menu add",),
    "doctor": ("hwamei doctor",),
}


def epilog(command: str) -> str:
    return "\n  ".join(("examples:", *_EXAMPLES[command]))
