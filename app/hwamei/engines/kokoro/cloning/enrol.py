"""Has Kokoro say what the person said, and learns how the two differ."""

from dataclasses import asdict, replace

import numpy as np

from hwamei.engines.kokoro.cloning.clone import Clone
from hwamei.engines.kokoro.layout import CALIBRATION_PHONEMES
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Enrolment, Reference
from hwamei.job import Job
from hwamei.match.envelope import envelopes, is_speech
from hwamei.match.frames import RATE_HZ
from hwamei.match.mapping import fit
from hwamei.match.pitch import track_pitch


def enrol(synthesizer: Synthesizer, reference: Reference, job: Job) -> Enrolment:
    samples = reference.clip.resampled(RATE_HZ).samples
    pitch_hz = track_pitch(samples)
    target = envelopes(samples * (0.1 / samples.std()), pitch_hz)
    voice = {"pitch_hz": np.array(np.median(pitch_hz[pitch_hz > 0]))}
    clone = Clone(voice, 1.0)
    said = " ".join("".join(symbols for symbols, _ in phonemize(sentence)) for sentence in reference.transcript)
    phonemes = said[:510] or CALIBRATION_PHONEMES[reference.language]
    style = clone.style(reference.language, len(phonemes))
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids(phonemes), style), style)
    prosody = replace(prosody, pitch_hz=clone.pitch(prosody.pitch_hz, reference.language))
    job.check()
    features = synthesizer.decode(prosody, style)
    spoken, _ = synthesizer.calibrate(features, prosody.pitch_hz, style)
    job.check()
    source = envelopes(spoken, np.where(prosody.pitch_hz > 60, prosody.pitch_hz, 0))
    average = target[is_speech(target)].mean(axis=0) - source[is_speech(source)].mean(axis=0)
    return {**voice, "average": average, **asdict(fit(source, features, target, parallel=bool(said)))}
