"""Chooses a voice's engine and that engine's options, with fields built from the engines' own descriptions."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from hwamei.engines import registry
from hwamei.engines.protocol import LANGUAGE_OPTION, EngineInfo, Option, Options, OptionValue
from hwamei.models.catalogue import Model
from hwamei.ui.core.wording import language_name
from hwamei.ui.translation import tr, translated
from hwamei.ui.voices.controllers import engines
from hwamei.ui.voices.controllers.models import ModelInstaller
from hwamei.ui.voices.remote import RemoteDialog, UploadConsent
from hwamei.ui.widgets.controls import button, choice, label, line_edit, relabel
from hwamei.ui.widgets.layouts import SPACER, add_line, column, form, row, set_shown

_Field = QComboBox | QSpinBox | QDoubleSpinBox | QLineEdit
_LARGEST_WHOLE = 2**31 - 1


class EngineChooser(QWidget):
    def __init__(self, models: ModelInstaller, infos: Sequence[EngineInfo], engine_id: str, options: Options) -> None:
        super().__init__()
        self._models = models
        self._stored = {engine_id: options}
        self._fields: dict[str, _Field] = {}
        self._missing: list[Model] = []
        closer = engines.closer_engine()
        titles = [
            (info.id, tr("{engine} (closest likeness)", engine=info.title) if info is closer else info.title)
            for info in infos
        ]
        self.engine = choice(tr("Engine"), titles, engine_id)
        self.engine.currentIndexChanged.connect(self._show_engine)
        self._form = form((tr("Engine"), self.engine))
        self._form.setVerticalSpacing(6)
        self.facts = label(role="muted")
        self.download = button(tr("Download"), lambda: models.download(self._missing), "export")
        self.server = button(tr("Speech server…"), lambda: RemoteDialog(self, models).open())
        self.consent = UploadConsent(models)
        buttons = row(self.download, self.server, SPACER)
        halves = row(self._form, column(self.facts, self.consent, buttons, SPACER), spacing=24)
        halves.setStretch(0, 4)
        halves.setStretch(1, 5)
        self.setLayout(halves)
        models.services.activities.changed.connect(self._show_facts)
        models.services.machine.changed.connect(self._show_facts)
        self._show_engine()

    @property
    def info(self) -> EngineInfo:
        return registry.engine_info(self.engine.currentData())

    @property
    def options(self) -> Options:
        """The options that differ from the defaults, so that better defaults reach the voice later."""
        values = {name: _value_of(field) for name, field in self._fields.items()}
        return {
            option.name: values[option.name] for option in self.info.options if values[option.name] != option.default
        }

    def _show_engine(self) -> None:
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        stored = self._stored.get(self.info.id, {})
        self._fields = {option.name: _field(option, stored.get(option.name)) for option in self.info.options}
        previous: QWidget = self.engine
        for option in self.info.options:
            field = self._fields[option.name]
            add_line(self._form, translated(option.label), field)
            self.setTabOrder(previous, field)
            previous = field
            if isinstance(field, QComboBox):
                field.currentIndexChanged.connect(self._show_facts)
        self._show_facts()

    def _show_facts(self) -> None:
        studio, info, options = self._models.services.studio, self.info, self.options
        self._missing = studio.models.missing(engine=info.id, options=options)
        lines = [info.summary, *engines.standing_of(studio, info, options), *map(engines.terms_of, self._missing)]
        self.facts.setText("\n".join(map(translated, lines)))
        self.engine.setAccessibleDescription(self.facts.text())
        relabel(self.download, tr("Download {size}", size=engines.total_size_text(self._missing)), "export")
        self.download.setEnabled(not all(map(self._models.is_busy, self._missing)))
        set_shown(self.download, bool(self._missing))
        set_shown(self.server, info.is_remote)
        set_shown(self.consent, info.is_remote and studio.models.remote.file.usable() is not None)


def _field(option: Option, stored: OptionValue | None) -> _Field:
    name, (lowest, highest) = translated(option.label), option.limits
    if option.choices:
        current = stored if stored in option.choices else option.default
        return choice(name, [(value, _title_of(option, value)) for value in option.choices], current)
    if option.is_text:
        text = line_edit(name, str(stored or option.default))
        text.setMaxLength(int(highest))
        return text
    number = float(stored if isinstance(stored, int | float) else option.default)
    field: QSpinBox | QDoubleSpinBox
    if isinstance(option.default, int):
        field = QSpinBox(minimum=int(lowest), maximum=int(min(highest, _LARGEST_WHOLE)))
        field.setValue(int(min(max(number, lowest), field.maximum())))
    else:
        field = QDoubleSpinBox(minimum=lowest, maximum=highest, singleStep=0.05)
        field.setValue(number)
    field.setAccessibleName(name)
    return field


def _title_of(option: Option, value: str) -> str:
    if option.name == LANGUAGE_OPTION and value != "auto":
        return language_name(value)
    return tr("Automatic") if value == "auto" else value


def _value_of(field: _Field) -> OptionValue:
    if isinstance(field, QLineEdit):
        return field.text().strip()
    return str(field.currentData()) if isinstance(field, QComboBox) else field.value()
