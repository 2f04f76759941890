"""Streaming: how a sentence is cut into blocks never changes its sound."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.finishing import finished, levelling_gain
from hwamei.errors import Cancelled
from hwamei.job import Job
from support import kokoro


@pytest.fixture(scope="module")
def sentence():
    synthesizer, style = kokoro.synthesizer(), base_voices()["af_heart"].style(30)
    prosody = synthesizer.prosody(synthesizer.timing(synthesizer.token_ids("ðə tˈId ɪz kˈʌmɪŋ ˈɪn."), style), style)
    features = synthesizer.decode(prosody, style)
    return features, prosody.pitch_hz, style


def test_sentences_can_take_turns_and_one_can_be_cancelled(sentence):
    job = Job()
    cancelled, other = (kokoro.synthesizer().generate(*sentence, job=own, urgent=True) for own in (job, Job()))
    assert np.array_equal(next(cancelled), first := next(other))
    job.cancel()
    with pytest.raises(Cancelled):
        next(cancelled)
    assert len(first) + sum(map(len, other)) == 300 * len(sentence[0])


@given(cuts=st.lists(st.integers(0, 30_000), max_size=5), brightness=st.sampled_from([-1, 0, 0.4]))
def test_finishing_is_the_same_in_any_blocks_and_never_clips(cuts, brightness):
    loud = np.random.default_rng(0).standard_normal(30_000, np.float32)
    (whole,) = finished([loud], len(loud), 1.0, brightness)
    pieces = np.concatenate(list(finished(np.split(loud, sorted(cuts)), len(loud), 1.0, brightness)))
    assert np.allclose(pieces, whole, atol=1e-5)
    assert np.abs(whole).max() < 1
    assert whole[0] == whole[-1] == 0


def test_pauses_do_not_change_the_level():
    tone = np.sin(np.arange(6000, dtype=np.float32))
    assert levelling_gain(np.pad(tone, 6000)) == pytest.approx(0.1 * np.sqrt(2), rel=0.01)
