"""Training examples: each passage at the person's own pitch, with their spectrum as the target of its frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro import timeline
from hwamei.engines.kokoro.cloning.match.alignment import NO_PARTNER
from hwamei.engines.kokoro.cloning.match.envelope import is_speech
from hwamei.engines.kokoro.cloning.match.frames import Mask, widened
from hwamei.engines.kokoro.cloning.match.recording import levelled, points_below, quietest
from hwamei.engines.kokoro.cloning.parallel import ParallelClip, held_out
from hwamei.engines.kokoro.gradients import DifferentiableKokoro
from hwamei.engines.kokoro.layout import FRAMES_PER_STEP, NO_DECODER_OFFSETS, TIMBRE_SIZE, VOICED_ABOVE_HZ, Floats
from hwamei.engines.kokoro.refining.spectral_loss import SKIPPED_POINTS, Target, contrasts_of, spectrum_of
from hwamei.engines.kokoro.synthesizer import Prosody
from hwamei.job import Job

_BAND_MARGIN_HZ = 200


@dataclass(frozen=True, eq=False)
class TrainingExample:
    prosody: Prosody
    target: Target
    band_points: int
    is_held_out: Mask


def examples_of(
    network: DifferentiableKokoro, utterance: ParallelClip, clip: Clip, statistics: Floats, job: Job
) -> Iterator[TrainingExample]:
    """Yields one for each passage. `utterance` is aligned with `clip`, and was made by a stock voice."""
    recording, pairs = utterance.comparison.recording, utterance.comparison.pairs
    timbre = utterance.plan.style[:TIMBRE_SIZE]
    heard, _ = spectrum_of(levelled(clip))
    contrasts, clearness = contrasts_of(heard), np.clip(heard - quietest(heard, recording.envelope), 0, 1)
    band_points = points_below(recording.bandwidth_hz - _BAND_MARGIN_HZ) - SKIPPED_POINTS
    speech = is_speech(utterance.comparison.rendition.envelope)
    is_sounding, all_partners = widened(speech, 2), np.full(len(speech), NO_PARTNER)
    all_partners[pairs.frames] = np.where(speech[pairs.frames], pairs.partners, NO_PARTNER)
    voiced = np.flatnonzero(recording.pitch_hz)
    first_frame = 0
    for prosody in utterance.plan.prosodies:
        # The rendition lacks the silence around each passage.
        steps = timeline.sounding_steps(prosody)
        silences = FRAMES_PER_STEP * steps.start, len(prosody.pitch_hz) - FRAMES_PER_STEP * steps.stop
        frames = first_frame + np.arange(FRAMES_PER_STEP * len(steps))
        first_frame += len(frames)
        partners = np.pad(all_partners[frames], silences, constant_values=NO_PARTNER)
        is_paired = partners != NO_PARTNER
        if not is_paired.any():
            continue
        heard_hz = np.interp(partners[is_paired], voiced, recording.pitch_hz[voiced])
        pitch_hz = np.interp(np.arange(len(partners)), np.flatnonzero(is_paired), heard_hz).astype(np.float32)
        sung = replace(prosody, pitch_hz=np.where(prosody.pitch_hz > VOICED_ABOVE_HZ, pitch_hz, prosody.pitch_hz))
        features = network.decode(sung.text_features, sung.pitch_hz, sung.energy, timbre, NO_DECODER_OFFSETS, job)[0]
        source = network.source.spectrum(sung.pitch_hz, 0)
        stock, _ = spectrum_of(network.sound(features, source, timbre, statistics, range(len(features)), job))
        is_pause = ~np.pad(is_sounding[frames], silences)
        target = Target(heard[partners], contrasts[partners], clearness[partners], stock, is_paired, is_pause)
        yield TrainingExample(sung, target, band_points, np.pad(held_out(frames), silences))
