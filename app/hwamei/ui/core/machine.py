"""The window's state machine, which decides what can be done and so which controls are enabled."""

from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Signal
from PySide6.QtStateMachine import QState, QStateMachine


class State(Enum):
    IDLE = auto()
    """No voice can speak yet."""
    READY = auto()
    RECORDING = auto()
    EXTRACTING = auto()
    SYNTHESIZING = auto()
    """The wait for first sound. The rest is made while playing."""
    PLAYING = auto()
    PAUSED = auto()


class Event(Enum):
    RECORD = auto()
    EXTRACT = auto()
    SPEAK = auto()
    REPLAY = auto()
    """Play a recording, which needs no model."""
    SOUND = auto()
    PAUSE = auto()
    RESUME = auto()
    FINISH = auto()
    """The work ended, was stopped or failed."""


_SILENCE_TALK = (Event.RECORD, Event.SPEAK, Event.REPLAY)


class _Trigger(QObject):
    fired = Signal()


class Machine(QObject):
    """Holds the state, and whether Talk is sounding, which it may only at rest or while a voice is made."""

    changed = Signal()
    _readiness_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State.IDLE
        self.talking = False
        self._triggers = {event: _Trigger(self) for event in Event}
        self._accepted: list[tuple[QState, Event]] = []
        self._machine = QStateMachine(self)
        self._resting, audible = QState(self._machine), QState(self._machine)
        playing = QState(audible)
        self._states = states = {
            State.IDLE: QState(self._resting),
            State.READY: QState(self._resting),
            State.RECORDING: QState(self._machine),
            State.EXTRACTING: QState(self._machine),
            State.SYNTHESIZING: QState(audible),
            State.PLAYING: QState(playing),
            State.PAUSED: QState(playing),
        }
        for source, event, target in (
            (self._resting, Event.RECORD, states[State.RECORDING]),
            (self._resting, Event.EXTRACT, states[State.EXTRACTING]),
            (self._resting, Event.REPLAY, audible),
            (states[State.READY], Event.SPEAK, audible),
            (audible, Event.SPEAK, audible),
            (audible, Event.REPLAY, audible),
            (states[State.SYNTHESIZING], Event.SOUND, playing),
            (states[State.PLAYING], Event.PAUSE, states[State.PAUSED]),
            (states[State.PAUSED], Event.RESUME, states[State.PLAYING]),
            (audible, Event.FINISH, self._resting),
            (states[State.RECORDING], Event.FINISH, self._resting),
            (states[State.EXTRACTING], Event.FINISH, self._resting),
        ):
            source.addTransition(self._triggers[event].fired, target)
            self._accepted.append((source, event))
        self._resting.addTransition(self._readiness_changed, self._resting)
        for state, node in states.items():
            node.entered.connect(partial(setattr, self, "state", state))
        audible.setInitialState(states[State.SYNTHESIZING])
        playing.setInitialState(states[State.PLAYING])
        self._resting.setInitialState(states[State.IDLE])
        self._machine.setInitialState(self._resting)
        self._machine.start()
        # Starting is queued, and events sent before it would be lost.
        QCoreApplication.sendPostedEvents(self._machine, QEvent.Type.MetaCall)

    @property
    def resting(self) -> bool:
        return self._resting.active()

    @property
    def audible(self) -> bool:
        return self.state in (State.SYNTHESIZING, State.PLAYING, State.PAUSED)

    def allows(self, event: Event) -> bool:
        return any(source.active() for source, accepted in self._accepted if accepted is event)

    def send(self, event: Event) -> bool:
        """Takes the transition at once. Returns False, and does nothing, if this state has none for the event."""
        if not self.allows(event):
            return False
        self._triggers[event].fired.emit()
        self.talking = self.talking and event not in _SILENCE_TALK
        # Emitted outside the transition, so that a listener may send the next event.
        self.changed.emit()
        return True

    def set_talking(self, wanted: bool) -> bool:
        """Gives the speaker to Talk if this state allows, or takes it back. Returns whether Talk has it."""
        self.talking = wanted and (self.resting or self.state is State.EXTRACTING)
        return self.talking

    def set_voice_ready(self, ready: bool) -> None:
        """Chooses between ready and idle: now if resting, and whenever work finishes."""
        before = self.state
        self._resting.setInitialState(self._states[State.READY if ready else State.IDLE])
        self._readiness_changed.emit()
        if self.state is not before:
            self.changed.emit()
