"""Runs graphs that hand their state from one call to the next, as bundle.json describes it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwamei.models.runtime import Session, Tensor, check_signature

State = Mapping[str, NDArray[Any]]

_FILLS = {"nan": np.nan, "zeros": 0, "ones": 1, "empty": 0}
_ONNX_TYPES = {"float32": "float", "float64": "double"}


class StatefulGraph:
    """Runs a graph on a state that the caller holds, so several sentences can be under way at once."""

    def __init__(
        self,
        session: Session,
        title: str,
        manifest: Sequence[Mapping[str, Any]],
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor],
    ) -> None:
        state_inputs = [
            Tensor(entry["input_name"], _ONNX_TYPES.get(entry["dtype"], entry["dtype"]), tuple(entry["shape"]))
            for entry in manifest
        ]
        check_signature(session, title, [*inputs, *state_inputs], outputs)
        self._session = session
        self._manifest = manifest
        self._result_count = len(outputs)
        self._output_names = [*(tensor.name for tensor in outputs), *(entry["output_name"] for entry in manifest)]

    def fresh_state(self) -> State:
        return {
            entry["input_name"]: np.full(entry["shape"], _FILLS[entry["fill"]], entry["dtype"])
            for entry in self._manifest
        }

    def run(self, feeds: State, state: State) -> tuple[list[NDArray[Any]], State]:
        outputs = self._session.run(self._output_names, {**feeds, **state})
        names = (entry["input_name"] for entry in self._manifest)
        return outputs[: self._result_count], dict(zip(names, outputs[self._result_count :], strict=True))

    def restored(self, stored: State) -> State:
        """Rebuilds a full state from a `cropped` one."""
        state = dict(self.fresh_state())
        for name, fresh in state.items():
            if _is_sparse(fresh):
                fresh[tuple(map(slice, stored[name].shape))] = stored[name]
            else:
                state[name] = stored[name]
        return state


def cropped(state: State) -> State:
    """Leaves out the caches' unused positions, which are NaN and most of their 49 MB."""
    return {name: _used_part(array) if _is_sparse(array) else array for name, array in state.items()}


def _is_sparse(array: NDArray[Any]) -> bool:
    return bool(array.size) and bool(np.isnan(array.flat[-1]))


def _used_part(array: NDArray[Any]) -> NDArray[Any]:
    used = np.nonzero(~np.isnan(array))
    return array[tuple(slice(places.max(initial=-1) + 1) for places in used)].copy()
