"""Lists Talk's output devices, opens them, and sets up the way into a call."""

from PySide6.QtCore import Signal

from hwamei.audio.devices import routing
from hwamei.audio.devices.player import MonitoredPlayer, Player
from hwamei.audio.devices.pulse_stream import PULSE_PREFIX
from hwamei.audio.devices.routing import Output
from hwamei.errors import DeviceError, Message
from hwamei.settings import Settings
from hwamei.ui.core.notices import Notice
from hwamei.ui.core.services import Controller, Services


class Outputs(Controller):
    listed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.all: list[Output] | None = None
        self._last_used: dict[str, Output] = {}
        """By the name in the settings, which is empty for the system's default."""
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
        self.services.tasks.start(lambda _: routing.outputs(), self._on_listed)

    def lead_into_call(self) -> None:
        self._has_asked_for_call = True
        self.services.tasks.start(lambda _: routing.call_output(), self._on_call_output)

    def accept_changes(self) -> None:
        """Lets the next line go to wherever the outputs lead now."""
        self._last_used.clear()

    def player(self, rate_hz: int, settings: Settings) -> Player:
        """Returns a player for the output and the monitor. It runs on a worker thread."""
        name = self._resolve(settings.talk_output or settings.speaker)
        if settings.talk_monitor and settings.talk_monitor != name:
            player = MonitoredPlayer(rate_hz, name, self._resolve(settings.talk_monitor))
            player.volume = settings.talk_volume
            return player
        return Player(rate_hz, name, volume=settings.talk_volume)

    def close(self) -> None:
        if self._has_asked_for_call:
            routing.remove_microphone()

    def _resolve(self, name: str) -> str:
        """Returns the device to open. Raises DeviceError if what the last line was heard on has been unplugged.

        The system would otherwise send a private line to the loudspeaker.
        """
        if name == routing.MICROPHONE:
            return name
        present = routing.sinks() or routing.speakers()
        last = self._last_used.get(name)
        if last and not any(item.name == last.name and last.port not in item.unplugged_ports for item in present):
            raise DeviceError("The speaker was lost. Reconnect it or choose another, then play again.")
        if output := next((item for item in present if (item.name == name if name else item.is_default)), None):
            self._last_used[name] = output
        return output.name if output else name

    def _on_listed(self, found: list[Output]) -> None:
        self.all = found
        is_there = any(output.name == routing.MICROPHONE for output in found)
        if self.services.preferences.values.talk_output == routing.MICROPHONE and not is_there:
            self.services.notices.post(self._microphone_offer)
        else:
            self.services.notices.dismiss(self._microphone_offer)
        self.listed.emit()

    def _on_call_output(self, output: Output) -> None:
        self.services.preferences.change(talk_output=output.name)
        if routing.has_own_microphone():
            self.services.notices.warn(
                Message("In your meeting program, choose the microphone “{name}”.", name=output.title)
            )
        else:
            self.services.notices.warn(
                Message("In your meeting program, choose the other end of “{name}” as microphone.", name=output.title)
            )
        self.look()
