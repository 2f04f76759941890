"""Supertonic's files, with a duration of 60 ms a character."""

import json

import numpy as np

from support.fake_models.building import graph, store_of, weights

KNOWN_RANGES = [(0x20, 0x500), (0x1100, 0x1200), (0x2026, 0x2027), (0x3000, 0x3100), (0x4E00, 0xA000)]

DURATION = """(int64[B,N] text_ids, float[B,8,16] style_dp, float[B,1,N] text_mask) => (float[B] duration) {
    ids = Cast<to=1>(text_ids)
    id_mean = ReduceMean<axes=[1], keepdims=0>(ids)
    wobble = Sin(id_mean)
    style = ReduceMean<axes=[1,2], keepdims=0>(style_dp)
    count = ReduceL1<axes=[1,2], keepdims=0>(text_mask)
    steps = Sum(count, wobble, style)
    duration = Mul(steps, step_s)
}"""
ENCODER = """(int64[B,N] text_ids, float[B,50,256] style_ttl, float[B,1,N] text_mask) => (float[B,256,N] text_emb) {
    ids = Cast<to=1>(text_ids)
    rows = Mul(ids, text_mask)
    style_row = ReduceMean<axes=[1]>(style_ttl)
    style = Transpose<perm=[0,2,1]>(style_row)
    mixed = Add(rows, style)
    text_emb = Sin(mixed)
}"""
ESTIMATOR = """(float[B,144,L] noisy_latent, float[B,256,N] text_emb, float[B,50,256] style_ttl, float[B,1,N] text_mask,
        float[B,1,L] latent_mask, float[B] current_step, float[B] total_step) => (float[B,144,L] denoised_latent) {
    masked = Mul(text_emb, text_mask)
    text = ReduceMean(masked)
    style = ReduceMean(style_ttl)
    time = Div(current_step, total_step)
    moved = Sum(noisy_latent, text, style, time)
    bent = Sin(moved)
    denoised_latent = Mul(bent, latent_mask)
}"""
VOCODER = """(float[B,144,L] latent) => (float[B,S] wav_tts) {
    frames = Transpose<perm=[0,2,1]>(latent)
    sound = MatMul(frames, basis)
    wav_tts = Flatten(sound)
}"""


def install(folder, **replacements):
    indexer = [-1] * 0x10000
    for number, code in enumerate(code for first, end in KNOWN_RANGES for code in range(first, end)):
        indexer[code] = number
    config = {
        "ae": {"sample_rate": 44_100, "base_chunk_size": 512},
        "ttl": {"chunk_compress_factor": 6, "latent_dim": 24},
    }
    contents = {
        "tts.json": json.dumps(config).encode(),
        "unicode_indexer.json": json.dumps(indexer).encode(),
        "duration_predictor.onnx": graph(DURATION, step_s=np.float32(0.06)),
        "text_encoder.onnx": graph(ENCODER),
        "vector_estimator.onnx": graph(ESTIMATOR),
        "vocoder.onnx": graph(VOCODER, basis=weights(144, 3072, scale=0.002)),
    }
    for seed, name in enumerate(f"{sex}{number}" for sex in "FM" for number in range(1, 6)):
        shapes = {"style_ttl": (1, 50, 256), "style_dp": (1, 8, 16)}
        style = {key: {"dims": dims, "data": weights(*dims, seed=seed).tolist()} for key, dims in shapes.items()}
        contents[f"{name}.json"] = json.dumps(style).encode()
    return store_of(folder, {"supertonic": contents | replacements})
