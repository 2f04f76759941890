"""`hwamei serve`: runs the server until Ctrl-C."""

import argparse
import contextlib
import os

from hwamei.cli import streams
from hwamei.cli.progress import TerminalJob
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions


def serve(studio: Studio, arguments: argparse.Namespace, job: TerminalJob) -> None:
    from hwamei.server.running import BackgroundServer

    api_key = arguments.api_key or os.environ.get("HWAMEI_API_KEY")
    voice = None if arguments.voice is None else studio.voices.find(arguments.voice)
    server = BackgroundServer(
        studio,
        arguments.host,
        arguments.port,
        api_key,
        origins=arguments.allow_origin,
        default_voice_id=voice.id if voice else "",
        on_notice=job.notify,
    )
    # Listening first shows a port that is taken before a model is downloaded. Early requests wait for the model.
    server.start()
    try:
        studio.speech.warm_up(SpeechOptions(voice), job)
        job.clear()
        streams.show(f"{server.url}/v1")
        streams.tell("Ready. Press Ctrl-C to stop.")
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                # Windows delivers Ctrl-C only between waits.
                job.sleep(0.2)
    finally:
        server.stop()
