"""Outputs by their real names, and the way into a call: a microphone of our own on Linux, a virtual cable elsewhere."""

import contextlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import psutil

from hwamei.audio.devices import streams
from hwamei.audio.devices.pulse_stream import PULSE_PREFIX
from hwamei.errors import DeviceError

MICROPHONE_TITLE = "Hwamei microphone"
_FEED, _SOURCE = "hwamei_microphone_feed", "hwamei_microphone"
MICROPHONE = PULSE_PREFIX + _FEED
"""The output whose sound other programs get from the Hwamei microphone."""

_OWNER = re.compile(r"hwamei\.owner=(\d+)\b")
# VB-CABLE may be called Speakers, in the system's language, and Windows cuts a name at 31 characters.
_CABLE = re.compile(
    r"CABLE(-[A-D])? In|VB-Audio Virt|VB-Cable|Voicemeeter Input|Virtual Audio Cable|BlackHole|Loopback Audio", re.I
)
_MANY_CHANNELS = re.compile(r"\d\d ?ch\b", re.I)


@dataclass(frozen=True)
class Output:
    name: str
    """What a Player takes, and the settings keep."""
    title: str
    is_default: bool = False
    port: str = ""
    """The socket in use, on a device that has several, such as a laptop's headphones and loudspeaker."""
    unplugged_ports: frozenset[str] = frozenset()


def outputs() -> list[Output]:
    """The sound server's sinks if there is one, and otherwise PortAudio's speakers."""
    if found := sinks():
        return found
    streams.refresh()
    return speakers()


def speakers() -> list[Output]:
    """Lists PortAudio's speakers."""
    default = streams.default_speaker()
    return [Output(name, name, name == default) for name in streams.speakers()]


def sinks() -> list[Output]:
    """Lists the outputs of PulseAudio or PipeWire, and none if neither runs."""
    with contextlib.suppress(DeviceError), _server() as server:
        default = os.environ.get("PULSE_SINK") or server.server_info().default_sink_name
        titled = [(sink, MICROPHONE_TITLE if sink.name == _FEED else sink.description) for sink in server.sink_list()]
        twins = Counter(title for _, title in titled)
        return [
            Output(
                PULSE_PREFIX + sink.name,
                title if twins[title] == 1 else f"{title} ({sink.name})",
                sink.name == default,
                sink.port_active.name if sink.port_active and sink.port_active.available != "no" else "",
                frozenset(port.name for port in sink.port_list if port.available == "no"),
            )
            for sink, title in titled
        ]
    return []


def has_own_microphone() -> bool:
    """Whether this system can be given one. The others need a virtual cable."""
    return sys.platform == "linux"


def call_output() -> Output:
    """An output that a meeting program can use as its microphone. Raises DeviceError with what to install."""
    if has_own_microphone():
        _make_microphone()
        return Output(MICROPHONE, MICROPHONE_TITLE)
    if cables := [output for output in outputs() if _CABLE.search(output.title)]:
        return min(cables, key=lambda cable: bool(_MANY_CHANNELS.search(cable.title)))
    name, address = ("BlackHole", "existential.audio") if sys.platform == "darwin" else ("VB-CABLE", "vb-audio.com")
    raise DeviceError(
        "No virtual cable was found. Install {name} from {address}, then try again.", name=name, address=address
    )


def remove_microphone() -> None:
    """Removes the Hwamei microphone, unless another running window made it or a program is listening to it."""
    with contextlib.suppress(DeviceError), _server() as server:
        # A call that lost it would be moved to the real microphone, and hear the room.
        listened_to = {listener.source for listener in server.source_output_list()}
        if any(source.name == _SOURCE and source.index in listened_to for source in server.source_list()):
            return
        # The source goes first, or the server would attach it to a real microphone for a moment.
        for module in sorted(server.module_list(), key=lambda module: module.name != "module-remap-source"):
            owner = _OWNER.search(module.argument or "")
            if owner and (int(owner[1]) == os.getpid() or not psutil.pid_exists(int(owner[1]))):
                server.module_unload(module.index)


def _make_microphone() -> None:
    """A sink, and a source that repeats it: meeting programs hide a sink's own monitor."""
    with _server() as server:
        default = server.server_info().default_sink_name
        owner = f"hwamei.owner={os.getpid()}"
        if all(sink.name != _FEED for sink in server.sink_list()):
            properties = f"device.description='Hwamei (into the microphone)' {owner}"
            # Without norewinds, an idle sink works two seconds ahead, and a call gets the first line that late.
            arguments = f'sink_name={_FEED} rate=48000 norewinds=1 sink_properties="{properties}"'
            server.module_load("module-null-sink", arguments)
        if all(source.name != _SOURCE for source in server.source_list()):
            properties = f"device.description='{MICROPHONE_TITLE}' {owner}"
            arguments = f'master={_FEED}.monitor source_name={_SOURCE} source_properties="{properties}"'
            server.module_load("module-remap-source", arguments)
        # Some desktops switch to every new sink, which would send all the computer's sound into the call.
        if server.server_info().default_sink_name != default and any(s.name == default for s in server.sink_list()):
            server.sink_default_set(default)


@contextlib.contextmanager
def _server() -> Iterator[Any]:
    missing = DeviceError("The Hwamei microphone needs PulseAudio, or PipeWire with pipewire-pulse. Start one of them.")
    try:
        import pulsectl
    except (ImportError, OSError) as error:
        raise missing from error
    with contextlib.closing(pulsectl.Pulse("Hwamei", connect=False)) as server:
        try:
            server.connect(autospawn=False)
        except pulsectl.PulseError as error:
            raise missing from error
        try:
            yield server
        except (pulsectl.PulseError, pulsectl.PulseDisconnected) as error:
            raise DeviceError("The sound server refused the change. Restart it and try again.") from error
