"""The export dialog's fields for subtitles: their format, their length and their punctuation."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from hwamei.documents.entry import ExportChoices
from hwamei.export import CAPTION_COLUMN_LIMITS, CAPTION_PRESETS, DEFAULT_CAPTION_COLUMNS
from hwamei.export.captions import columns_per_character
from hwamei.ui.translation import tr
from hwamei.ui.widgets.controls import choice
from hwamei.ui.widgets.layouts import row


class CaptionFields:
    """Shows a caption's length in the characters of `text`: Chinese ones, or else letters."""

    def __init__(self, choices: ExportChoices, text: str) -> None:
        self._columns_each = columns_per_character(text)
        self.format = choice(tr("Subtitles"), [("", tr("None")), ("srt", "SRT"), ("vtt", "WebVTT")], choices.subtitles)
        names = {"standard": tr("Standard"), "line": tr("One short line"), "vertical": tr("Vertical video")}
        presets = [(columns, names[name]) for name, columns in CAPTION_PRESETS.items()]
        self.preset = choice(tr("Length of a subtitle"), [*presets, (0, tr("Another length"))])
        before, _, after = tr("Up to {count} characters", count="|").partition("|")
        self.characters = QSpinBox(prefix=before, suffix=after)
        self.characters.setAccessibleName(tr("Characters in a subtitle"))
        self.characters.setRange(*(limit // self._columns_each for limit in CAPTION_COLUMN_LIMITS))
        self.drops_punctuation = QCheckBox(tr("No comma or full stop at the end of a subtitle"))
        self.drops_punctuation.setChecked(choices.drops_punctuation)
        self.row = row(self.format, self.preset, self.characters, grow=self.format)
        self.format.setMinimumContentsLength(5)
        self.characters.valueChanged.connect(self._show_preset)
        self.preset.activated.connect(self._take_preset)
        self.characters.setValue((choices.caption_columns or DEFAULT_CAPTION_COLUMNS) // self._columns_each)
        self._show_preset()

    @property
    def columns(self) -> int:
        return self.characters.value() * self._columns_each

    def show_what_applies(self) -> None:
        for widget in (self.preset, self.characters, self.drops_punctuation):
            widget.setVisible(bool(self.format.currentData()))

    def _show_preset(self) -> None:
        self.preset.setCurrentIndex(
            self.preset.findData(self.columns if self.columns in CAPTION_PRESETS.values() else 0)
        )

    def _take_preset(self) -> None:
        if columns := self.preset.currentData():
            self.characters.setValue(columns // self._columns_each)
