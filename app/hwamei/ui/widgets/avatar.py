"""Draws the colour and the badge by which a voice is told from the others."""

import functools
import unicodedata

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap

from hwamei.engines import registry
from hwamei.ui import theme
from hwamei.voices.voice import Voice, hue_of

_GOLDEN_TURN = 0.381966
_FIRST_HUE = 0.88
"""The default voice's lines must not have the red of a fault."""
_LEAST_CONTRAST = 4.5
"""What WCAG asks of text."""
_SATURATION = 0.68
_LIGHTNESS_STEPS = 50
_TINT_SHARE = 0.16
_ICON_SCALE = 3


def voice_colour(voice_id: str) -> QColor:
    """Returns the voice's colour, legible in this theme in the editor, on the spoken sentence and on its badge."""
    return QColor(_ink(_hue(voice_id), theme.colours()))


def paint_avatar(painter: QPainter, box: QRect, voice: Voice) -> None:
    """Draws a voice's badge: solid for the user's own voices, and tinted for the others."""
    ink, paper, is_own = voice_colour(voice.id), QColor(theme.colours().surface), voice.kind != "builtin"
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(ink)
    painter.setBrush(ink if is_own else _tint(ink, paper))
    painter.drawEllipse(box)
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold)
    painter.setFont(font)
    painter.setPen(paper if is_own else ink)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, initials(voice.title))
    painter.restore()


def avatar_icon(voice: Voice, side: int = 24) -> QIcon:
    picture = QPixmap(_ICON_SCALE * side, _ICON_SCALE * side)
    picture.setDevicePixelRatio(_ICON_SCALE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        font = painter.font()
        font.setPixelSize(round(0.44 * side))
        painter.setFont(font)
        paint_avatar(painter, QRect(1, 1, side - 2, side - 2), voice)
    return QIcon(picture)


def initials(name: str) -> str:
    """Returns a badge's letters: two for Alice and Adam, and the last character for 云希 and 云健."""
    words = ["".join(filter(str.isalnum, word)) for word in name.split()]
    if not (words := [word for word in words if word]):
        return name[:1]
    if unicodedata.east_asian_width(words[0][0]) == "W":
        return words[0][-1] if len(words[0]) <= 3 else words[0][0]
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else words[0][:2].capitalize()


def contrast(first: QColor, second: QColor) -> float:
    """Returns WCAG's contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@functools.cache
def _hue(voice_id: str) -> float:
    """Returns a hue from 0 to 1. An engine's voices step round the wheel, so that neighbours differ."""
    for info in registry.engine_infos().values():
        for place, preset in enumerate(info.presets):
            if preset.id == voice_id:
                return (_FIRST_HUE + place * _GOLDEN_TURN) % 1
    return hue_of(voice_id)


@functools.cache
def _ink(hue: float, colours: theme.Colours) -> QColor:
    """Returns the most vivid shade that stands out from all that it is drawn on."""
    paper = QColor(colours.surface)
    grounds = (paper, QColor(colours.window), QColor(colours.spoken))
    extreme = 0 if paper.lightnessF() > 0.5 else 1
    for step in range(_LIGHTNESS_STEPS + 1):
        ink = QColor.fromHslF(hue, _SATURATION, 0.5 + (extreme - 0.5) * step / _LIGHTNESS_STEPS).toRgb()
        if all(contrast(ink, ground) >= _LEAST_CONTRAST for ground in (*grounds, _tint(ink, paper))):
            break
    return ink


def _tint(ink: QColor, paper: QColor) -> QColor:
    pairs = zip(_channels(ink), _channels(paper), strict=True)
    return QColor.fromRgbF(*(ground + _TINT_SHARE * (colour - ground) for colour, ground in pairs))


def _luminance(colour: QColor) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: QColor) -> tuple[float, float, float]:
    return colour.redF(), colour.greenF(), colour.blueF()
