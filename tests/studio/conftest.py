import pytest

from hwamei.job import Job
from hwamei.studio.core import Studio


@pytest.fixture
def studio(tone_engine):
    return Studio()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def job(notices):
    return Job(on_notice=lambda notice: notices.append(str(notice)))
