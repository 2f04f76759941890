"""The command line. Each command's module is imported only when it runs, so that `--help` answers at once."""

from hwamei.cli.entry import main

__all__ = ["main"]
