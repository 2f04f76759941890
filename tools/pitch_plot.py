"""Draws docs/images/melody.png: the pitch that is measured in a few lines of Hwamei's speech.

python tools/pitch_plot.py
"""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPen

from hwamei.engines import kokoro
from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.cloning.match.frames import FRAME_RATE_HZ
from hwamei.engines.kokoro.cloning.match.pitch import track_pitch
from hwamei.engines.protocol import Delivery, Engine, Speaker
from hwamei.job import Job
from hwamei.models.store import ModelStore
from hwamei.system import paths
from hwamei.text.sentences.reader import read_sentences

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "melody.png"
PANELS = (
    ("zm_yunxi", ("妈", "麻", "马", "骂")),
    ("af_heart", ("You are coming.", "You are coming?")),
    ("af_heart", ("We are leaving in May.", "We are *leaving* in May.")),
)
COLOURS = ("#1f6fb2", "#d9541e", "#2a8c4a", "#8a4fb5")
PANEL_WIDTH, HEIGHT, MARGIN, MIDDLE = 380, 330, 44, 170
PIXELS_PER_SEMITONE = 11


def measured_semitones(engine: Engine, voice: str, text: str) -> NDArray[np.float64]:
    """Returns the pitch above the voice's middle, with NaN in unvoiced frames."""
    blocks = engine.speak(next(read_sentences(text)), Speaker(blend={voice: 1}), Delivery(), Job())
    pitch_hz = track_pitch(np.concatenate([block.samples for block in blocks]))
    return 12 * np.log2(np.where(pitch_hz > 0, pitch_hz, np.nan) / base_voices()[voice].pitch_hz)


def draw_panel(painter: QPainter, curves: dict[str, NDArray[np.float64]]) -> None:
    frame_count = max(map(len, curves.values()))
    for semitones in range(-10, 11, 5):
        y = MIDDLE - PIXELS_PER_SEMITONE * semitones
        painter.setPen(QColor("#dddddd"))
        painter.drawLine(MARGIN, y, PANEL_WIDTH - 10, y)
        painter.setPen(QColor("#555555"))
        painter.drawText(QRectF(0, y - 10, MARGIN - 8, 20), Qt.AlignmentFlag.AlignRight, str(semitones))
    painter.drawText(
        MARGIN, HEIGHT - 22, f"Semitones from the voice's middle, over {frame_count / FRAME_RATE_HZ:.1f} s"
    )
    left = MARGIN
    for (text, curve), colour in zip(curves.items(), COLOURS, strict=False):
        painter.setPen(QPen(QColor(colour), 4.5, c=Qt.PenCapStyle.RoundCap))
        painter.drawText(left, 32, text)
        left += painter.fontMetrics().horizontalAdvance(text) + 16
        for frame in np.flatnonzero(np.abs(curve) < 11):
            x = MARGIN + frame / frame_count * (PANEL_WIDTH - 10 - MARGIN)
            painter.drawPoint(QPointF(x, MIDDLE - PIXELS_PER_SEMITONE * curve[frame]))


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application = QGuiApplication([])
    store = ModelStore(paths.models_folder())
    store.install("kokoro", Job())
    engine = kokoro.load(store, 0, {}, Job())
    image = QImage(PANEL_WIDTH * len(PANELS), HEIGHT, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for voice, texts in PANELS:
            draw_panel(painter, {text: measured_semitones(engine, voice, text) for text in texts})
            painter.translate(PANEL_WIDTH, 0)
    image.save(str(PICTURE))


if __name__ == "__main__":
    main()
