"""A stock voice that clones are not built on stands in for the person."""

import dataclasses
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from hwamei.audio.clip import Clip
from hwamei.engines.kokoro import INFO
from hwamei.engines.kokoro.cloning.base_style import bases_for
from hwamei.engines.kokoro.cloning.clone import Clone
from hwamei.engines.kokoro.cloning.match.frames import RATE_HZ
from hwamei.engines.kokoro.cloning.parallel import parallel_clip
from hwamei.engines.kokoro.layout import DECODER_CHANNELS, NO_DECODER_OFFSETS, TIMBRE_SIZE
from hwamei.engines.kokoro.refining import delivery_fit, descent, refine
from hwamei.engines.kokoro.refining.refinement import Learnt, learnt_from
from hwamei.engines.kokoro.voicing import Blend
from hwamei.engines.protocol import Reference, Speaker
from hwamei.errors import Cancelled, InputError
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from support.kokoro import distance, engine, heard, preset, sound_of, synthesizer

PERSON = "bf_isabella"
SCRIPTS = (
    "My brother keeps a jar of fresh honey on the shelf, and we all enjoy it with warm toast on Sunday.",
    "Nobody could explain why the village clock had stopped at exactly a quarter past nine that night.",
)
SENTENCE = "She found a small boat near the bridge, and rowed it home."
FIXTURES = Path(__file__).parents[2] / "fixtures"


@cache
def reference(text, person=PERSON):
    return Reference(
        Clip(sound_of(text, preset(person), speed=0.85), RATE_HZ), 12_000, "en", tuple(read_sentences(text))
    )


def unlikeness(enrolment, likeness=1.0):
    return distance(sound_of(SENTENCE, Speaker(enrolment, likeness=likeness)), reference(SENTENCE).clip.samples)


@cache
def instant():
    return engine().enrol(reference(SCRIPTS[0]), Job())


@cache
def refining():
    progress, notices = [], []
    wrongly_worded = dataclasses.replace(reference(SCRIPTS[0]), transcript=reference(SCRIPTS[1]).transcript)
    references = [*map(reference, SCRIPTS), wrongly_worded]
    return engine().refine(references, None, Job(progress.append, notices.append)), progress, notices


def stored(version):
    with np.load(FIXTURES / f"kokoro-refinement-format-{version}.npz") as arrays:
        return dict(arrays)


def test_a_refined_voice_is_nearer_to_the_person_before_its_filter_and_after_it():
    refined = refining()[0]
    assert refined.is_better
    assert unlikeness(refined.enrolment, 0.0) < 0.95 * unlikeness(instant(), 0.0)
    assert unlikeness(refined.enrolment) < unlikeness(instant())


def test_it_reports_its_progress_and_the_speech_that_it_left_out():
    _, progress, notices = refining()
    shares = [step.done / step.total for step in progress if str(step.stage) == "Refining the voice"]
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] > 0.6
    assert [str(notice).split(" for ")[0] for notice in notices] == [
        f"{round(reference(SCRIPTS[0]).clip.duration_s)} s are left out"
    ]


def test_the_refinement_alone_makes_the_same_voice_again():
    refined = refining()[0]
    again = engine().enrol_refined([*map(reference, SCRIPTS)], refined.refinement, Job())
    assert sound_of(SENTENCE, Speaker(again)) == pytest.approx(sound_of(SENTENCE, Speaker(refined.enrolment)), abs=1e-3)


@cache
def stored_enrolment(version):
    return engine().enrol_refined([reference(SCRIPTS[0])], stored(version), Job())


@cache
def unlikeness_at_the_fixtures_start():
    unmoved = stored(1) | {"bases.offsets": np.zeros((3, TIMBRE_SIZE), np.float32)}
    return unlikeness(engine().enrol_refined([reference(SCRIPTS[0])], unmoved, Job()), 0.0)


@pytest.mark.parametrize(("version", "most_share"), [(1, 0.95), (2, 0.99), (3, 0.99)])
def test_a_stored_refinement_still_brings_the_voice_nearer(version, most_share):
    """The fixtures of formats 2 and 3 took only 20 steps."""
    assert unlikeness(stored_enrolment(version), 0.0) < most_share * unlikeness_at_the_fixtures_start()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_stored_refinement_speaks_from_the_voice_that_it_started_from(version):
    """The fixtures started from `af_heart` alone, as new voices do not."""
    arrays, clone = stored(version), Clone(stored_enrolment(version), 1.0)
    wanted = Blend({"af_heart": 1}).style("en", 40) + arrays["bases.offsets"][:2].ravel()
    assert clone.style("en", 40) == pytest.approx(wanted, abs=1e-6)
    assert np.array_equal(clone.decoder_offsets, arrays.get("bases.decoder", NO_DECODER_OFFSETS))


def test_a_new_refinement_starts_where_the_instant_voice_does(monkeypatch):
    monkeypatch.setattr(refine, "_MOST_STEPS", 0)
    refinement = engine().refine([reference(SCRIPTS[0])], None, Job()).refinement
    assert np.array_equal(learnt_from(refinement).bases.style("en", 40), Clone(instant(), 1.0).style("en", 40))


def test_a_fit_that_does_worse_on_held_out_speech_is_not_called_better(monkeypatch):
    monkeypatch.setattr(refine, "_MOST_STEPS", 0)
    monkeypatch.setattr(descent.Descent, "bases", bases_for(200).moved("timbre", -stored(1)["bases.offsets"][0]))
    assert not engine().refine([reference(SCRIPTS[0])], None, Job()).is_better


def test_a_fit_that_moves_away_from_the_first_recording_is_not_called_better(monkeypatch):
    monkeypatch.setattr(refine, "_MOST_STEPS", 0)
    other = [reference(text, "af_nicole") for text in SCRIPTS]
    assert not engine().refine([reference(SENTENCE), *other], None, Job()).is_better


def test_a_new_recording_of_the_same_length_is_not_taken_for_one_that_was_learnt():
    old, new = (Clip(np.full(100, level, np.float32), RATE_HZ) for level in (0.1, 0.2))
    learnt = Learnt.of(bases_for(200), [old])
    assert learnt.was_learnt_from(old) and not learnt.was_learnt_from(new)
    assert learnt_from(stored(2) | {"lengths": np.array([100])}).was_learnt_from(old)


def test_a_recording_without_words_has_nothing_to_teach():
    assert not engine().refine([dataclasses.replace(reference(SENTENCE), transcript=())], None, Job()).is_better


def test_a_cancel_ends_it_at_the_next_report():
    reports = []
    job = Job(on_progress=lambda progress: (reports.append(progress), job.cancel()))
    with pytest.raises(Cancelled):
        engine().refine([reference(SCRIPTS[0])], None, job)
    assert len(reports) == 1


def test_the_fitted_delivery_is_nearer_to_the_persons_on_another_sentence():
    def utterance(text):
        said = reference(text)
        return parallel_clip(synthesizer(), said, heard(said.clip.samples), bases_for(200), Job())

    def evidence(utterance):
        return delivery_fit.delivery_evidence(synthesizer(), utterance, Job())

    step = delivery_fit.best_step("en", [item for script in SCRIPTS for item in evidence(utterance(script))])
    # Both are measured at the same places: a new pairing would find other ones.
    stock = utterance(SENTENCE)
    plan = dataclasses.replace(stock.plan, style=stock.plan.style + np.pad(step, (TIMBRE_SIZE, 0)))
    before, after = (
        sum((item.gaps**2).mean() for item in evidence(each)) for each in (stock, dataclasses.replace(stock, plan=plan))
    )
    assert after < before


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": np.array(4)}, "newer version"),
        ({"format": np.array(1)}, "does not hold"),
        ({"bases.decoder": np.zeros((2, 5), np.float32)}, "does not hold"),
        ({"bases.decoder": np.full((2, DECODER_CHANNELS), -5.0)}, "out of range"),
        ({"format": np.array("1")}, "does not hold"),
        ({"bases.offsets": np.zeros((3, 127), np.float32)}, "does not hold"),
        ({"bases.offsets": np.full((3, 128), 1e9)}, "out of range"),
        ({"bases.timbre": np.array("nobody")}, "does not hold"),
        ({"lengths": np.zeros((2, 2), int)}, "does not hold"),
        ({"more": np.zeros(1)}, "does not hold"),
    ],
)
def test_unusable_numbers_are_refused_with_the_reason(changes, reason):
    with pytest.raises(InputError, match=reason):
        INFO.check_refinement(stored(2) | changes)
