"""The settings. Each takes effect as soon as it is changed."""

import shiboken6
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QTabWidget, QWidget

from hwamei.audio.devices import streams
from hwamei.job import Job
from hwamei.settings import MAX_SPEECH_CACHE_MB
from hwamei.ui.core.wording import device_options
from hwamei.ui.settings.models_page import ModelsPage
from hwamei.ui.shell.session import Session
from hwamei.ui.translation import LANGUAGES, tr
from hwamei.ui.widgets.controls import (
    STRETCH,
    add_line,
    button,
    choice,
    column,
    form,
    framed,
    label,
    line_edit,
    row,
    set_options,
)
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList

_LARGEST_SEED = 2**31 - 1


def theme_options() -> list[tuple[str, str]]:
    names = {"": tr("Same as the system"), "light": tr("Light"), "dark": tr("Dark"), "contrast": tr("High contrast")}
    return list(names.items())


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, *, models_first: bool = False) -> None:
        super().__init__(parent, tr("Settings"), 46)
        self._session = session
        self._content: QWidget | None = None
        self.lay_out()
        self.build()
        if models_first:
            self.tabs.setCurrentWidget(self.models)

    def build(self) -> None:
        """Called again after a change of language or theme."""
        focused = self.focusWidget()
        focused_name = focused.objectName() if focused else ""
        if self._content:
            shiboken6.delete(self._content)
        session = self._session
        self.setWindowTitle(tr("Settings"))
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Settings"))
        self.general, self.models, self.server = GeneralPage(session), ModelsPage(session), ServerPage(session)
        for page, title in ((self.general, tr("General")), (self.models, tr("Models")), (self.server, tr("Server"))):
            page.setContentsMargins(4, 16, 4, 0)
            self.tabs.addTab(page, title)
        parts = (self.tabs, NoticeBar(session.notices, only_new=True), ActivityList(session.activities), self.buttons())
        self._content = framed(column(*parts, spacing=12, grow=self.tabs))
        layout = self.layout()
        assert layout
        layout.addWidget(self._content)
        self._content.show()
        if focused_name and (again := self.findChild(QComboBox, focused_name)):
            again.setFocus()


class GeneralPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        follow = ("", tr("Same as the system"))
        self.language = self._setting("interface_language", tr("Language"), [follow, *LANGUAGES.items()])
        self.theme = self._setting("theme", tr("Appearance"), theme_options())
        self.microphone = self._setting("microphone", tr("Microphone"), [])
        self.speaker = self._setting("speaker", tr("Speaker"), [])
        self.refresh = button(tr("Look for new devices"), self._find_devices, "refresh")
        self.seed = QSpinBox(maximum=_LARGEST_SEED)
        self.seed.setKeyboardTracking(False)
        self.seed.setAccessibleName(tr("Seed"))
        self.seed.setValue(session.preferences.values.seed)
        self.seed.valueChanged.connect(lambda seed: session.preferences.change(seed=seed))
        seed_hint = label(tr("Another number gives another take, on engines that vary."), "muted")
        boxes = (self.language, self.theme, self.microphone, self.speaker)
        lines = form(*((box.accessibleName(), box) for box in boxes), ("", row(self.refresh, STRETCH)))
        add_line(lines, tr("Seed"), row(self.seed, seed_hint, spacing=12, grow=seed_hint))
        self.cache = QSpinBox(maximum=MAX_SPEECH_CACHE_MB, singleStep=100, suffix=" MB")
        self.cache.setKeyboardTracking(False)
        self.cache.setAccessibleName(tr("Recent speech"))
        self.cache.setValue(session.preferences.values.speech_cache_mb)
        self.cache.valueChanged.connect(lambda size_mb: session.preferences.change(speech_cache_mb=size_mb))
        cache_hint = label(tr("Kept on disk, to replay and save at once. 0 keeps nothing."), "muted")
        add_line(lines, tr("Recent speech"), row(self.cache, cache_hint, spacing=12, grow=cache_hint))
        self.setLayout(column(lines, STRETCH))
        self._show_devices(None)
        self._find_devices()

    def _setting(self, field: str, name: str, options: list[tuple[str, str]]) -> QComboBox:
        preferences = self._session.preferences
        box = choice(name, options, getattr(preferences.values, field))
        box.setObjectName(field)
        box.activated.connect(lambda index: preferences.change(**{field: box.itemData(index)}))
        return box

    def _find_devices(self) -> None:
        def find(_: Job) -> tuple[list[str], list[str]]:
            streams.refresh()
            return streams.microphones(), streams.speakers()

        self.destroyed.connect(self._session.tasks.start(find, self._show_devices).cancel)

    def _show_devices(self, found: tuple[list[str], list[str]] | None) -> None:
        settings = self._session.preferences.values
        microphones, speakers = found or (None, None)
        for box, names, chosen in (
            (self.microphone, microphones, settings.microphone),
            (self.speaker, speakers, settings.speaker),
        ):
            set_options(box, device_options(names, chosen), chosen)


class ServerPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        change = session.preferences.change
        self.switch = QCheckBox(tr("Let other programs on this computer use my voices"))
        self.switch.clicked.connect(lambda checked: change(server_enabled=checked))
        self.port = QSpinBox(minimum=1, maximum=65535)
        self.port.setKeyboardTracking(False)
        self.port.setAccessibleName(tr("Port"))
        self.port.setValue(session.preferences.values.server_port)
        self.port.valueChanged.connect(lambda port: change(server_port=port, at_once=False))
        self.address = line_edit(tr("Address"), hint=tr("The server is off"))
        self.address.setReadOnly(True)
        explanation = tr("It answers like OpenAI's speech API while this window is open. Any API key will do.")
        lines = form((tr("Port"), row(self.port, STRETCH)), (tr("Address"), self.address))
        self.setLayout(column(self.switch, label(explanation, "muted"), lines, STRETCH, spacing=12))
        session.serving.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.switch.setChecked(self._session.preferences.values.server_enabled)
        self.address.setText(self._session.serving.url)
