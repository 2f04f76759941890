import dataclasses

import pytest

from hwamei.documents.document import Document
from hwamei.export.exporter import export
from hwamei.export.request import ExportRequest, Finish
from hwamei.job import Job
from hwamei.studio.core import Studio
from hwamei.studio.synthesis.options import SpeechOptions

FINISHING = {field.name for field in dataclasses.fields(Finish)}


@pytest.fixture
def studio(tone_engine):
    return Studio()


@pytest.fixture
def run_export(studio, tmp_path):
    def run_export(document, name="out.wav", job=None, voice=None, speed=1.0, seed=0, options=None, **choices):
        document = Document(document) if isinstance(document, str) else document
        speech = SpeechOptions(voice, speed, seed, engine_options=options)
        finish = Finish(**{name: choices.pop(name) for name in FINISHING & choices.keys()})
        return export(studio, document, ExportRequest(tmp_path / name, speech, finish=finish, **choices), job or Job())

    return run_export
