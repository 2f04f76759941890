"""Maps each command and action to the function that runs it."""

import argparse
import pkgutil
from collections.abc import Callable, Mapping

from hwamei.cli.progress import TerminalJob
from hwamei.studio.core import Studio

Command = Callable[[Studio, argparse.Namespace, TerminalJob], int | None]
"""Returns the exit status, or None for success."""

COMMANDS: Mapping[tuple[str, str | None], str] = {
    ("clone", None): "clone:clone",
    ("say", None): "say:say",
    ("read", None): "read:read",
    ("documents", None): "documents:show",
    ("documents", "add"): "documents:add",
    ("documents", "text"): "documents:text",
    ("documents", "history"): "documents:history",
    ("documents", "rename"): "documents:rename",
    ("documents", "delete"): "documents:delete",
    ("documents", "restore"): "documents:restore",
    ("voices", None): "voices:show",
    ("voices", "rename"): "voices:rename",
    ("voices", "delete"): "voices:delete",
    ("voices", "restore"): "voices:restore",
    ("voices", "export"): "voices:export",
    ("voices", "import"): "voices:import_file",
    ("voices", "refine"): "voices:refine",
    ("voices", "recordings"): "voices:recordings",
    ("voices", "set"): "voices:change",
    ("voices", "design"): "voices:design",
    ("pronunciations", None): "pronunciations:show",
    ("pronunciations", "add"): "pronunciations:add",
    ("pronunciations", "remove"): "pronunciations:remove",
    ("pronunciations", "export"): "pronunciations:export",
    ("pronunciations", "import"): "pronunciations:import_file",
    ("models", None): "models:show",
    ("models", "install"): "models:install",
    ("models", "verify"): "models:verify",
    ("models", "remove"): "models:remove",
    ("models", "connect"): "models:connect",
    ("models", "disconnect"): "models:disconnect",
    ("serve", None): "serve:serve",
    ("install", None): "desktop:install",
    ("uninstall", None): "desktop:uninstall",
    ("menu", "add"): "desktop:add_to_menu",
    ("menu", "remove"): "desktop:remove_from_menu",
}


def load_command(name: str, action: str | None) -> Command:
    """Imports the command's module, and no other's."""
    command: Command = pkgutil.resolve_name(f"hwamei.cli.{COMMANDS[name, action]}")
    return command
