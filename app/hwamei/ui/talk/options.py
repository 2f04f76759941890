"""The dialog for Talk's outputs and options. Each choice applies at once."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from hwamei.audio.devices import routing
from hwamei.settings import TALK_SCALE_LIMITS
from hwamei.ui.core.wording import theme_options
from hwamei.ui.talk.controllers.global_keys import SETTINGS, are_unavailable
from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr, translated
from hwamei.ui.widgets.controls import button, label, set_options
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.layouts import SPACER, form, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.settings_fields import setting_choice, setting_switch
from hwamei.ui.widgets.slider import NumberSlider, percent_text


class TalkOptionsDialog(Dialog):
    def __init__(self, parent: QWidget, talker: Talker) -> None:
        super().__init__(parent, tr("Output and options"), 36)
        self._preferences = preferences = talker.services.preferences
        self._outputs = outputs = talker.outputs
        self.output = setting_choice(preferences, "talk_output", tr("Speak into"), [])
        self.monitor = setting_choice(preferences, "talk_monitor", tr("Hear myself on"), [])
        into_call = tr("Make a Hwamei microphone") if routing.has_own_microphone() else tr("Use a virtual cable")
        self.call = button(into_call, outputs.lead_into_call, "microphone")
        self.each_sentence = setting_switch(
            preferences, "talk_each_sentence", tr("Speak each sentence as soon as it is complete")
        )
        self.history = setting_switch(preferences, "talk_history", tr("Keep a history"))
        size = NumberSlider(tr("Text size"), TALK_SCALE_LIMITS, preferences.values.talk_text_scale, percent_text, 4)
        size.changed.connect(lambda scale: preferences.change(talk_text_scale=scale, at_once=False))
        self.lay_out(
            form(
                (tr("Speak into"), self.output),
                (tr("Hear myself on"), self.monitor),
                ("", row(self.call, button(tr("Look for new devices"), outputs.look, "refresh"), SPACER)),
                (tr("Text size"), size),
                (tr("Appearance"), setting_choice(preferences, "theme", tr("Appearance"), theme_options())),
            ),
            self.each_sentence,
            row(self.history, SPACER, button(tr("Clear the history"), talker.history.clear)),
            *self._global_keys(),
            *([label(translated(talker.global_keys_fault), "muted")] if talker.global_keys_fault else []),
            NoticeBar(talker.services.notices, only_new=True),
            self.buttons(),
        )
        outputs.listed.connect(self._show_outputs)
        self._show_outputs()
        outputs.look()

    def _global_keys(self) -> list[QWidget]:
        names = {"show": tr("Show Talk"), "clipboard": tr("Speak the clipboard"), "stop": tr("Stop")}
        holder = QWidget()
        if are_unavailable():
            commands = {"show": "hwamei talk", "clipboard": "hwamei talk clipboard", "stop": "hwamei talk stop"}
            holder.setLayout(form(*((name, label(commands[command])) for command, name in names.items())))
            advice = tr("Hwamei has no global keys on this desktop. In its shortcuts, give these commands a key each:")
            return [label(advice, "muted"), holder]
        holder.setLayout(
            form(*((names[command], self._key(field, names[command])) for command, field in SETTINGS.items()))
        )
        return [setting_switch(self._preferences, "global_keys", tr("Answer these keys in any program")), holder]

    def _key(self, field: str, name: str) -> QKeySequenceEdit:
        edit = QKeySequenceEdit(QKeySequence(getattr(self._preferences.values, field)))
        edit.setMaximumSequenceLength(1)
        edit.setClearButtonEnabled(True)
        for part in (edit, *edit.findChildren(QWidget)):
            part.setAccessibleName(name)
        edit.keySequenceChanged.connect(lambda keys: self._preferences.change(**{field: keys.toString()}))
        return edit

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
