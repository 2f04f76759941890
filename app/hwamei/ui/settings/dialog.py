"""The settings dialog. Each setting applies as soon as it is changed."""

import shiboken6
from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from hwamei.audio.devices import streams
from hwamei.job import Job
from hwamei.settings import MAX_SPEECH_CACHE_MB
from hwamei.ui.core.preferences import Preferences
from hwamei.ui.core.services import Services
from hwamei.ui.core.wording import device_options, theme_options
from hwamei.ui.settings.controllers.serving import Serving
from hwamei.ui.settings.models_page import ModelsPage
from hwamei.ui.translation import LANGUAGES, tr
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.widgets.controls import button, label, line_edit, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import SPACER, add_line, column, form, framed, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.ui.widgets.settings_fields import setting_choice, setting_number, setting_switch

_LARGEST_SEED = 2**31 - 1


class SettingsDialog(Dialog):
    def __init__(
        self, parent: QWidget, models: ModelInstaller, serving: Serving, *, models_first: bool = False
    ) -> None:
        super().__init__(parent, tr("Settings"), 46)
        self._installer = models
        self._serving = serving
        self._content: QWidget | None = None
        self.lay_out()
        self.build()
        if models_first:
            self.tabs.setCurrentWidget(self.models)

    def build(self) -> None:
        """Builds the pages, at first and after a change of language or theme."""
        focused = self.focusWidget()
        focused_name = focused.objectName() if focused else ""
        if self._content:
            shiboken6.delete(self._content)
        services = self._serving.services
        self.setWindowTitle(tr("Settings"))
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Settings"))
        self.general, self.models, self.server = (
            GeneralPage(services),
            ModelsPage(self._installer),
            ServerPage(self._serving),
        )
        self.advanced = AdvancedPage(services.preferences)
        titles = tr("General"), tr("Models"), tr("Server"), tr("Advanced")
        for page, title in zip((self.general, self.models, self.server, self.advanced), titles, strict=True):
            page.setContentsMargins(4, 16, 4, 0)
            self.tabs.addTab(page, title)
        parts = (
            self.tabs,
            NoticeBar(services.notices, only_new=True),
            ActivityList(services.activities),
            self.buttons(),
        )
        self._content = framed(column(*parts, spacing=12, grow=self.tabs))
        layout = self.layout()
        assert layout
        layout.addWidget(self._content)
        self._content.show()
        if focused_name and (again := self.findChild(QComboBox, focused_name)):
            again.setFocus()


class GeneralPage(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        preferences, follow = services.preferences, ("", tr("Same as the system"))
        self.language = setting_choice(preferences, "interface_language", tr("Language"), [follow, *LANGUAGES.items()])
        self.theme = setting_choice(preferences, "theme", tr("Appearance"), theme_options())
        self.microphone = setting_choice(preferences, "microphone", tr("Microphone"), [])
        self.speaker = setting_choice(preferences, "speaker", tr("Speaker"), [])
        self.refresh = button(tr("Look for new devices"), self._find_devices, "refresh")
        boxes = (self.language, self.theme, self.microphone, self.speaker)
        lines = form(*((box.accessibleName(), box) for box in boxes), ("", row(self.refresh, SPACER)))
        self.setLayout(column(lines, SPACER))
        self._show_devices(None)
        self._find_devices()

    def _find_devices(self) -> None:
        def find(_: Job) -> tuple[list[str], list[str]]:
            streams.refresh()
            return streams.microphones(), streams.speakers()

        self.destroyed.connect(self._services.tasks.start(find, self._show_devices).cancel)

    def _show_devices(self, found: tuple[list[str], list[str]] | None) -> None:
        settings = self._services.preferences.values
        microphones, speakers = found or (None, None)
        for box, names, chosen in (
            (self.microphone, microphones, settings.microphone),
            (self.speaker, speakers, settings.speaker),
        ):
            set_options(box, device_options(names, chosen), chosen)


class AdvancedPage(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.seed = setting_number(preferences, "seed", tr("Seed"), 0, _LARGEST_SEED)
        self.cache = setting_number(preferences, "speech_cache_mb", tr("Recent speech"), 0, MAX_SPEECH_CACHE_MB)
        self.cache.setSingleStep(100)
        self.cache.setSuffix(" MB")
        lines = form()
        for field, words in (
            (self.seed, tr("Another number gives another take, on engines that vary.")),
            (self.cache, tr("Kept on disk, to replay and save at once. 0 keeps nothing.")),
        ):
            field.setFixedWidth(self.seed.sizeHint().width())
            hint = label(words, "muted")
            add_line(lines, field.accessibleName(), row(field, hint, spacing=12, grow=hint))
        self.setLayout(column(lines, SPACER))


class ServerPage(QWidget):
    def __init__(self, serving: Serving) -> None:
        super().__init__()
        self._serving = serving
        preferences = serving.services.preferences
        self.switch = setting_switch(
            preferences, "server_enabled", tr("Let other programs on this computer use my voices")
        )
        self.port = setting_number(preferences, "server_port", tr("Port"), 1, 65535)
        self.address = line_edit(tr("Address"), hint=tr("The server is off"))
        self.address.setReadOnly(True)
        explanation = tr("It answers like OpenAI's speech API while this window is open. Any API key will do.")
        lines = form((tr("Port"), row(self.port, SPACER)), (tr("Address"), self.address))
        self.setLayout(column(self.switch, label(explanation, "muted"), lines, SPACER, spacing=12))
        serving.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.switch.setChecked(self._serving.services.preferences.values.server_enabled)
        self.address.setText(self._serving.url)
