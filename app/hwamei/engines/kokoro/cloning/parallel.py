"""Parallel speech: a recording, aligned with Kokoro's synthesis of the same words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from hwamei.engines.kokoro.cloning import resynthesis
from hwamei.engines.kokoro.cloning.base_style import Bases
from hwamei.engines.kokoro.cloning.match.comparison import Comparison
from hwamei.engines.kokoro.cloning.match.frames import FRAME_RATE_HZ, Indices, Mask
from hwamei.engines.kokoro.cloning.match.mapping import compared
from hwamei.engines.kokoro.cloning.match.prior import speaker_prior
from hwamei.engines.kokoro.cloning.match.recording import AnalysedRecording, talking_frames
from hwamei.engines.kokoro.layout import TIMBRE_SIZE
from hwamei.engines.kokoro.synthesizer import Synthesizer
from hwamei.engines.protocol import Reference
from hwamei.job import Job
from hwamei.text.sentences.reader import read_sentences
from hwamei.text.units import Sentence

_HELD_OUT_FRAMES, _HELD_OUT_ONE_IN = 100, 4
_LEAST_AGREEMENT = 0.25
_PLAUSIBLE_SYMBOLS_PER_S = (5, 45)
"""People say about 15 of Kokoro's symbols a second in English, and 20 in Mandarin."""

_FALLBACK_TEXTS = {
    "en": "She thought the yellow jacket was much too big for such a young boy. "
    "We usually walk home through the park, and enjoy the sound of the river. "
    "Five children laughed as their father pushed the old van uphill.",
    "zh": "今天早上我们去河边散步，看见很多人在钓鱼。"
    "他从小就喜欢吃外婆做的红烧肉和青菜。"
    "如果明天天气暖和，咱们全家一块儿出门爬山。",
}
"""Said when the person's words are not known. They hold most of the sounds of each language."""


@dataclass(frozen=True, eq=False)
class ParallelClip:
    language: str
    plan: resynthesis.Plan
    comparison: Comparison
    has_words: bool

    @property
    def duration_s(self) -> float:
        return len(self.comparison.recording.speech) / FRAME_RATE_HZ

    def said_by(self, bases: Bases, synthesizer: Synthesizer, job: Job) -> Comparison:
        """Synthesises it again with the timbre of `bases`. The timing stays, and so do the pairs."""
        style = self.plan.style.copy()
        style[:TIMBRE_SIZE] = bases.style(self.language, 1)[:TIMBRE_SIZE]
        plan = replace(self.plan, style=style, decoder_offsets=bases.decoder)
        return replace(self.comparison, rendition=resynthesis.resynthesised(synthesizer, plan, job))


def parallel_clip(
    synthesizer: Synthesizer,
    reference: Reference,
    recording: AnalysedRecording,
    bases: Bases,
    job: Job,
) -> ParallelClip:
    """Synthesises and aligns the transcript, or a fallback text if that does not fit the recording."""
    language = reference.language

    def attempted(sentences: Iterable[Sentence], *, same_words: bool) -> ParallelClip:
        passages = resynthesis.phonemes_of(sentences)
        plan = resynthesis.plan(synthesizer, passages, language, bases, recording, job, same_words=same_words)
        rendition = resynthesis.resynthesised(synthesizer, plan, job)
        comparison = compared(rendition, recording, speaker_prior(), same_words=same_words)
        job.check()
        return ParallelClip(language, plan, comparison, same_words)

    symbol_count = sum(map(len, resynthesis.phonemes_of(reference.transcript)))
    fewest, most = _PLAUSIBLE_SYMBOLS_PER_S
    if fewest <= symbol_count / (talking_frames(recording.speech) / FRAME_RATE_HZ) <= most:
        utterance = attempted(reference.transcript, same_words=True)
        if utterance.comparison.pairs.agreement >= _LEAST_AGREEMENT:
            return utterance
    return attempted(read_sentences(_FALLBACK_TEXTS[language], language), same_words=False)


def held_out(frames: Indices) -> Mask:
    """Which frames of a rendition test a fit to the others."""
    mask: Mask = frames // _HELD_OUT_FRAMES % _HELD_OUT_ONE_IN == 1
    return mask


def spread_over(utterances: Sequence[ParallelClip], most_s: float) -> list[ParallelClip]:
    """Picks about `most_s` of the speech, from all parts of it. The first is always among them."""
    share = most_s / sum(utterance.duration_s for utterance in utterances)
    return [utterance for index, utterance in enumerate(utterances) if index * share % 1 < share]
