from support.commands import run, spawn  # noqa: F401
