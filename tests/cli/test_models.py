import json
import os
from pathlib import Path

import pytest

from hwamei.models import store
from hwamei.models.catalogue import catalogue
from support.model_hub import hub, model_of  # noqa: F401

CONTENTS = {"weights.bin": b"w" * 1_500_000}


@pytest.fixture
def ears(tone_engine, hub, monkeypatch):  # noqa: F811
    model = model_of("ears", CONTENTS)
    hub.publish(model, CONTENTS)
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setattr(store, "catalogue", lambda: {"tone": catalogue()["tone"], "ears": model})
    return Path(os.environ["HWAMEI_MODELS"], "ears", "weights.bin")


def installed(run):
    return {model["id"]: model["installed"] for model in json.loads(run("models", "--json").out)}


def test_size_and_licence_come_before_the_download(run, ears, hub):  # noqa: F811
    hub.faults.append(404)
    notice, error = run("models", "install", "ears").err.splitlines()
    assert "2 MB" in notice and "MIT" in notice
    assert error.startswith("hwamei: ")
    assert not installed(run)["ears"]


def test_a_model_is_installed_verified_repaired_and_removed(run, ears):
    assert run("models", "install", "ears").out.strip() == "ears: installed"
    assert installed(run)["ears"]
    assert run("models", "verify", "ears").out.strip() == "ears: sound"

    ears.write_bytes(b"cut short")
    outcome = run("models", "verify")
    assert outcome.status == 1
    assert "hwamei models install ears" in outcome.err

    run("models", "install", "ears")
    assert ears.read_bytes() == CONTENTS["weights.bin"]
    run("models", "remove", "ears")
    assert not ears.exists()


def test_a_folder_takes_the_place_of_the_network(run, ears, hub, tmp_path):  # noqa: F811
    (tmp_path / "weights.bin").write_bytes(CONTENTS["weights.bin"])
    assert run("models", "install", "ears", "--from", ".").status == 0
    assert installed(run)["ears"]
    assert not hub.requests


def test_a_misspelt_name_is_refused_before_anything_is_done(run, ears, hub):  # noqa: F811
    assert run("models", "install", "ears", "eyes").fails_with("Choose from")
    assert not hub.requests


def test_the_list_shows_options_and_which_engines_have_never_been_run(run, tone_engine, add_engine):
    add_engine(tone_engine, id="zz", run_on_real_weights=False)
    sections = {section.split()[1]: section for section in run("models").out.split("\n\n")[1:]}
    assert "--option steps=4  Steps (1 to 16)" in sections["tone"]
    assert "never run" in sections["zz"]
    assert "never run" not in sections["tone"]


def test_a_vocoder_that_cannot_be_had_names_the_choices_that_do_without_it(run, tone_engine):
    outcome = run("models", "install", "lux-vocoder")
    assert outcome.status == 1 and "vocoder=48khz, vocoder=griffin-lim" in outcome.err
