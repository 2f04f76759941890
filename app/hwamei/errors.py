"""Messages for the user, and the exceptions that carry them."""


class Message:
    """One line for the user. The template is a string literal, so that the window can translate it.

    Values stay apart from the template: they may hold the user's text, which must be neither translated nor logged.
    A value may itself be a Message.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Message({self.template!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash(self.template)


def clock_text(time_s: float) -> str:
    """Formats a time for the user, as a player's clock shows it."""
    minutes, seconds = divmod(int(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


class HwameiError(Exception):
    """An expected failure. Its message names the cause and the remedy."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return str(self.message)


class InputError(HwameiError):
    """Text, a recording, a file or an argument cannot be used."""


class UnknownVoiceError(InputError):
    """No voice has that id or name."""


class StorageError(HwameiError):
    """Something could not be written or read back: a full disk, a read-only folder, a damaged file."""


class ModelError(HwameiError):
    """A model is missing, damaged or cannot be downloaded."""


class EngineError(HwameiError):
    """An engine failed while it worked."""


class DeviceError(HwameiError):
    """A microphone or speaker is missing or was lost."""


class Cancelled(Exception):
    """The caller asked for the work to stop. Nothing needs to be shown."""
