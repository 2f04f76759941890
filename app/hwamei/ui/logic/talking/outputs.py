"""Where Talk is heard."""

from PySide6.QtCore import QObject, Signal

from hwamei.audio import routing
from hwamei.audio.player import MonitoredPlayer, Player
from hwamei.audio.pulse_stream import PULSE_PREFIX
from hwamei.audio.routing import Output
from hwamei.errors import DeviceError, Message
from hwamei.settings import Settings
from hwamei.ui.logic.notices import Notice, Notices
from hwamei.ui.logic.preferences import Preferences
from hwamei.ui.logic.tasks import Tasks


class Outputs(QObject):
    listed = Signal()

    def __init__(self, tasks: Tasks, preferences: Preferences, notices: Notices) -> None:
        super().__init__(tasks)
        self.all: list[Output] | None = None
        self._tasks = tasks
        self._preferences = preferences
        self._notices = notices
        self._last_default = ""
        self._has_asked_for_call = False
        self._microphone_offer = Notice(
            Message("Talk is set to the Hwamei microphone, which is not there now."),
            offer=Message("Make it"),
            accept=self.lead_into_call,
        )

    def title_of(self, name: str) -> str:
        known = {routing.MICROPHONE: routing.MICROPHONE_TITLE} | {item.name: item.title for item in self.all or ()}
        return known.get(name, name.removeprefix(PULSE_PREFIX))

    def look(self) -> None:
        self._tasks.start(lambda _: routing.outputs(), self._on_listed)

    def lead_into_call(self) -> None:
        self._has_asked_for_call = True
        self._tasks.start(lambda _: routing.call_output(), self._on_call_output)

    def accept_new_default(self) -> None:
        self._last_default = ""

    def player(self, rate_hz: int, settings: Settings) -> Player:
        """Runs on a worker thread."""
        name = settings.talk_output or settings.speaker or self._default()
        if settings.talk_monitor and settings.talk_monitor != name:
            return MonitoredPlayer(rate_hz, name, settings.talk_monitor)
        return Player(rate_hz, name)

    def close(self) -> None:
        if self._has_asked_for_call:
            routing.remove_microphone()

    def _default(self) -> str:
        """It follows the system's choice, but not when that came about because the last one was unplugged."""
        sinks = routing.sinks()
        if self._last_default and all(sink.name != self._last_default for sink in sinks):
            raise DeviceError("The speaker was lost. Reconnect it or choose another, then play again.")
        self._last_default = next((sink.name for sink in sinks if sink.is_default), "")
        return self._last_default

    def _on_listed(self, found: list[Output]) -> None:
        self.all = found
        is_there = any(output.name == routing.MICROPHONE for output in found)
        if self._preferences.values.talk_output == routing.MICROPHONE and not is_there:
            self._notices.post(self._microphone_offer)
        else:
            self._notices.dismiss(self._microphone_offer)
        self.listed.emit()

    def _on_call_output(self, output: Output) -> None:
        self._preferences.change(talk_output=output.name)
        if routing.has_own_microphone():
            self._notices.tell(Message("In your meeting program, choose the microphone “{name}”.", name=output.title))
        else:
            self._notices.tell(
                Message("In your meeting program, choose the other end of “{name}” as microphone.", name=output.title)
            )
        self.look()
