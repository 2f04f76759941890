"""Names files, accepts dropped ones, and chooses files and folders without blocking the window."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QMimeData, QStandardPaths, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from hwamei.audio.files.formats import RECORDING_SUFFIXES, VIDEO_SUFFIXES
from hwamei.ui import theme
from hwamei.ui.translation import tr

OnChosen = Callable[[Path], object]

_FORBIDDEN_IN_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]+')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_STEM = 50


def documents_folder() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_absolute() and folder.is_dir() else Path.home()


def typed_path(text: str) -> Path:
    """Reads a typed path, without the quotation marks that Windows puts around a copied one."""
    return Path(os.path.expanduser(text.strip().strip('"')))  # noqa: PTH111 (Path.expanduser can raise)


def video_beside(text_file: Path) -> Path | None:
    """Finds the film.mp4 that goes with film.srt or film.zh.srt."""
    stems = (text_file.stem, Path(text_file.stem).stem)
    paths = (text_file.parent / (stem + suffix) for stem in stems for suffix in VIDEO_SUFFIXES)
    return next(filter(os.path.isfile, paths), None)


def safe_stem(text: str) -> str:
    """Makes a file name that is legal on every system."""
    stem = _FORBIDDEN_IN_NAMES.sub(" ", text)[:_LONGEST_STEM].strip(". ")
    return f"_{stem}" if not stem or _WINDOWS_DEVICE.fullmatch(stem) else stem


def is_legal_stem(stem: str) -> bool:
    return bool(stem.strip(". ")) and not (_FORBIDDEN_IN_NAMES.search(stem) or _WINDOWS_DEVICE.fullmatch(stem))


def name_filter(name: str, suffixes: Iterable[str]) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def choose_to_open(parent: QWidget, title: str, kinds: str, on_chosen: OnChosen) -> None:
    dialog = _dialog(parent, title, on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([kinds, name_filter(tr("All files"), [""])])
    dialog.open()


def choose_recording(parent: QWidget, on_chosen: OnChosen) -> None:
    choose_to_open(parent, tr("Choose a recording"), name_filter(tr("Sound and video"), RECORDING_SUFFIXES), on_chosen)


def choose_video(parent: QWidget, on_chosen: OnChosen) -> None:
    choose_to_open(parent, tr("Choose a video"), name_filter(tr("Video"), VIDEO_SUFFIXES), on_chosen)


def choose_to_save(parent: QWidget, title: str, kinds: str, name: str, on_chosen: OnChosen) -> None:
    """Asks where to save a file, and suggests that name in the documents folder."""
    dialog = _dialog(parent, title, on_chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(kinds)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.setDirectory(str(documents_folder()))
    dialog.selectFile(name)
    dialog.open()


def choose_folder(parent: QWidget, title: str, on_chosen: OnChosen) -> None:
    dialog = _dialog(parent, title, on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def accept_file(event: QDropEvent) -> Path | None:
    """Accepts a dragged file as a copy: a file manager deletes a file that it is told was moved."""
    if path := dropped_file(event.mimeData()):
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
    return path


def _dialog(parent: QWidget, title: str, on_chosen: OnChosen) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _finish_fallback(dialog)
    dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
    return dialog


def _finish_fallback(dialog: QFileDialog) -> None:
    """Gives Qt's own dialog, used where the desktop has none, two Chinese labels and arrows that suit the theme."""
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Format"))
    for name, icon in (("backButton", "previous"), ("forwardButton", "next"), ("toParentButton", "up")):
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(theme.icon(icon))
