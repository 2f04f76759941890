"""Edits the blend of built-in voices that a designed voice is mixed from."""

from collections.abc import Mapping

from PySide6.QtWidgets import QComboBox, QWidget

from hwamei.engines.protocol import EngineInfo
from hwamei.ui.core.wording import preset_title
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import choice
from hwamei.ui.widgets.layouts import column, row
from hwamei.ui.widgets.slider import NumberSlider, percent_text

_FEWEST_LINES = 3


class BlendEditor(QWidget):
    def __init__(self, info: EngineInfo, blend: Mapping[str, float]) -> None:
        super().__init__()
        presets = [(preset.id, preset_title(preset)) for preset in info.presets]
        self._languages = {preset.id: preset.language for preset in info.presets}
        self.lines: list[tuple[QComboBox, NumberSlider]] = []
        for number in range(1, max(_FEWEST_LINES, len(blend)) + 1):
            preset = choice(tr("Base voice {number}", number=number), [("", tr("None")), *presets])
            preset.setMinimumContentsLength(21)
            share = NumberSlider(tr("Share of base voice {number}", number=number), (0, 1), 0, percent_text, 100)
            preset.currentIndexChanged.connect(self._enable_shares)
            self.lines.append((preset, share))
        self.setLayout(column(*(row(preset, share, grow=share) for preset, share in self.lines), spacing=6))
        self.set_blend(blend)

    @property
    def blend(self) -> dict[str, float]:
        weights: dict[str, float] = {}
        for preset, share in self.lines:
            if (preset_id := preset.currentData()) and share.value:
                weights[preset_id] = weights.get(preset_id, 0) + share.value
        return weights

    @property
    def language(self) -> str:
        """The language of the base voice with the largest share."""
        blend = self.blend
        return self._languages.get(max(blend, key=blend.__getitem__), "en") if blend else "en"

    def set_blend(self, blend: Mapping[str, float]) -> None:
        entries = [*blend.items(), *[("", 0.3)] * len(self.lines)]
        largest = max(1.0, *blend.values())
        for (preset, share), (preset_id, weight) in zip(self.lines, entries, strict=False):
            preset.setCurrentIndex(max(0, preset.findData(preset_id)))
            share.set_value(weight / largest)
        self._enable_shares()

    def _enable_shares(self) -> None:
        for preset, share in self.lines:
            share.setEnabled(bool(preset.currentData()))
