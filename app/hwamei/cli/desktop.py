"""`hwamei install`, `uninstall` and `menu`: give Hwamei a place on this user's desktop, or take it away."""

import argparse

from hwamei.cli import streams
from hwamei.cli.progress import TerminalJob
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.system import desktop_entry, installation


def install(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    program = installation.install(job)
    studio.models.store.keep_placed(job)
    job.clear()
    streams.show(program)


def uninstall(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if installation.uninstall():
        job.notify(Message("Hwamei is removed. Your voices, documents and settings stay in {path}.", path=studio.home))
    else:
        job.notify(Message("Hwamei was not installed."))


def add_to_menu(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    streams.show(desktop_entry.add())


def remove_from_menu(studio: Studio, arguments: argparse.Namespace, job: Job) -> None:
    if not desktop_entry.remove():
        job.notify(Message("Hwamei was not in the menu."))
