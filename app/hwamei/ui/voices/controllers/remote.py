"""Changes to the speech server's connection, each as an activity."""

from collections.abc import Callable

from hwamei.engines.remote import INFO
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.ui.shell.session import Session


def is_busy(session: Session) -> bool:
    return INFO.id in session.activities.running


def connect(session: Session, address: str, key: str, model: str) -> None:
    """An empty key keeps the one that is stored for this address."""
    server = session.studio.models.remote
    _start(session, Message("Connecting"), lambda job: server.connect(address, key.strip() or None, model, job))


def disconnect(session: Session) -> None:
    _start(session, Message("Disconnecting"), session.studio.models.remote.disconnect)


def allow_recordings(session: Session, is_allowed: bool) -> None:
    _start(session, Message("Saving"), lambda _: session.studio.models.remote.allow_recordings(is_allowed))


def _start(session: Session, title: Message, work: Callable[[Job], object]) -> None:
    def refresh() -> None:
        session.voices.forget_engine(INFO.id)
        session.voices.reload()

    session.activities.start(INFO.id, title, work, on_end=refresh)
