"""The dialog for Talk's outputs and options. Each choice applies at once."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QComboBox, QKeySequenceEdit, QWidget

from hwamei.audio.devices import routing
from hwamei.settings import TALK_SCALE_LIMITS
from hwamei.ui.settings.dialog import theme_options
from hwamei.ui.shell.session import Session
from hwamei.ui.talk.controllers.global_keys import SETTINGS, are_forbidden
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import STRETCH, button, choice, form, label, row, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.slider import NumberSlider, percent_text


class TalkOptionsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Output and options"), 36)
        self._preferences = preferences = session.preferences
        self._outputs = outputs = session.talker.outputs
        self.output = self._choice("talk_output", tr("Speak into"), [])
        self.monitor = self._choice("talk_monitor", tr("Hear myself on"), [])
        into_call = tr("Make a Hwamei microphone") if routing.has_own_microphone() else tr("Use a virtual cable")
        self.call = button(into_call, outputs.lead_into_call, "microphone")
        self.each_sentence = self._switch("talk_each_sentence", tr("Speak each sentence as soon as it is complete"))
        self.history = self._switch("talk_history", tr("Keep a history"))
        size = NumberSlider(tr("Text size"), TALK_SCALE_LIMITS, preferences.values.talk_text_scale, percent_text, 4)
        size.changed.connect(lambda scale: preferences.change(talk_text_scale=scale, at_once=False))
        self.lay_out(
            form(
                (tr("Speak into"), self.output),
                (tr("Hear myself on"), self.monitor),
                ("", row(self.call, button(tr("Look for new devices"), outputs.look, "refresh"), STRETCH)),
                (tr("Text size"), size),
                (tr("Appearance"), self._choice("theme", tr("Appearance"), theme_options())),
            ),
            self.each_sentence,
            row(self.history, STRETCH, button(tr("Clear the history"), session.talker.history.clear)),
            *self._global_keys(),
            NoticeBar(session.notices, only_new=True),
            self.buttons(),
        )
        outputs.listed.connect(self._show_outputs)
        self._show_outputs()
        outputs.look()

    def _global_keys(self) -> list[QWidget]:
        names = {"show": tr("Show Talk"), "clipboard": tr("Speak the clipboard"), "stop": tr("Stop")}
        holder = QWidget()
        if are_forbidden():
            commands = {"show": "hwamei talk", "clipboard": "hwamei talk clipboard", "stop": "hwamei talk stop"}
            holder.setLayout(form(*((name, label(commands[command])) for command, name in names.items())))
            advice = tr("This desktop forbids global keys. In its keyboard settings, give these commands a key each:")
            return [label(advice, "muted"), holder]
        holder.setLayout(
            form(*((names[command], self._key(field, names[command])) for command, field in SETTINGS.items()))
        )
        return [self._switch("global_keys", tr("Answer these keys in any program")), holder]

    def _key(self, field: str, name: str) -> QKeySequenceEdit:
        edit = QKeySequenceEdit(QKeySequence(getattr(self._preferences.values, field)))
        edit.setMaximumSequenceLength(1)
        edit.setClearButtonEnabled(True)
        for part in (edit, *edit.findChildren(QWidget)):
            part.setAccessibleName(name)
        edit.keySequenceChanged.connect(lambda keys: self._change(field, keys.toString()))
        return edit

    def _choice(self, field: str, name: str, options: list[tuple[str, str]]) -> QComboBox:
        box = choice(name, options, getattr(self._preferences.values, field))
        box.activated.connect(lambda index: self._change(field, box.itemData(index)))
        return box

    def _switch(self, field: str, text: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(getattr(self._preferences.values, field))
        box.toggled.connect(partial(self._change, field))
        return box

    def _change(self, field: str, value: object) -> None:
        self._preferences.change(at_once=True, **{field: value})

    def _show_outputs(self) -> None:
        settings, outputs = self._preferences.values, self._outputs
        for box, unchosen, chosen in (
            (self.output, settings.speaker or tr("The system's default"), settings.talk_output),
            (self.monitor, tr("No second output"), settings.talk_monitor),
        ):
            options = {"": unchosen} | {output.name: output.title for output in outputs.all or ()}
            title = outputs.title_of(chosen)
            options.setdefault(chosen, title if outputs.all is None else tr("{name} (not connected)", name=title))
            set_options(box, options.items(), chosen)
