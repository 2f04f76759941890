"""Pocket TTS's files, with one layer of cache that holds 1,000 positions and fails past them.

The first channel of the cache counts: a token adds `frames_per_token`, a frame takes one off, and the end is
signalled from the frame at which nothing is left.
"""

import io
import json

import numpy as np
import sentencepiece

from support.fake_models.building import graph, store_of, weights

VOCABULARY_SIZE = 340
CACHE_SHAPE = [2, 1, 1000, 16, 64]
TOKENIZER_TEXT = [
    "The morning train leaves the city after breakfast, and the evening train comes back.",
    "Hello there. Please close the gate! Is this the way to the station?",
    "One two three four five six seven eight nine ten words are in this sentence.",
]

ENCODER = """(float[1,1,S] audio) => (float[1,V,1024] latents) {
    size = Abs(audio)
    pooled = AveragePool<kernel_shape=[1920], strides=[1920], ceil_mode=1>(size)
    column = Transpose<perm=[0,2,1]>(pooled)
    latents = Mul(column, row)
}"""
CONDITIONER = "(int64[1,N] token_ids) => (float[1,N,1024] embeddings) { embeddings = Gather(table, token_ids) }"
MAIN = """(float[1,S,32] sequence, float[1,M,1024] text_embeddings,
        float[2,1,1000,16,64] state_0, float[0] state_1, int64[1] state_2)
    => (float[1,1024] conditioning, float[1,1] eos_logit,
        float[2,1,1000,16,64] out_state_0, float[0] out_state_1, int64[1] out_state_2)
    <int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] last = {1000}, int64[2] rows = {-1,1024},
     int64[5] heads = {1,1,-1,16,64}, int64[5] whole = {2,1,1000,16,64}, float start = {0.5}> {
    missing = IsNaN(sequence)
    known = Where(missing, start, sequence)
    projected = MatMul(known, projection)
    frames = Add(projected, frame_mark)
    new = Concat<axis=1>(text_embeddings, frames)
    count = Shape<start=1, end=2>(new)
    out_state_2 = Add(state_2, count)
    keys = Reshape(new, heads)
    both = Concat<axis=0>(keys, keys)
    before = Slice(state_0, zero, state_2, two)
    after = Slice(state_0, out_state_2, last, two)
    joined = Concat<axis=2>(before, both, after)
    out_state_0 = Reshape(joined, whole)
    out_state_1 = Identity(state_1)
    used = Slice(out_state_0, zero, out_state_2, two)
    used_keys = Slice(used, zero, one, zero)
    flat = Reshape(used_keys, rows)
    total = ReduceSum(flat, zero)
    conditioning = Sin(total)
    left = Slice(total, zero, one, one)
    doubt = Mul(left, slope)
    eos_logit = Sub(end_logit, doubt)
}"""
FLOW = """(float[B,1024] c, float[B,1] s, float[B,1] t, float[B,32] x) => (float[B,32] flow_dir) {
    guess = MatMul(c, projection)
    mixed = Sum(guess, s, s, t, x)
    flow_dir = Sin(mixed)
}"""
DECODER = """(float[1,F,32] latent, bool[1] state_0, float[1,1,32] state_1)
    => (float[1,1,S] audio_frame, bool[1] out_state_0, float[1,1,32] out_state_1)
    <int64[1] zero = {0}, int64[1] one = {1}, int64[1] back = {-1}, int64[1] end = {9999}, int64[3] flat = {1,1,-1},
     float start = {1.0}> {
    history = Where(state_0, start, state_1)
    joined = Concat<axis=1>(history, latent)
    previous = Slice(joined, zero, back, one)
    out_state_1 = Slice(joined, back, end, one)
    out_state_0 = Xor(state_0, state_0)
    mixed = Add(latent, previous)
    sound = MatMul(mixed, basis)
    audio_frame = Reshape(sound, flat)
}"""


def install(folder, frames_per_token=1, end_logit=-3.5, **replacements):
    uncounted = np.arange(1024) > 0
    counted = (~uncounted).astype(np.float32)
    voice_start = io.BytesIO()
    np.save(voice_start, weights(1, 1, 1024, seed=1) * uncounted)
    contents = {
        "bundle.json": json.dumps(_bundle()).encode(),
        "tokenizer.model": _tokenizer(),
        "bos_before_voice.npy": voice_start.getvalue(),
        "mimi_encoder.onnx": graph(ENCODER, row=weights(1024, seed=2) * uncounted),
        "text_conditioner.onnx": graph(
            CONDITIONER, table=weights(VOCABULARY_SIZE, 1024, seed=3) * uncounted + frames_per_token * counted
        ),
        "flow_lm_main_int8.onnx": graph(
            MAIN,
            projection=weights(32, 1024, seed=4) * uncounted,
            frame_mark=-counted,
            end_logit=np.float32(end_logit),
            slope=np.float32(end_logit + 4.5),
        ),
        "flow_lm_flow.onnx": graph(FLOW, projection=weights(1024, 32, scale=0.1, seed=5)),
        "mimi_decoder.onnx": graph(DECODER, basis=weights(32, 1920, scale=0.013, seed=6)),
    }
    return store_of(folder, {"pocket": contents | replacements})


def _tokenizer():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TOKENIZER_TEXT * 9),
        model_writer=model,
        vocab_size=VOCABULARY_SIZE,
        hard_vocab_limit=False,
        byte_fallback=True,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def _bundle():
    def manifest(*entries):
        return [
            {"index": n, "input_name": f"state_{n}", "output_name": f"out_state_{n}", "module": "layer"}
            | {"key": key, "path": f"layer/{key}", "dtype": dtype, "shape": shape, "fill": fill}
            for n, (key, dtype, shape, fill) in enumerate(entries)
        ]

    return {
        "schema_version": 2,
        "sample_rate": 24_000,
        "samples_per_frame": 1920,
        "latent_dim": 32,
        "conditioning_dim": 1024,
        "insert_bos_before_voice": True,
        "bos_before_voice_file": "bos_before_voice.npy",
        "flow_lm_state_manifest": manifest(
            ("cache", "float32", CACHE_SHAPE, "nan"),
            ("current_end", "float32", [0], "empty"),
            ("step", "int64", [1], "zeros"),
        ),
        "mimi_state_manifest": manifest(("first", "bool", [1], "ones"), ("previous", "float32", [1, 1, 32], "zeros")),
    }
