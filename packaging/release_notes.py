"""Prints the changelog's section for a tag such as v0.2.0. It fails unless the tag names the version being built."""

import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def notes(tag: str, version: str, changelog: str) -> str:
    if tag != f"v{version}":
        sys.exit(f"The tag is {tag}, but pyproject.toml has the version {version}.")
    section = re.search(rf"^## {re.escape(version)}\n(.*?)(?=^## |\Z)", changelog, re.MULTILINE | re.DOTALL)
    return section[1].strip() if section else sys.exit(f"CHANGELOG.md has no section for {version}.")


if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    sys.stdout.buffer.write(notes(sys.argv[1], project["version"], (ROOT / "CHANGELOG.md").read_text("utf-8")).encode())
