"""The interface language. `tools/translate.py` collects the literals given to `tr`, `Message` and the errors."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from hwamei.errors import HwameiError, Message
from hwamei.system.paths import RESOURCES

CONTEXT = "hwamei"
LANGUAGES = {"en": "English", "zh": "简体中文"}
"""Each language under its own name, so that it can be found from any other."""

_installed: list[QTranslator] = []


def tr(template: str, /, **values: object) -> str:
    """Translates a template, then fills it in. Of the values, only messages are translated."""
    shown = {name: _shown(value) for name, value in values.items()}
    return QCoreApplication.translate(CONTEXT, template).format(**shown)


def translated(message: Message) -> str:
    return tr(message.template, **message.values)


def from_catalogue(text: str) -> Message:
    """Makes a message of a model's licence, which is collected for translation from the catalogue."""
    return Message(text.replace("{", "{{").replace("}", "}}"))


def set_language(choice: str) -> None:
    """Sets the interface's language. Anything but a key of `LANGUAGES` follows the system."""
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    if (choice if choice in LANGUAGES else _system_language()) != "zh":
        return
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in (("qtbase_zh_CN", qt_folder), ("zh_CN", str(RESOURCES / "translations"))):
        translator = QTranslator()
        if translator.load(name, folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)


def current_language() -> str:
    return "zh" if _installed else "en"


def _system_language() -> str:
    preferred = (tag.partition("-")[0] for tag in QLocale.system().uiLanguages())
    return next((language for language in preferred if language in LANGUAGES), "en")


def _shown(value: object) -> object:
    if isinstance(value, HwameiError):
        return translated(value.message)
    return translated(value) if isinstance(value, Message) else value
