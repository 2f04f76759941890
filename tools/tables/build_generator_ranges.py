"""Writes resources/kokoro/generator_ranges.npy: the values that each channel of Kokoro's float generator takes.

Every stock timbre says two sentences, each at a pitch and in a language drawn by lot. It takes a few minutes.

    python tools/tables/build_generator_ranges.py
"""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from float_kokoro import float_synthesizer

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.graphs import cut_graphs
from hwamei.engines.kokoro.graphs.gradient_graphs import RANGES_TABLE
from hwamei.engines.kokoro.graphs.published import PublishedModel
from hwamei.engines.kokoro.layout import GENERATOR, NORM_CHANNELS, NORM_COLUMNS, STAGES, TIMBRE_SIZE, Floats
from hwamei.engines.kokoro.synthesizer import Prosody, Synthesizer
from hwamei.engines.kokoro.vocoders.source import Source
from hwamei.job import Job
from hwamei.models.graph_builder import GraphBuilder
from hwamei.models.runtime import Session, open_graph
from hwamei.models.store import ModelStore
from hwamei.system import paths

SENTENCES = (
    "ʤˈʌst ʧˈuz ə θˈɪk blˈu ʃˈɜɹt, plˈiz!",
    "wˌI dˈɪd jʊɹ fˈɑðəɹ tˈAk ðˌOz kˈiz?",
    "sˈɪks ɡˈʊd bˈYz ɹˈæn dˈWn ðə pˈæθ.",
    "ʨʰi↓ŋ ni↓ ʦai↘ ʂwo→ i↗ʦʰɨ↘, xau↓ ma?",
    "ɕja↘ ɕy→ʨʰi→ tʰa→ jau↘ ꭧʰu→kwo↗.",
)
PITCH_SPREAD_SEMITONES = 3
CROSSED_PITCH_HZ = (65, 400)
# Clipping harms far more than coarse steps do. The source's blocks vary most by voice, and mind coarse steps least.
HEADROOM, SOURCE_HEADROOM = 1.03, 1.5
# The published graph pads with zeros, which disturbs these first and last rows.
EDGE_ROWS = 100


def write_meter(model: PublishedModel, path: Path) -> None:
    """Writes the float generator so that it gives [(low, mean, high), channel] after its Snakes."""
    graph = GraphBuilder(path)
    convolutions = [f"{GENERATOR}/{norm.replace('adain', 'convs')}/Conv_output_0" for norm in NORM_COLUMNS]
    summaries = []
    for tensor in model.copy(graph, cut_graphs.generator_inputs(graph), [*map(model.input_of, convolutions)]):
        inner = graph.add("Slice", tensor, [EDGE_ROWS], [-EDGE_ROWS], [2])
        figures = [graph.add(f"Reduce{figure}", inner, [2], keepdims=0) for figure in ("Min", "Mean", "Max")]
        summaries.append(graph.add("Concat", *figures, axis=0))
    graph.save({"ranges": graph.add("Concat", *summaries, axis=1)})


def stock_readings(synthesizer: Synthesizer) -> Iterator[tuple[Floats, Prosody]]:
    random = np.random.default_rng(0)
    for voice in base_voices().values():
        style = voice.style(100)
        prosody = prosody_of(synthesizer, str(random.choice(SENTENCES)), style)
        prosody.pitch_hz[:] *= 2 ** (random.normal(0, PITCH_SPREAD_SEMITONES) / 12)
        yield style, prosody


def crossed_readings(synthesizer: Synthesizer) -> Iterator[tuple[Floats, Prosody]]:
    """Says each timbre with another voice's prosody, far from its own pitch, as a clone or designed voice may."""
    random = np.random.default_rng(1)
    voices = list(base_voices().values())
    for voice, index in zip(voices, random.permutation(len(voices)), strict=True):
        other = voices[index]
        style = np.concatenate([voice.style(100)[:TIMBRE_SIZE], other.style(40)[TIMBRE_SIZE:]])
        prosody = prosody_of(synthesizer, str(random.choice(SENTENCES)), style)
        prosody.pitch_hz[:] *= np.exp(random.uniform(*np.log(CROSSED_PITCH_HZ))) / other.pitch_hz
        yield style, prosody


def prosody_of(synthesizer: Synthesizer, phonemes: str, style: Floats) -> Prosody:
    return synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(phonemes), style), style)


def measurements(synthesizer: Synthesizer, source: Source, meter: Session) -> Iterator[Floats]:
    for style, prosody in itertools.chain(stock_readings(synthesizer), crossed_readings(synthesizer)):
        inputs = {"features": synthesizer.decode(prosody, style), "source": source.spectrum(prosody.pitch_hz, 0)}
        yield meter.run(None, {**inputs, "timbre": style[None, :TIMBRE_SIZE]})[0]


def summary(measured: Floats) -> Floats:
    lows, means, highs = np.moveaxis(measured, 1, 0)
    mean = means.mean(axis=0)
    headroom = np.full(NORM_CHANNELS, HEADROOM)
    for stage in STAGES:
        for norm in stage.source_block.norms:
            headroom[NORM_COLUMNS[norm]] = SOURCE_HEADROOM
    low, high = (mean + (end - mean) * headroom for end in (lows.min(axis=0), highs.max(axis=0)))
    return np.stack([low, high], dtype=np.float32)


def main() -> None:
    store = ModelStore(paths.models_folder())
    store.install("kokoro", Job())
    model = PublishedModel(store.path("kokoro", "onnx/model.onnx"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_meter(model, Path(folder, "meter.onnx"))
        meter = open_graph(Path(folder, "meter.onnx"), 1)
        synthesizer = float_synthesizer(store)
        measured = np.array(list(measurements(synthesizer, Source(*model.harmonic_mix()), meter)))
    np.save(RANGES_TABLE, summary(measured))


if __name__ == "__main__":
    main()
