"""Connects to a speech server, and asks before a recording is sent to it."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from hwamei.engines.remote import UNPROVEN
from hwamei.errors import Message
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.widgets.controls import button, label, line_edit, literal
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import form, set_shown
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList


class UploadConsent(QCheckBox):
    """Asks whether recordings may be sent to the connected server."""

    def __init__(self, models: ModelInstaller) -> None:
        super().__init__()
        self._models = models
        self.clicked.connect(lambda is_allowed: models.allow_recordings(is_allowed))
        models.services.activities.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        connection = self._models.server.file.usable()
        address = connection.address if connection else ""
        self.setText(literal(tr("Allow recordings to be sent to {address}", address=address)))
        if not self._models.is_server_busy:
            self.setChecked(bool(connection and connection.window_may_send))


class RemoteDialog(Dialog):
    def __init__(self, parent: QWidget, models: ModelInstaller) -> None:
        super().__init__(parent, tr("Speech server"), 36)
        self._models = models
        connection = models.server.file.usable()
        self.address = line_edit(tr("Address"), connection.url if connection else "", "http://192.168.1.20:8080")
        self.key = line_edit(tr("Key"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.model = line_edit(tr("Model"), hint=tr("Only if the server has several"))
        self.state = label()
        self.consent = UploadConsent(models)
        self.confirm = button(tr("Connect"), self._connect, primary=True)
        self.forget = button(tr("Disconnect"), models.disconnect_server)
        purpose = tr(
            "The engine Remote speaks through a server with OpenAI's speech API, such as qwentts.cpp's. "
            "It is sent the text, and the recording of each voice for which you choose that engine."
        )
        self.lay_out(
            label(f"{purpose}\n{translated(UNPROVEN)}", "muted"),
            form((tr("Address"), self.address), (tr("Key"), self.key), (tr("Model"), self.model)),
            self.state,
            self.consent,
            NoticeBar(models.services.notices, only_new=True),
            ActivityList(models.services.activities),
            self.buttons(self.confirm, self.forget, leave_text=tr("Close")),
        )
        models.services.activities.changed.connect(self._refresh)
        self._refresh()

    def _connect(self) -> None:
        self._models.services.notices.forget_problems()
        self._models.connect_server(self.address.text(), self.key.text(), self.model.text())

    def _refresh(self) -> None:
        studio, is_free = self._models.services.studio, not self._models.is_server_busy
        connection = studio.models.remote.file.usable()
        lines = [engines.connection_message(studio)]
        if connection:
            lines.append(Message("Its voices are in the list of voices: {count}.", count=len(connection.voices)))
        if connection and connection.is_exposed:
            lines.append(Message("What is sent travels unencrypted. Use https on a network that others share."))
        self.state.setText("\n".join(map(translated, lines)))
        self.confirm.setAccessibleDescription(self.state.text())
        has_key = connection and connection.key
        self.key.setPlaceholderText(tr("Kept for this address") if has_key else tr("Only if the server needs one"))
        set_shown(self.consent, connection is not None)
        self.confirm.setEnabled(is_free)
        self.forget.setEnabled(is_free and connection is not None)
