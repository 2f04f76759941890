import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import espeakng_loader
import pytest

from hwamei.text.espeak import ipa_by_clause

WITH_MOVED_DATA = """
import sys, espeakng_loader
from hwamei.errors import EngineError
from hwamei.text.espeak import ipa_by_clause
espeakng_loader.get_data_path = lambda: sys.argv[1]
try:
    print(ascii(ipa_by_clause("hello")))
except EngineError as error:
    print(ascii(str(error)))
"""


def copy_of_data(folder):
    def other_languages(_, names):
        return [name for name in names if name.endswith("_dict") and name != "en_dict"]

    return Path(shutil.copytree(espeakng_loader.get_data_path(), folder / "data", ignore=other_languages))


def output_with(data):
    command = [sys.executable, "-c", WITH_MOVED_DATA, str(data)]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode().strip()


def test_each_clause_is_transcribed():
    assert ipa_by_clause("Hello, world.") == ["həlˈoʊ", "wˈɜːld"]


def test_a_null_character_loses_nothing():
    assert ipa_by_clause("red\0cat") == ipa_by_clause("red cat")


def test_threads_do_not_mix_their_results():
    texts = [f"number {number}, then {number + 1}" for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ipa_by_clause, texts)) == [ipa_by_clause(text) for text in texts]


@pytest.mark.parametrize("folder", ["语音 café", "long" * 30], ids=["not ASCII", "long"])
def test_it_starts_from_any_folder(tmp_path, folder):
    assert output_with(copy_of_data(tmp_path / folder)) == ascii(["həlˈoʊ"])


@pytest.mark.parametrize("name", ["phontab", "en_dict"])
def test_missing_data_is_an_error_and_not_an_exit(tmp_path, name):
    data = copy_of_data(tmp_path)
    (data / name).unlink()
    assert "espeak-ng cannot start" in output_with(data)
