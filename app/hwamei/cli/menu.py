"""`hwamei menu`: adds Hwamei to the desktop's applications menu, or removes it."""

import argparse

from hwamei.cli import streams
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.system import desktop_entry


def add(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    streams.show(desktop_entry.add())


def remove(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if not desktop_entry.remove():
        job.notify(Message("Hwamei was not in the menu."))
