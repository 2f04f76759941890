"""Light, dark and high-contrast colours, the style sheet and the icons."""

import functools
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QFontMetrics, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from hwamei.system.paths import RESOURCES

ICONS = RESOURCES / "icons"
_ICON_PIXELS = (18, 36, 54, 72)


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    hover: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    accent_soft: str
    on_accent: str
    spoken: str
    danger: str
    danger_soft: str


LIGHT = Colours(
    window="#f5f3ef",
    surface="#ffffff",
    hover="#eae7e1",
    border="#d9d4cb",
    text="#24221f",
    muted="#655f57",
    disabled="#aaa49a",
    accent="#17705f",
    accent_soft="#dcede8",
    on_accent="#ffffff",
    spoken="#fbe8b5",
    danger="#b3352a",
    danger_soft="#fbe6e2",
)
DARK = Colours(
    window="#1c1e1f",
    surface="#26292b",
    hover="#33373a",
    border="#3f4447",
    text="#eceae6",
    muted="#a9aeb0",
    disabled="#686e71",
    accent="#5cc7b0",
    accent_soft="#21403a",
    on_accent="#0d2420",
    spoken="#574716",
    danger="#f59287",
    danger_soft="#472724",
)
CONTRAST = Colours(
    window="#000000",
    surface="#000000",
    hover="#303030",
    border="#ffffff",
    text="#ffffff",
    muted="#ffffff",
    disabled="#9a9a9a",
    accent="#ffe600",
    accent_soft="#00307a",
    on_accent="#000000",
    spoken="#00307a",
    danger="#ffb0a6",
    danger_soft="#5c0000",
)


def colours() -> Colours:
    window = QGuiApplication.palette().window().color()
    return next((each for each in (DARK, CONTRAST) if window == QColor(each.window)), LIGHT)


def set_theme(choice: str) -> None:
    """Applies a theme. Anything but "light", "dark" or "contrast" follows the system."""
    hints = QGuiApplication.styleHints()
    # This also turns the title bar and the system's own dialogs, where the platform can.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark, "contrast": Qt.ColorScheme.Dark}
    hints.setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    chosen = DARK if schemes.get(choice, hints.colorScheme()) == Qt.ColorScheme.Dark else LIGHT
    chosen = CONTRAST if choice == "contrast" else chosen
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    template = Template((ICONS / "style.qss").read_text(encoding="utf-8"))
    style_sheet = template.substitute(
        asdict(chosen), icons=ICONS.as_posix(), shade="light" if chosen is LIGHT else "dark"
    )
    if not application.styleSheet():
        application.setStyle("Fusion")
    if style_sheet != application.styleSheet():
        application.setPalette(_palette(chosen))
        application.setStyleSheet(style_sheet)


def ensure_chinese_font() -> bool:
    """Returns whether Chinese can be shown. The single file for Linux carries a font for machines that have none."""
    if QFontMetrics(QGuiApplication.font()).inFontUcs4(ord("你")):
        return True
    return any(QFontDatabase.addApplicationFont(str(font)) >= 0 for font in (RESOURCES / "fonts").glob("*"))


def icon(name: str, colour: str = "") -> QIcon:
    """Returns a line drawing from the resources, in the colour of text unless another is given."""
    return QIcon(_inked(name, colour or colours().text, colours().disabled))


@functools.cache
def _inked(name: str, colour: str, disabled_colour: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_bytes()
    result = QIcon()
    for mode, ink in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour)):
        renderer = QSvgRenderer(drawing.replace(b"currentColor", ink.encode()))
        for pixels in _ICON_PIXELS:
            result.addPixmap(_rendered(renderer, pixels), mode)
    return result


def application_icon() -> QIcon:
    renderer = QSvgRenderer(str(ICONS / "hwamei.svg"))
    result = QIcon()
    for pixels in (32, 64, 256):
        result.addPixmap(_rendered(renderer, pixels))
    return result


def _rendered(renderer: QSvgRenderer, pixels: int) -> QPixmap:
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        renderer.render(painter)
    return pixmap


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        ((role.Base, role.ToolTipBase), chosen.surface),
        ((role.AlternateBase,), chosen.window),
        (inks, chosen.text),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent, role.Link), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.disabled))
    return palette
