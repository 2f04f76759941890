"""`hwamei read`: prints how a text will be read, without speaking it."""

import argparse

from hwamei.cli import streams
from hwamei.cli.documents import voice_of
from hwamei.cli.text_input import whole_text
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions


def read(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    if arguments.document is None:
        document = whole_text(arguments, job)
    else:
        entry, document = studio.documents.load(studio.documents.find(arguments.document))
        voice = voice or voice_of(studio, entry, job)
    sentences = studio.speech.read(document.text, SpeechOptions(voice), job)
    if arguments.json:
        fields = ("start", "end", "text", "spoken", "pinyin", "phonemes")
        streams.show_json([{name: getattr(sentence, name) for name in fields} for sentence in sentences])
        return
    for sentence in sentences:
        if sentence.spoken:
            streams.show(sentence.spoken)
        if sentence.pinyin:
            streams.show("  " + " ".join(sentence.pinyin))
