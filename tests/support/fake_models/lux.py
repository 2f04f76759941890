"""Graphs with LuxTTS's names, types, ranks and duration rule. Their outputs depend on every input."""

import numpy as np

from support.fake_models.building import graph, store_of, weights

_LETTERS = "_ !,.:;?abcdefhijklmnopqrstuvwxyzæðŋɐɑɔəɚɛɜɡɪɹɾʃʊʌʒʔˈˌːθᵻ\u0329"
_INITIALS = "b p m f d t n l g k h j q x zh ch sh r z c s y w"
_FINALS = (
    "a ai an ang ao e ei en eng er i ia ian iang iao ie in ing iong iu o ong ou u ua uai uan uang ue ui un uo v ve"
)
TOKENS = [
    *_LETTERS,
    *(f"{initial}0" for initial in _INITIALS.split()),
    *(f"{final}{tone}" for final in _FINALS.split() for tone in "12345" if f"{final}{tone}" != "ua5"),
]
TABLE = "".join(f"{token}\t{number}\n" for number, token in enumerate(TOKENS)).encode()


def text_encoder(seed=0):
    """Each token fills an equal whole number of frames, and the padding token takes the rest."""
    return graph(
        """
        (int64[1, N] tokens, int64[1, M] prompt_tokens, int64 prompt_features_len, float speed)
            => (float[1, T, 100] text_condition) {
            both = Concat<axis = 1>(prompt_tokens, tokens)
            count = Size(both)
            prompt_count = Size(prompt_tokens)
            real_count = Cast<to = 1>(count)
            real_prompt_count = Cast<to = 1>(prompt_count)
            prompt_frames = Cast<to = 1>(prompt_features_len)
            frames_per_token = Div(prompt_frames, real_prompt_count)
            at_prompt_pace = Mul(frames_per_token, real_count)
            at_speed = Div(at_prompt_pace, speed)
            whole = Ceil(at_speed)
            frames = Cast<to = 7>(whole)
            token_frames = Div(frames, count)
            frame = Range(zero, frames, one)
            token_of_frame = Div(frame, token_frames)
            position = Min(token_of_frame, count)
            padded = Concat<axis = 1>(both, padding)
            spread = Gather<axis = 1>(padded, position)
            text_condition = Gather(embeddings, spread)
        }""",
        zero=np.int64(0),
        one=np.int64(1),
        padding=np.zeros((1, 1), np.int64),
        embeddings=weights(360, 100, seed=seed),
    )


def decoder(level=0.0, ends_in_silence=True):
    """Flows toward the prompt's mean spectrum, coloured by the text and the noise, `level` higher."""
    return graph(
        """
        (float t, float[1, T, 100] x, float[1, T, 100] text_condition, float[1, T, 100] speech_condition,
            float guidance_scale) => (float[1, T, 100] v) {
            mean = ReduceMean<axes = [1]>(speech_condition)
            guided = Mul(text_condition, guidance_scale)
            noisy = Add(guided, x)
            colour = Mul(noisy, share)
            shape = Shape(x)
            ones = Expand(one, shape)
            frames_left = CumSum<reverse = 1>(ones, time_axis)
            is_end = Less(frames_left, silent_frames)
            base = Where(is_end, silence, mean)
            target = Sum(base, colour, level)
            distance = Sub(target, x)
            time_left = Sub(one, t)
            v = Div(distance, time_left)
        }""",
        share=np.float32(0.015),
        one=np.float32(1),
        time_axis=np.int64(1),
        silent_frames=np.float32(10 if ends_in_silence else 0),
        silence=np.float32(-1),
        level=np.float32(level),
    )


def vocoder_24khz(gain=5.0):
    return graph(
        """
        (float[1, 100, T] mels) => (float[1, 513, T] mag, float[1, 513, T] x, float[1, 513, T] y) {
            bands = Exp(mels)
            mag = MatMul(spread, bands)
            phase = MatMul(scramble, mels)
            x = Cos(phase)
            y = Sin(phase)
        }""",
        spread=gain * np.eye(100, dtype=np.float32)[np.arange(513) * 100 // 513],
        scramble=weights(513, 100),
    )


def vocoder_48khz():
    """Gives the lengths of the published export: 256 samples a frame, and twice that and 256 more."""
    return graph(
        """
        (float[1, 100, T] features) => (float[1, A] audio_48k, float[1, B] audio_24k) {
            bands = Exp(features)
            audio_24k_rows = ConvTranspose<strides = [256]>(bands, low)
            audio_48k_rows = ConvTranspose<strides = [512]>(bands, high)
            audio_24k = Flatten(audio_24k_rows)
            audio_48k = Flatten(audio_48k_rows)
        }""",
        low=weights(100, 1, 256, scale=0.01),
        high=weights(100, 1, 768, scale=0.002),
    )


def install(folder, replaced=None):
    """`replaced` gives other bytes for some of the files, by name."""
    files = {
        "lux": {"tokens.txt": TABLE, "text_encoder_int8.onnx": text_encoder(), "fm_decoder_int8.onnx": decoder()},
        "lux-float": {"tokens.txt": TABLE, "text_encoder.onnx": text_encoder(1), "fm_decoder.onnx": decoder()},
        "lux-vocoder": {"vocos_24khz.onnx": vocoder_24khz()},
        "lux-vocoder-48khz": {"vocos.onnx": vocoder_48khz()},
    }
    for contents in files.values():
        contents.update({name: data for name, data in (replaced or {}).items() if name in contents})
    return store_of(folder, files)
