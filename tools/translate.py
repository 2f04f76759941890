"""Brings the Chinese translation up to date with the source, and compiles it.

    python tools/translate.py               prints what is untranslated, as JSON with empty values
    python tools/translate.py FILLED.json   takes the translations from that JSON first

The .ts file can also be edited with Qt Linguist. The status is 1 while anything is untranslated.
"""

import ast
import json
import string
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from hwamei.models.catalogue import catalogue

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "app" / "hwamei"
TRANSLATION = ROOT / "resources" / "translations" / "zh_CN.ts"
CONTEXT = "hwamei"
# It passes on the licences, which are written in the catalogue.
_RELAY = SOURCE / "ui" / "translation.py"


def collect_templates() -> list[str]:
    """Collects the first argument of every `tr`, `Message` and error of Hwamei's, and the models' licences."""
    modules = {path: ast.parse(path.read_bytes()) for path in sorted(SOURCE.rglob("*.py"))}
    takers = {"tr", "Message", *_error_classes(list(modules.values()))}
    templates: dict[str, None] = {}
    for path, module in modules.items():
        calls = (node for node in ast.walk(module) if isinstance(node, ast.Call) and _name_of(node.func) in takers)
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            first = call.args[0] if call.args else None
            if isinstance(first, ast.Constant) and isinstance(first.value, str):
                templates[first.value] = None
            elif path != _RELAY and not (first and _name_of(first) == "template"):
                raise ValueError(f"{path}:{call.lineno}: a template must be a string literal")
    # A licence that is only an identifier, such as MIT, reads the same in every language.
    return [*templates, *dict.fromkeys(model.licence for model in catalogue().values() if " " in model.licence)]


def placeholders(template: str) -> set[tuple[str, str | None, str | None]]:
    return {(name, spec, conversion) for _, name, spec, conversion in string.Formatter().parse(template) if name}


def read_translations() -> dict[str, str]:
    messages = ElementTree.parse(TRANSLATION).iter("message") if TRANSLATION.exists() else ()
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def write_translations(translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language="zh_CN", sourcelanguage="en")
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = CONTEXT
    for template, translation in translations.items():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = template
        ElementTree.SubElement(message, "translation", {} if translation else {"type": "unfinished"}).text = translation
    ElementTree.indent(root)
    header = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    TRANSLATION.write_bytes(f"{header}{ElementTree.tostring(root, encoding='unicode')}\n".encode())


def main() -> int:
    known = read_translations()
    for name in sys.argv[1:]:
        known |= {template: text for template, text in json.loads(Path(name).read_bytes()).items() if text}
    translations = {}
    for template in collect_templates():
        text = known.get(template, "")
        translations[template] = text if placeholders(text) == placeholders(template) else ""
    write_translations(translations)
    subprocess.run([Path(sysconfig.get_path("scripts"), "pyside6-lrelease"), "-silent", TRANSLATION], check=True)
    missing = {template: "" for template, text in translations.items() if not text}
    sys.stdout.buffer.write(json.dumps(missing, ensure_ascii=False, indent=0).encode() + b"\n")
    return int(bool(missing))


def _error_classes(modules: list[ast.Module]) -> set[str]:
    classes = [node for module in modules for node in ast.walk(module) if isinstance(node, ast.ClassDef)]
    errors: set[str] = set()
    found = {"HwameiError"}
    while found:
        errors |= found
        found = {node.name for node in classes if errors & set(map(_name_of, node.bases))} - errors
    return errors


def _name_of(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


if __name__ == "__main__":
    sys.exit(main())
