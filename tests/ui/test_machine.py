import pytest

from hwamei.ui.core.machine import Event, Machine, State

REST = "rest"
AUDIBLE = {Event.SPEAK: State.SYNTHESIZING, Event.REPLAY: State.SYNTHESIZING, Event.FINISH: REST}
RESTING = {Event.RECORD: State.RECORDING, Event.EXTRACT: State.EXTRACTING, Event.REPLAY: State.SYNTHESIZING}
TRANSITIONS = {
    State.IDLE: RESTING,
    State.READY: RESTING | {Event.SPEAK: State.SYNTHESIZING},
    State.RECORDING: {Event.FINISH: REST},
    State.EXTRACTING: {Event.FINISH: REST},
    State.SYNTHESIZING: AUDIBLE | {Event.SOUND: State.PLAYING},
    State.PLAYING: AUDIBLE | {Event.PAUSE: State.PAUSED},
    State.PAUSED: AUDIBLE | {Event.RESUME: State.PLAYING},
}
ROUTES = {
    State.RECORDING: [Event.RECORD],
    State.EXTRACTING: [Event.EXTRACT],
    State.SYNTHESIZING: [Event.SPEAK],
    State.PLAYING: [Event.SPEAK, Event.SOUND],
    State.PAUSED: [Event.SPEAK, Event.SOUND, Event.PAUSE],
}


def machine_in(state):
    machine = Machine()
    machine.set_voice_ready(state is not State.IDLE)
    for event in ROUTES.get(state, []):
        machine.send(event)
    assert machine.state is state
    return machine


@pytest.mark.parametrize("state", State)
def test_every_state_against_every_event(qapp, state):
    for event in Event:
        machine, changes = machine_in(state), []
        machine.changed.connect(lambda machine=machine, changes=changes: changes.append(machine.state))
        target = TRANSITIONS[state].get(event)
        target = State.READY if target == REST else target
        assert machine.allows(event) == machine.send(event) == (target is not None), event
        assert machine.state is (target or state), event
        assert changes == ([target] if target else []), event


@pytest.mark.parametrize("state", State)
def test_talk_never_shares_the_speaker_or_sounds_into_a_recording(qapp, state):
    silent_states = (State.IDLE, State.READY, State.EXTRACTING)
    for event in Event:
        machine = machine_in(state)
        assert machine.set_talking(True) == (state in silent_states)
        machine.send(event)
        assert machine.talking == (state in silent_states and machine.state in silent_states), event


@pytest.mark.parametrize("ready", [True, False])
@pytest.mark.parametrize("state", State)
def test_the_voice_decides_where_to_rest_and_interrupts_nothing(qapp, state, ready):
    machine = machine_in(state)
    machine.set_voice_ready(ready)
    if state in ROUTES:
        assert machine.state is state
        machine.send(Event.FINISH)
    assert machine.state is (State.READY if ready else State.IDLE)
