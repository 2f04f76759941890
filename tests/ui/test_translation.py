import runpy
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, QTranslator

from hwamei.errors import InputError, Message
from hwamei.ui import translation
from hwamei.ui.translation import CONTEXT, current_language, set_language, translated

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "translate.py"))
REMEDY = "run tools/translate.py"


@pytest.fixture
def chinese(qapp):
    set_language("zh")
    yield
    set_language("en")


def test_every_template_is_translated_with_its_placeholders():
    translations, templates = SCRIPT["read_translations"](), SCRIPT["collect_templates"]()
    assert [template for template in templates if not translations.get(template)] == [], REMEDY
    assert translations.keys() == set(templates), REMEDY
    for template, text in translations.items():
        assert SCRIPT["placeholders"](text) == SCRIPT["placeholders"](template), template


def test_the_compiled_file_is_current(qapp):
    translator = QTranslator()
    assert translator.load(str(SCRIPT["TRANSLATION"].with_suffix(".qm")))
    translations = SCRIPT["read_translations"]()
    assert {template: translator.translate(CONTEXT, template) for template in translations} == translations, REMEDY


def test_messages_within_messages_are_translated_and_the_users_text_is_not(chinese):
    problem = InputError("A voice needs a name.")
    message = Message("{name}: {problem}", name="Save {x}", problem=problem.message)
    assert translated(message) == "Save {x}：请给声音起一个名称。"


@pytest.mark.parametrize(("system", "expected"), [("zh_CN", "zh"), ("zh_TW", "zh"), ("en_GB", "en"), ("fr_FR", "en")])
def test_the_language_follows_the_system(chinese, monkeypatch, system, expected):
    monkeypatch.setattr(translation, "QLocale", type("Locale", (), {"system": lambda: QLocale(system)}))
    set_language("")
    assert current_language() == expected
