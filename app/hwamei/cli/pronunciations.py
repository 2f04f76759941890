"""`hwamei pronunciations`."""

import argparse
import os

from hwamei.cli import streams
from hwamei.errors import InputError
from hwamei.export.targets import check_targets
from hwamei.job import Job
from hwamei.storage import folder_lock
from hwamei.studio.core import Studio
from hwamei.text.pronunciations import Pronunciations


def show(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    entries = list(studio.pronunciations().entries.items())
    if arguments.json:
        streams.show_json([{"written": written, "reading": reading} for written, reading in entries])
    else:
        streams.show_table(entries)


def add(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    with folder_lock(studio.home):
        studio.save_pronunciations(studio.pronunciations().with_entry(arguments.written, arguments.reading))


def remove(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    with folder_lock(studio.home):
        before = studio.pronunciations()
        after = before.without(arguments.written)
        if after == before:
            raise InputError("“{written}” is not in the list. See 'hwamei pronunciations'.", written=arguments.written)
        studio.save_pronunciations(after)


def export(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    check_targets([arguments.file], overwrite=True)
    studio.pronunciations().save(arguments.file)


def import_file(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if not os.path.exists(arguments.file):  # noqa: PTH110 (Path.exists can raise)
        raise InputError("There is no file {path}. Check the name.", path=arguments.file)
    with folder_lock(studio.home):
        studio.save_pronunciations(studio.pronunciations().merged(Pronunciations.load(arguments.file)))
