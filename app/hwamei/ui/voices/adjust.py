"""Adjusts a voice of the user's, or designs a new one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QLayout, QPlainTextEdit, QWidget

from hwamei.engines import registry
from hwamei.errors import InputError
from hwamei.studio.cloning.design import describe
from hwamei.studio.synthesis.options import can_voice, default_voice, engine_of, is_british
from hwamei.ui.core.machine import Event
from hwamei.ui.core.wording import accent_options
from hwamei.ui.translation import current_language, tr
from hwamei.ui.voices.blend import BlendEditor
from hwamei.ui.voices.controllers.group import VoiceControllers
from hwamei.ui.voices.engine_chooser import EngineChooser
from hwamei.ui.widgets.controls import button, choice, label, line_edit, relabel
from hwamei.ui.widgets.dialog import Dialog
from hwamei.ui.widgets.disclosure import Disclosure
from hwamei.ui.widgets.layouts import SPACER, add_line, column, form, framed, row
from hwamei.ui.widgets.notice_bar import NoticeBar
from hwamei.ui.widgets.progress import ActivityList
from hwamei.ui.widgets.slider import NumberSlider, percent_text, times_text
from hwamei.voices.metadata import SETTING_LIMITS
from hwamei.voices.voice import Voice, VoiceSettings


class VoiceDialog(Dialog):
    """Edits a voice's settings. Given a built-in voice or none, it designs a new voice from that."""

    def __init__(self, parent: QWidget, controllers: VoiceControllers, voice: Voice | None) -> None:
        self._stored = voice if voice and voice.kind != "builtin" else None
        super().__init__(parent, tr("Adjust the voice") if self._stored else tr("Design a voice"), 54)
        self._controllers = controllers
        self._voice = self._stored or _new_design(controllers, voice)
        self._engine_id = engine_of(self._voice)
        self.name = line_edit(tr("Name"), self._voice.name)
        self.blend: BlendEditor | None = None
        self.transcript: QPlainTextEdit | None = None
        self._accent = self._voice.settings.accent
        self._naming = form((tr("Name"), self._with_accent() if self._voice.kind == "recorded" else self.name))
        self.server_voice: QComboBox | None = None
        if self._voice.kind == "recorded":
            origin = self._recording_part()
        else:
            is_remote = any(map(registry.unlisted_preset, self._voice.settings.blend))
            origin = self._server_part() if is_remote else self._design_part()
        self.sliders = self._make_sliders()
        infos = [info for info in registry.engine_infos().values() if can_voice(info, self._voice)]
        options = self._voice.settings.options
        self.engine = EngineChooser(controllers.models, infos or [registry.engine_info()], self._engine_id, options)
        self.preview = button(tr("Preview"), partial(controllers.services.playback.stop_or, self._preview), "volume")
        self.confirm = button(tr("Save"), self._save, primary=True)
        tuning = form()
        for slider in self.sliders.values():
            add_line(tuning, slider.slider.accessibleName(), slider)
        is_unusual = self._engine_id != registry.DEFAULT_ENGINE or bool(options)
        self.advanced = Disclosure(tr("Advanced"), framed(column(self.engine), "card", 14), is_open=is_unusual)
        halves = row(origin, column(SPACER, tuning), spacing=28)
        halves.setStretch(0, 5)
        halves.setStretch(1, 4)
        self.lay_out(
            self._naming,
            halves,
            self.advanced,
            SPACER,
            NoticeBar(controllers.services.notices, only_new=True),
            ActivityList(controllers.services.activities),
            self.buttons(self.confirm, self.preview),
        )
        controllers.voices.saved.connect(self.accept)
        controllers.services.machine.changed.connect(self._show_state)
        self.engine.engine.currentIndexChanged.connect(self._show_state)
        self._show_state()
        (self.description if self.blend and not self._stored else self.name).setFocus()

    def done(self, result: int) -> None:
        self._controllers.services.playback.stop()
        super().done(result)

    def _with_accent(self) -> QLayout:
        shown = "british" if is_british(self._voice) else "american"
        self.accent = choice(tr("English accent"), accent_options().items(), shown)
        self.accent.activated.connect(self._on_accent_chosen)
        return row(self.name, label(tr("English accent"), wraps=False), self.accent, spacing=16, grow=self.name)

    def _recording_part(self) -> QLayout:
        self.transcript = QPlainTextEdit(tabChangesFocus=True)
        self.transcript.setAccessibleName(tr("Transcript"))
        self.transcript.setPlaceholderText(tr("The words of the recording. With them the voice is closer."))
        self.transcript.setPlainText(self._voice.transcript)
        self.transcript.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 22)
        play = button(tr("Play the original recording"), partial(self._controllers.play_recording, self._voice), "play")
        caption = row(label(tr("Transcript"), wraps=False), SPACER, play)
        return column(caption, self.transcript)

    def _design_part(self) -> QLayout:
        known = self._engine_id in registry.engine_ids()
        self.blend = BlendEditor(registry.engine_info(self._engine_id if known else ""), self._voice.settings.blend)
        self.description = line_edit(tr("Description"), hint=tr("For example: male, young adult, low pitch"))
        self.description.textChanged.connect(self._apply_description)
        self.understood = label(tr("A few words in Chinese or English set the blend and the sliders."), "muted")
        add_line(self._naming, tr("Description"), self.description)
        add_line(self._naming, "", self.understood)
        return column(label(tr("Blend of built-in voices")), self.blend)

    def _server_part(self) -> QLayout:
        chosen = next(iter(self._voice.settings.blend))
        titles = {voice.id: voice.name for voice in self._controllers.services.studio.voices.of_server()}
        titles.setdefault(chosen, chosen.partition(":")[2])
        self.server_voice = choice(tr("The server's voice"), titles.items(), chosen)
        why = tr("A server's voices cannot be blended. Set the pace, or describe the manner below.")
        return column(form((tr("The server's voice"), self.server_voice)), label(why, "muted"), SPACER)

    def _make_sliders(self) -> dict[str, NumberSlider]:
        lines = [
            ("pitch_semitones", tr("Pitch"), lambda value: f"{value:+.1f}".replace("+0.0", "0"), 2),
            ("pace", tr("Pace"), times_text, 100),
            ("brightness", tr("Brightness"), lambda value: f"{value:+.0%}".replace("+0%", "0"), 20),
        ]
        if self._voice.kind == "recorded":
            lines.insert(0, ("likeness", tr("Clearer ↔ closer"), percent_text, 20))
        return {
            field: NumberSlider(name, SETTING_LIMITS[field], getattr(self._voice.settings, field), text, steps)
            for field, name, text, steps in lines
        }

    def _apply_description(self, description: str) -> None:
        design = describe(description)
        if not design.understood:
            self.understood.setText(tr("No word understood yet. Try: female, elderly, deep, bright, slow."))
            return
        self.understood.setText(tr("Understood: {words}", words=" · ".join(design.understood)))
        self.description.setAccessibleDescription(self.understood.text())
        for field, slider in self.sliders.items():
            slider.set_value(getattr(design.settings, field))
        if self.blend and self._engine_id == registry.DEFAULT_ENGINE:
            self.blend.set_blend(design.settings.blend)

    def _on_accent_chosen(self) -> None:
        self._accent = self.accent.currentData()

    def _wanted(self) -> Voice:
        values = {field: slider.value for field, slider in self.sliders.items()}
        blend = self.blend.blend if self.blend else {}
        if self.blend and not blend:
            raise InputError("A designed voice needs at least one built-in voice in its blend.")
        language = self.blend.language if self.blend else self._voice.language
        if self.server_voice:
            blend = {self.server_voice.currentData(): 1.0}
            language = next((voice.language for voice in self._controllers.voices.all if voice.id in blend), language)
        settings = VoiceSettings(self.engine.info.id, self.engine.options, blend=blend, accent=self._accent, **values)
        return replace(self._voice, name=self.name.text(), language=language, settings=settings)

    def _show_state(self) -> None:
        machine = self._controllers.services.machine
        relabel(self.preview, tr("Stop") if machine.audible else tr("Preview"), "stop" if machine.audible else "volume")
        for field, slider in self.sliders.items():
            slider.setEnabled(field == "pace" or self.engine.info.shapes_voice)
        self.preview.setEnabled(machine.allows(Event.SPEAK))

    def _preview(self) -> None:
        with self._controllers.services.notices.reporting():
            self._controllers.reader.preview(self._wanted())

    def _save(self) -> None:
        with self._controllers.services.notices.reporting():
            transcript = self.transcript.toPlainText().strip() if self.transcript else ""
            self._controllers.voices.save(self._stored, replace(self._wanted(), transcript=transcript))


def _new_design(controllers: VoiceControllers, base: Voice | None) -> Voice:
    base = base or default_voice(registry.engine_info(), current_language())
    return Voice(
        "", controllers.voices.unused_name(tr("Designed voice")), "designed", base.language, settings=base.settings
    )
