"""Makes an environment for the baselines, and writes Hwamei's weights and voices in the forms that they read."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import venv
from pathlib import Path

import numpy as np
import onnx
import platformdirs
from texts import PARAGRAPHS, STOCK_VOICES

from hwamei.engines.kokoro.base_voices import base_voices
from hwamei.engines.kokoro.layout import MAX_PHONEMES, RATE_HZ
from hwamei.engines.kokoro.phonemes import phonemize
from hwamei.models.store import ModelStore
from hwamei.text.sentences.reader import read_sentences

BASELINES = {"kokoro-onnx": "0.6.1", "sherpa-onnx": "2.0.4"}


def baselines_python() -> Path:
    """Returns that environment's Python. kokoro-onnx gets Hwamei's onnxruntime; sherpa-onnx brings its own."""
    versions = {**BASELINES, **{name: importlib.metadata.version(name) for name in ("onnxruntime", "psutil")}}
    wanted = [f"{name}=={version}" for name, version in versions.items()]
    folder = platformdirs.user_cache_path("hwamei", appauthor=False) / "benchmark-baselines"
    python, stamp = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), folder / "installed.json"
    if not stamp.is_file() or json.loads(stamp.read_bytes()) != wanted:
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        stamp.write_text(json.dumps(wanted), encoding="utf-8")
    return python


def write_baseline_files(store: ModelStore, folder: Path) -> None:
    _write_model(store.path("kokoro", "onnx/model.onnx"), folder / "model.onnx")
    styles = {
        name: np.array([[base_voices()[name].style(count + 1)] for count in range(MAX_PHONEMES)])
        for name in STOCK_VOICES.values()
    }
    np.savez(folder / "voices.npz", allow_pickle=False, **styles)
    np.array(list(styles.values())).tofile(folder / "voices.bin")
    vocabulary = json.loads(store.path("kokoro", "tokenizer.json").read_bytes())["model"]["vocab"]
    _write_lines(folder / "tokens.txt", [f"{symbol} {number}" for symbol, number in vocabulary.items()])
    spellings = {
        text: phonemize(next(read_sentences(text, language)))
        for language in PARAGRAPHS
        for text in PARAGRAPHS[language]
    }
    mandarin = {text: "".join(symbols for symbols, _ in spellings[text]) for text in PARAGRAPHS["zh"]}
    (folder / "mandarin.json").write_text(json.dumps(mandarin), encoding="utf-8")
    lexicon = {
        word.spoken.lower(): " ".join(symbols)
        for spelling in spellings.values()
        for symbols, word in spelling
        if word and word.kind != "mark"
    }
    _write_lines(folder / "lexicon.txt", [f"{word} {symbols}" for word, symbols in lexicon.items()])


def _write_model(published: Path, path: Path) -> None:
    """Adds the metadata that sherpa-onnx asks for. Protocol Buffers merge what is appended to a message."""
    metadata = onnx.ModelProto()
    facts = {"sample_rate": RATE_HZ, "version": 2, "n_speakers": len(STOCK_VOICES), "has_espeak": 1, "voice": "en-us"}
    facts |= {"model_type": "kokoro", "style_dim": f"{MAX_PHONEMES},1,256"}
    onnx.helper.set_model_props(metadata, {key: str(value) for key, value in facts.items()})
    shutil.copyfile(published, path)
    with path.open("ab") as file:
        file.write(metadata.SerializeToString())


def _write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
