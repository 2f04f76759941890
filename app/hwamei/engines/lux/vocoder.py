"""Turns log-mel frames into sound, by Vocos at 24 or 48 kHz, or by Griffin-Lim when that fails."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwamei.audio.clip import Clip, Samples
from hwamei.audio.spectrum import inverse_stft
from hwamei.engines.lux import VOCODER
from hwamei.engines.lux.features import BANDS, FFT_SIZE, HOP, RATE_HZ, Mel, griffin_lim
from hwamei.errors import EngineError, Message, ModelError
from hwamei.job import Job
from hwamei.models.runtime import Session, Tensor, check_signature, open_graph, run_graph
from hwamei.models.store import ModelStore

_Outputs = dict[str, NDArray[np.float32]]

_CROSSOVER_BINS = 8
_EXPORT_DELAY = 128
_LARGEST_SAMPLE = 4.0


def _from_spectrum(outputs: _Outputs, frames: int) -> Samples:
    magnitude, cosine, sine = (output[0].T for output in list(outputs.values())[:3])
    return inverse_stft(magnitude * (cosine + 1j * sine), FFT_SIZE, HOP)


def _from_two_bands(outputs: _Outputs, frames: int) -> Samples:
    low, high = outputs["audio_24k"][0], outputs["audio_48k"][0]
    length = HOP * (frames - 1)
    # The export trims 384 samples from each end where the makers trim 512, which would set the bands 2.7 ms apart.
    if len(low) == length + 2 * _EXPORT_DELAY:
        low, high = low[_EXPORT_DELAY:], high[_EXPORT_DELAY:]
    return _crossover(Clip(low[:length], RATE_HZ).resampled(2 * RATE_HZ).samples, high[: 2 * length])


def _crossover(low: Samples, high: Samples) -> Samples:
    """As the makers merge them: `high` gives only what lies above 12 kHz."""
    low_spectrum, high_spectrum = np.fft.rfft(low), np.fft.rfft(high)
    first_bin = len(low_spectrum) // 2 - _CROSSOVER_BINS // 2
    rise = np.clip((np.arange(len(low_spectrum)) - first_bin) / (_CROSSOVER_BINS - 1), 0, 1)
    weight = 3 * rise**2 - 2 * rise**3
    return np.fft.irfft(low_spectrum * (1 - weight) + high_spectrum * weight, len(low)).astype(np.float32)


@dataclass(frozen=True)
class _Kind:
    rate_hz: int
    outputs: Sequence[Tensor]
    finish: Callable[[_Outputs, int], Samples]


_KINDS = {
    "24khz": _Kind(RATE_HZ, [Tensor(None, "float", (1, FFT_SIZE // 2 + 1, None))] * 3, _from_spectrum),
    "48khz": _Kind(2 * RATE_HZ, [Tensor(f"audio_{khz}k", "float", (1, None)) for khz in (48, 24)], _from_two_bands),
}


class LuxVocoder:
    def __init__(self, store: ModelStore, choice: str, threads: int) -> None:
        self._kind = _KINDS.get(choice)
        self.rate_hz = self._kind.rate_hz if self._kind else RATE_HZ
        self._session: Session | None = None
        self._fault: Message | None = None
        self._warned: weakref.WeakSet[Job] = weakref.WeakSet()
        if self._kind:
            model = store.model(VOCODER.models[choice])
            try:
                session = open_graph(store.path(model.id, model.files[0].path), threads, arena=False)
                check_signature(session, model.title, [Tensor(None, "float", (1, BANDS, None))], self._kind.outputs)
                self._session = session
            except ModelError as error:
                self._fault = error.message

    def vocode(self, mel: Mel, job: Job) -> Samples:
        """Returns the frames' sound: one hop for every frame but one."""
        fault = self._fault
        if self._session and self._kind:
            try:
                return _run(self._session, self._kind, mel, job)
            except EngineError as error:
                fault = error.message
        if fault and job not in self._warned:
            self._warned.add(job)
            job.notify(Message("The vocoder failed, so the rougher Griffin-Lim is used. {reason}", reason=fault))
        return Clip(griffin_lim(mel, job), RATE_HZ).resampled(self.rate_hz).samples


def _run(session: Session, kind: _Kind, mel: Mel, job: Job) -> Samples:
    results = run_graph(session, {session.get_inputs()[0].name: np.ascontiguousarray(mel.T[np.newaxis])}, job)
    outputs = {node.name: result for node, result in zip(session.get_outputs(), results, strict=True)}
    try:
        with np.errstate(all="ignore"):
            samples = kind.finish(outputs, len(mel))
    except (ValueError, IndexError):
        samples = np.zeros(0, np.float32)
    has_length = len(samples) == (len(mel) - 1) * HOP * kind.rate_hz // RATE_HZ
    # NaN fails the comparison too.
    if not (has_length and 0 < np.abs(samples).max() <= _LARGEST_SAMPLE):
        raise EngineError("What it made is not sound. Verify the model (hwamei models verify).")
    return samples
