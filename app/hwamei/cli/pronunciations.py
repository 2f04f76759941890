"""`hwamei pronunciations`: shows and changes the user's pronunciation list."""

import argparse
import os

from hwamei.cli import streams
from hwamei.errors import InputError
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.text.pronunciations import Pronunciations


def show(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    entries = list(studio.pronunciations.whole().entries.items())
    studio.pronunciations.report_fault(job)
    if arguments.json:
        streams.show_json([{"written": written, "reading": reading} for written, reading in entries])
    else:
        streams.show_table(entries)


def add(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.pronunciations.change(lambda saved: saved.with_entry(arguments.written, arguments.reading))


def remove(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    def without_entry(before: Pronunciations) -> Pronunciations:
        after = before.without(arguments.written)
        if after == before:
            raise InputError("“{written}” is not in the list. See 'hwamei pronunciations'.", written=arguments.written)
        return after

    studio.pronunciations.change(without_entry)


def export(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    studio.pronunciations.whole().export(arguments.file)


def import_file(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if not os.path.exists(arguments.file):  # noqa: PTH110 (Path.exists can raise)
        raise InputError("There is no file {path}. Check the name.", path=arguments.file)
    studio.pronunciations.import_file(arguments.file, job)
