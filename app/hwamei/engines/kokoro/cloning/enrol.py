"""Has Kokoro say what the person said, and learns how the two differ."""

from collections.abc import Iterable

from hwamei.engines.kokoro.cloning import rehearsal
from hwamei.engines.kokoro.cloning.clone import Enrolled
from hwamei.engines.kokoro.cloning.manner import bases_for
from hwamei.engines.kokoro.cloning.match.arrays import to_arrays
from hwamei.engines.kokoro.cloning.match.conversion import matched
from hwamei.engines.kokoro.cloning.match.frames import FRAME_RATE_HZ
from hwamei.engines.kokoro.cloning.match.recording import analysed, talking_frames
from hwamei.engines.kokoro.synthesizer import NO_STATISTICS, Synthesizer
from hwamei.engines.protocol import Enrolment, Reference
from hwamei.errors import Message
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Sentence

_GOOD_AGREEMENT = 0.6
_LEAST_AGREEMENT = 0.25
_PLAUSIBLE_SYMBOLS_PER_S = (5, 45)
"""People say about 15 of Kokoro's symbols a second in English, and 20 in Mandarin."""

_STAND_IN_TEXTS = {
    "en": "She thought the yellow jacket was much too big for such a young boy. "
    "We usually walk home through the park, and enjoy the sound of the river. "
    "Five children laughed as their father pushed the old van uphill.",
    "zh": "今天早上我们去河边散步，看见很多人在钓鱼。"
    "他从小就喜欢吃外婆做的红烧肉和青菜。"
    "如果明天天气暖和，咱们全家一块儿出门爬山。",
}
"""Said when the person's words are not known. They hold most of the sounds of each language."""


def enrol(synthesizer: Synthesizer, reference: Reference, is_fast: bool, job: Job) -> Enrolment:
    recording = analysed(reference.clip, reference.bandwidth_hz)
    bases, language = bases_for(recording.centre_hz), reference.language
    statistics = (
        NO_STATISTICS if is_fast else rehearsal.calibrated(synthesizer, language, bases, recording.centre_hz, job)
    )

    def learned(sentences: Iterable[Sentence], *, same_words: bool) -> tuple[Enrolled, float]:
        passages = rehearsal.phonemes_of(sentences)
        plan = rehearsal.plan(synthesizer, passages, language, bases, recording, job, same_words=same_words)
        rendition = rehearsal.rehearsed(synthesizer, plan, statistics, job)
        match, agreement = matched(rendition, recording, same_words=same_words)
        job.check()
        return Enrolled(bases, recording.centre_hz, plan.range_scale, plan.pace, statistics, match), agreement

    symbol_count = sum(map(len, rehearsal.phonemes_of(reference.transcript)))
    fewest, most = _PLAUSIBLE_SYMBOLS_PER_S
    if fewest <= symbol_count / (talking_frames(recording.speech) / FRAME_RATE_HZ) <= most:
        voice, agreement = learned(reference.transcript, same_words=True)
        if agreement >= _LEAST_AGREEMENT:
            if agreement < _GOOD_AGREEMENT:
                job.notify(
                    Message("Part of the transcript does not match the recording. Correct it for a closer likeness.")
                )
            return to_arrays(voice)
    if reference.transcript:
        job.notify(
            Message("The transcript does not match the recording and was not used. Correct it for a closer likeness.")
        )
    return to_arrays(learned(read_sentences(_STAND_IN_TEXTS[language], language), same_words=False)[0])
