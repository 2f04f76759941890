"""The compact control for a place's voice."""

import sys
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, SignalInstance
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from hwamei.ui.core.wording import voice_summary
from hwamei.ui.translation import current_language, tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.cards import SUMMARY, VOICE, CardDelegate
from hwamei.voices.voice import Voice

_AVATAR_SIZE = QSize(22, 22)
_LIST_WIDTH_EM = 24


class VoiceChooser(QComboBox):
    """Shows one voice, and opens into all of them. `read` gives both, and is called again on each of the `signals`."""

    def __init__(
        self,
        read: Callable[[], tuple[list[Voice], Voice | None]],
        choose: Callable[[Voice], object],
        *signals: SignalInstance,
    ) -> None:
        super().__init__()
        self._read = read
        self._choose = choose
        self._listed: list[Voice] = []
        self.setAccessibleName(tr("Voice"))
        self.setToolTip(tr("Voice"))
        if sys.platform == "linux":
            self.setAccessibleDescription(tr("Voice"))  # There Qt gives the chosen text in place of the name.
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setIconSize(_AVATAR_SIZE)
        self.setItemDelegate(CardDelegate(self))
        self.setMaxVisibleItems(8)
        self.view().setMinimumWidth(_LIST_WIDTH_EM * self.fontInfo().pixelSize())
        self.activated.connect(self._on_chosen)
        for signal in signals:
            signal.connect(self._refresh)
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignores the wheel, so that scrolling which strays from the text changes no voice."""
        event.ignore()

    def _on_chosen(self, index: int) -> None:
        self._choose(self._listed[index])

    def _refresh(self) -> None:
        voices, current = self._read()
        if (voices := in_order(voices)) != self._listed:
            self._listed = voices
            self.clear()
            for index, voice in enumerate(voices):
                self.addItem(voice.title)
                self.setItemData(index, voice, VOICE)
                self.setItemData(index, voice_summary(voice), SUMMARY)
        ids = [voice.id for voice in voices]
        self.setCurrentIndex(ids.index(current.id) if current and current.id in ids else -1)
        if current:
            self.setItemIcon(self.currentIndex(), avatar_icon(current, _AVATAR_SIZE.width()))


def in_order(voices: Iterable[Voice]) -> list[Voice]:
    """Puts the user's own voices first, and then the built-in ones in the language of the interface."""
    return sorted(voices, key=lambda voice: voice.kind == "builtin" and 1 + (voice.language != current_language()))
