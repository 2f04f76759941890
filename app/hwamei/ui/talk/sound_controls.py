"""The row with Talk's own voice, speed and volume."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from hwamei.ui.talk.controllers.talker import Talker
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import label
from hwamei.ui.widgets.layouts import SPACER, row
from hwamei.ui.widgets.slider import NumberSlider, percent_text
from hwamei.ui.widgets.speed import SpeedControl
from hwamei.ui.widgets.voice_chooser import VoiceChooser

_SPACING = 16


class SoundControls(QWidget):
    """Puts the sliders below the voice where large type leaves no room beside it."""

    def __init__(self, talker: Talker) -> None:
        super().__init__()
        self._preferences = preferences = talker.services.preferences
        self.voice = VoiceChooser(
            lambda: (talker.voices.all, talker.voice.current),
            lambda voice: preferences.change(talk_voice=voice.id),
            talker.voice.changed,
        )
        self.speed = SpeedControl(preferences, "talk_speed")
        self.volume = NumberSlider(tr("Volume"), (0, 1), preferences.values.talk_volume, percent_text, 20)
        for slider in (self.speed.slider, self.volume.slider):
            slider.setMinimumWidth(60)
        self.volume.changed.connect(self._on_volume)
        self._sliders = row(self.speed, row(label(tr("Volume"), "muted", wraps=False), self.volume), spacing=_SPACING)
        self._layout = row(self.voice, SPACER, self._sliders, spacing=_SPACING // 2)
        self._layout.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)
        preferences.changed.connect(self._refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._sliders.minimumSize().width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        fits = self.width() >= self.voice.minimumSizeHint().width() + _SPACING + self._sliders.minimumSize().width()
        self._layout.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def _on_volume(self, volume: float) -> None:
        self._preferences.change(talk_volume=volume, at_once=False)

    def _refresh(self) -> None:
        self.volume.set_value(self._preferences.values.talk_volume)
