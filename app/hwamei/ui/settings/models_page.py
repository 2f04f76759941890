"""The settings page for models: what is installed, where it comes from and where it is kept."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QHeaderView, QPushButton, QWidget

from hwamei.engines import registry
from hwamei.errors import Message
from hwamei.models.catalogue import Model
from hwamei.system import paths
from hwamei.ui.core.wording import size_text
from hwamei.ui.translation import from_catalogue, tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.voices.remote import RemoteDialog
from hwamei.ui.widgets import files
from hwamei.ui.widgets.controls import button, label, line_edit
from hwamei.ui.widgets.layouts import SPACER, column, form, row
from hwamei.ui.widgets.settings_fields import setting_number
from hwamei.ui.widgets.table import TextTable


class ModelsPage(QWidget):
    def __init__(self, models: ModelInstaller) -> None:
        super().__init__()
        self._models = models
        self._listed = sorted(
            models.services.studio.models.store.models.values(),
            key=lambda model: model.engine != registry.DEFAULT_ENGINE,
        )
        self.table = TextTable(tr("Models"), [tr("Model"), tr("Size"), tr("State")])
        self.table.setMinimumHeight(130)
        self.table.setMaximumHeight(190)
        for index in (1, 2):
            self.table.header().setSectionResizeMode(index, QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setStretchLastSection(False)
        self.table.currentItemChanged.connect(self._show_selected)
        self.facts = label(role="muted")
        self.install = self._model_button(tr("Download"), models.install)
        self.from_folder = self._model_button(tr("Copy from a folder…"), self._choose_source)
        self.verify = self._model_button(tr("Verify"), models.verify)
        self.remove = self._model_button(tr("Remove"), self._ask_to_remove)
        buttons = row(self.install, self.from_folder, self.verify, self.remove, SPACER)
        self.setLayout(column(self.table, self.facts, buttons, SPACER, self._places(), spacing=10))
        models.services.activities.changed.connect(self._fill)
        self._fill()

    def _places(self) -> QFormLayout:
        preferences = self._models.services.preferences
        settings = preferences.values
        self.mirror = line_edit(
            tr("Mirror"), settings.mirror, tr("Empty for huggingface.co, or for example https://hf-mirror.com")
        )
        self.mirror.editingFinished.connect(self._save_mirror)
        self.folder = line_edit(tr("Folder"))
        self.folder.setReadOnly(True)
        choose = button(tr("Choose…"), partial(files.choose_folder, self, tr("Choose a folder"), self._move))
        reset = button(tr("Default"), partial(self._move, None))
        for control in (choose, reset):
            # The environment overrides the setting.
            control.setEnabled(paths.models_folder("a") != paths.models_folder("b"))
        most_threads = max(os.cpu_count() or 1, settings.threads)
        self.threads = setting_number(preferences, "threads", tr("Threads"), 0, most_threads)
        self.threads.setSpecialValueText(tr("Automatic"))
        self.server = button(tr("Speech server…"), lambda: RemoteDialog(self, self._models).open())
        return form(
            (tr("Mirror"), self.mirror),
            (tr("Folder"), row(self.folder, choose, reset, grow=self.folder)),
            (tr("Threads"), row(self.threads, SPACER, self.server)),
        )

    def _model_button(self, text: str, act: Callable[[Model], None]) -> QPushButton:
        def run() -> None:
            self._save_mirror()
            act(self._selected)

        return button(text, run)

    @property
    def _selected(self) -> Model:
        return self._listed[self.table.current_row or 0]

    def _fill(self) -> None:
        self.table.fill(
            [(model.title, size_text(model.size_bytes), self._state_of(model)) for model in self._listed],
            self.table.current_row or 0,
        )
        self.folder.setText(str(self._models.services.studio.models.store.folder))

    def _state_of(self, model: Model) -> str:
        if self._models.is_busy(model):
            return tr("Working…")
        return (
            tr("Installed") if self._models.services.studio.models.store.is_installed(model.id) else tr("Not installed")
        )

    def _show_selected(self) -> None:
        model, studio = self._selected, self._models.services.studio
        lines = [tr("Licence: {licence}", licence=from_catalogue(model.licence))]
        if model.engine:
            info = registry.engine_info(model.engine)
            standing = engines.standing_of(studio, info, registry.options_for_model(info, model.id))
            lines = [translated(info.summary), *lines, *map(translated, standing)]
        else:
            lines.insert(0, tr("Recognises the words of a recording, and checks that engines speak."))
        self.facts.setText("\n".join(lines))
        self.install.setAccessibleDescription(self.facts.text())
        is_free, is_installed = not self._models.is_busy(model), studio.models.store.is_installed(model.id)
        self.install.setEnabled(is_free and not is_installed)
        self.from_folder.setEnabled(is_free and not is_installed)
        self.verify.setEnabled(is_free and is_installed)
        self.remove.setEnabled(is_free and os.path.isdir(studio.models.store.folder / model.id))  # noqa: PTH112

    def _choose_source(self, model: Model) -> None:
        title = tr("Choose the folder that holds {title}", title=model.title)
        files.choose_folder(self, title, partial(self._models.install, model))

    def _ask_to_remove(self, model: Model) -> None:
        question = Message(
            "To use {title} again, you would have to download {size}.",
            title=model.title,
            size=size_text(model.size_bytes),
        )
        remove = partial(self._models.remove, model)
        self._models.services.notices.ask(question, Message("Remove it"), remove)

    def _save_mirror(self) -> None:
        self._models.services.preferences.change(mirror=self.mirror.text().strip())

    def _move(self, folder: Path | None) -> None:
        self._models.services.preferences.change(models_folder=str(folder or ""))
        self._fill()
