"""The sizes and parts of Kokoro's network, which every form of its graphs shares."""

import itertools
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SINGLE_PRECISION: Final = "ortho"
"""The FFT norm to use. With its default, numpy transforms in double precision, up to seven times as slowly."""

MODEL_ID = "kokoro"
RATE_HZ = 24_000
FRAME_SAMPLES = 300
FRAMES_PER_STEP = 2
"""Durations count steps."""
VOICED_ABOVE_HZ = 60
MAX_PHONEMES = 510
TIMBRE_SIZE = 128
"""A style is this many numbers of timbre, then as many of prosody."""
FEATURE_SIZE = 512
SOURCE_ROWS_PER_FRAME = 60
SPECTRUM_SIZE = 22
"""A row of the source, or of the generator's output: 11 magnitudes, then 11 phases."""
CONTEXT_FRAMES = 12
"""With fixed statistics, no sample depends on a frame further away than this."""
NORM_EPSILON = 1e-5
DECODER = "/decoder/decoder"
GENERATOR = f"{DECODER}/generator"
DILATIONS = (1, 3, 5)

CALIBRATION_PHONEMES = {
    # The young judge showed us a view of the harbour, where fishing boats were moving.
    "en": "ðə jˈʌŋ ʤˈʌʤ ʃˈOd ˌʌs ə vjˈu ʌv ðə hˈɑɹbəɹ, wˌɛɹ fˈɪʃɪŋ bˈOts wɜɹ mˈuvɪŋ.",
    # 今天早上我们去河边散步，看见了很多花。
    "zh": "ʨi→ntʰjɛ→n ʦau↓ʂa↘ŋ wo↓mən ʨʰy↘ xɤ↗pjɛ→n sa↘npu↘, kʰa↘nʨjɛ↘n lɤ xə↓ntwo→ xwa→.",
}
"""Ordinary sentences with a wide range of sounds, on which a voice's statistics are measured."""


@dataclass(frozen=True)
class ResidualBlock:
    """For each dilation: norm, Snake, dilated convolution, norm, Snake, convolution, and add the input."""

    name: str
    channels: int
    kernel: int

    @property
    def norms(self) -> list[str]:
        return [f"{self.name}/adain{half}.{layer}" for layer in range(len(DILATIONS)) for half in (1, 2)]


@dataclass(frozen=True)
class Stage:
    """Upsamples, adds the source through `source_block`, and averages what `blocks` make of the sum."""

    source_block: ResidualBlock
    blocks: tuple[ResidualBlock, ...]


STAGES = (
    Stage(
        ResidualBlock("noise_res.0", 256, 7),
        tuple(ResidualBlock(f"resblocks.{index}", 256, kernel) for index, kernel in enumerate((3, 7, 11))),
    ),
    Stage(
        ResidualBlock("noise_res.1", 128, 11),
        tuple(ResidualBlock(f"resblocks.{index}", 128, kernel) for index, kernel in enumerate((3, 7, 11), 3)),
    ),
)


DECODER_BLOCKS = {"encode": (514, 1024), **{f"decode.{n}": (1090, 1024) for n in range(3)}, "decode.3": (1090, 512)}
"""The channels of each block's two norms."""


def _columns(channels: dict[str, int]) -> dict[str, slice]:
    edges = itertools.pairwise(itertools.accumulate(channels.values(), initial=0))
    return dict(zip(channels, itertools.starmap(slice, edges), strict=True))


NORM_COLUMNS = _columns(
    {norm: block.channels for stage in STAGES for block in (stage.source_block, *stage.blocks) for norm in block.norms}
)
"""Statistics are a row of means above a row of variances. These are the columns of each of the generator's norms."""
NORM_CHANNELS = max(columns.stop for columns in NORM_COLUMNS.values())

DECODER_COLUMNS = _columns(
    {f"{block}/norm{n}": size for block, sizes in DECODER_BLOCKS.items() for n, size in enumerate(sizes, 1)}
    | {"features": FEATURE_SIZE}
)
"""A refined voice adds a row of offsets to the decoder's gains, and one to its shifts: in each norm, and at the end."""
DECODER_CHANNELS = DECODER_COLUMNS["features"].stop
NO_DECODER_OFFSETS = np.zeros((2, DECODER_CHANNELS), np.float32)
