"""`hwamei read`: prints how a text will be read, without speaking it."""

import argparse
import dataclasses

from hwamei.cli import streams
from hwamei.cli.documents import voice_of
from hwamei.cli.text_input import whole_text
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions
from hwamei.text.units import Direction, Sentence

_FIELDS = ("start", "end", "text", "spoken", "pinyin", "phonemes", "voice", "speed", "take", "is_heading")


def read(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    """Shows how a text will be read, without making sound."""
    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    if arguments.document is None:
        document = whole_text(arguments, job)
    else:
        entry, document = studio.documents.load(studio.documents.find(arguments.document))
        voice = voice or voice_of(studio, entry, job)
    sentences = studio.speech.read(document.text, SpeechOptions(voice, citations=arguments.citations), job)
    if arguments.json:
        streams.show_json([_described(sentence) for sentence in sentences])
        return
    for sentence in sentences:
        if sentence.spoken:
            streams.show(sentence.spoken)
        if sentence.pinyin:
            streams.show("  " + " ".join(sentence.pinyin))


def _described(sentence: Sentence) -> dict[str, object]:
    directions = [
        {"start": word.start, "end": word.end, "spoken": word.spoken, **dataclasses.asdict(word.direction)}
        for word in sentence.words
        if word.kind != "mark" and word.direction != Direction()
    ]
    return {**{name: getattr(sentence, name) for name in _FIELDS}, "directions": directions}
