"""The panel that chooses a voice for each speaker of a script, and one for quoted dialogue."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from hwamei.ui.translation import tr
from hwamei.ui.widgets.avatar import avatar_icon
from hwamei.ui.widgets.controls import ShortLabel, button, choice, heading, label, tool_button
from hwamei.ui.widgets.layouts import SPACER, column, row
from hwamei.ui.write.controllers.directing import Directing, Role

_WIDTH_EM = 16


class CastPanel(QFrame):
    def __init__(self, directing: Directing) -> None:
        super().__init__()
        self.choices: dict[str, QComboBox] = {}
        """By the role's name."""
        self._directing = directing
        self._shown: object = None
        self.setProperty("role", "card")
        self.setAccessibleName(tr("Cast"))
        self.setFixedWidth(max(220, _WIDTH_EM * self.fontInfo().pixelSize()))
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.everyone = button(tr("Give everyone a voice"), directing.cast_everyone)
        self.leave = tool_button(tr("Close the cast"), "close", self.hide)
        layout = column(row(heading(tr("Cast"), 1.1), SPACER, self.leave), self._area, self.everyone, grow=self._area)
        layout.setContentsMargins(12, 6, 8, 10)
        self.setLayout(layout)
        directing.roles_changed.connect(self._refresh)
        directing.voices.listed.connect(self._refresh)
        self.hide()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        self._refresh()
        if self.isVisible():
            next(iter(self.choices.values())).setFocus()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        directing = self._directing
        roles = [*directing.speakers, directing.quotes]
        # The box that the user is in must outlive their choice.
        if (
            shown := ([(role.name, role.line_count) for role in directing.speakers], self._directing.voices.all)
        ) != self._shown:
            self._shown = shown
            self._build()
        for role, box in zip(roles, self.choices.values(), strict=True):
            voice = directing.voice_named(role.voice) if role.voice else None
            value = directing.name_of(voice) if voice else role.voice
            if value is not None and box.findData(value) < 0:
                box.addItem(tr("{name} (no such voice)", name=value), value)
            box.setCurrentIndex(0 if value is None else box.findData(value))
        self.everyone.setVisible(bool(directing.speakers))
        self.everyone.setEnabled(any(role.voice is None for role in directing.speakers))

    def _build(self) -> None:
        directing, self.choices = self._directing, {}
        lines = [self._line(role, role.name, tr("Not cast")) for role in directing.speakers]
        quotes = self._line(directing.quotes, tr("Quoted dialogue"), tr("As the rest"))
        hint = tr("A speaker who has a voice is not named aloud.")
        if not lines:
            hint = tr("Begin lines with a name and a colon, as in “ANNA: Hello”, and the speakers appear here.")
        content = QWidget()
        content.setLayout(column(*lines, label(hint, "muted"), quotes, SPACER, spacing=10))
        content.setContentsMargins(0, 0, 4, 0)
        self._area.setWidget(content)
        content.setAutoFillBackground(False)
        self._area.viewport().setAutoFillBackground(False)

    def _line(self, role: Role, title: str, uncast: str) -> QWidget:
        directing, name = self._directing, ShortLabel()
        name.setText(title)
        box = self.choices[role.name] = choice(tr("The voice of {name}", name=title), [(None, uncast)])
        if role is not directing.quotes:
            box.addItem(tr("As the rest"), "")
        for voice in directing.voices.all:
            box.addItem(avatar_icon(voice), voice.title, directing.name_of(voice))
        box.setMaxVisibleItems(14)
        box.activated.connect(lambda: directing.cast(role.name, box.currentData()))
        listen = tool_button(
            tr("Preview the voice"),
            "volume",
            lambda: directing.read_aloud.preview(directing.voice_named(box.currentData() or "")),
        )
        count = label(tr("Lines: {count}", count=role.line_count) if role.line_count else "", "muted", wraps=False)
        line = QWidget()
        line.setLayout(column(row(name, count, grow=name), row(box, listen, spacing=2, grow=box), spacing=3))
        return line
