"""`hwamei read`."""

import argparse

from hwamei.cli import streams
from hwamei.cli.text_input import whole_text
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.speech.options import SpeechOptions


def read(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    sentences = studio.speech.read(whole_text(arguments, job).text, SpeechOptions(voice), job)
    if arguments.json:
        fields = ("start", "end", "text", "spoken", "pinyin")
        streams.show_json([{name: getattr(sentence, name) for name in fields} for sentence in sentences])
        return
    for sentence in sentences:
        if sentence.spoken:
            streams.show(sentence.spoken)
        if sentence.pinyin:
            streams.show("  " + " ".join(sentence.pinyin))
