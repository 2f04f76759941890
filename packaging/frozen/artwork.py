"""The program's icon and splash picture, drawn from the one SVG."""

import os
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from hwamei.system.paths import RESOURCES

_ICON_SIZE = 1024
_SPLASH_SIZE = (420, 260)
_SPLASH_COLOUR = "#17705f"


def draw_icon(path: Path) -> Path:
    """PyInstaller turns it into an .ico or an .icns."""
    image = QImage(_ICON_SIZE, _ICON_SIZE, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        _logo().render(painter)
    image.save(str(path))
    return path


def draw_splash(path: Path) -> Path:
    # Text needs an application, and a build machine may have no display.
    platform = ["-platform", "offscreen"] if os.name == "posix" else []
    _application = QGuiApplication.instance() or QGuiApplication(["artwork", *platform])
    width, height = _SPLASH_SIZE
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(_SPLASH_COLOUR))
    font = QFont()
    font.setPixelSize(28)
    with QPainter(image) as painter:
        _logo().render(painter, QRectF((width - 160) / 2, 24, 160, 160))
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(QRect(0, 184, width, 50), Qt.AlignmentFlag.AlignCenter, "Hwamei 画眉")
    image.save(str(path))
    return path


def _logo() -> QSvgRenderer:
    return QSvgRenderer(str(RESOURCES / "icons" / "hwamei.svg"))
