import pytest

from hwamei.documents.document import Document
from hwamei.export.exporter import ExportRequest, export
from hwamei.job import Job
from hwamei.studio.core import Studio


@pytest.fixture
def studio(tone_engine):
    return Studio()


@pytest.fixture
def run_export(studio, tmp_path):
    def run_export(document, name="out.wav", job=None, **choices):
        document = Document(document) if isinstance(document, str) else document
        return export(studio, document, ExportRequest(tmp_path / name, **choices), job or Job())

    return run_export
