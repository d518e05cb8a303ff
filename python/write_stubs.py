"""Writes the stubs of the functions that are made from the table of commands.

Run it after a command or a flag changes; a test fails until then.
"""

import subprocess
import sys
import textwrap
from inspect import Parameter
from pathlib import Path

import mexlab
from mexlab._commands import COMMANDS, Command, identifier

PACKAGE = Path(__file__).parent / "mexlab"


def declaration(command: Command) -> str:
    parts, starred = [], False
    for parameter, _ in command.parameters():
        if parameter.kind is Parameter.KEYWORD_ONLY and not starred:
            parts.append("*")
        starred |= parameter.kind is not Parameter.POSITIONAL_OR_KEYWORD
        star = "*" if parameter.kind is Parameter.VAR_POSITIONAL else ""
        default = "" if parameter.default is Parameter.empty else f" = {parameter.default}"
        parts.append(f"{star}{parameter.name}: {parameter.annotation}{default}")
    doc = "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in command.doc().splitlines())
    name, result = identifier(command.name.split()[-1]), command.result.__name__
    return f"def {name}({', '.join(parts)}) -> {result}:\n" + textwrap.indent(f'r"""{doc}\n"""\n', "    ")


def stubs() -> dict[Path, str]:
    """The content of each stub file."""
    files = {}
    groups = sorted({command.name.rpartition(" ")[0] for command in COMMANDS})
    for group in groups:
        lines = ["# Written by python/write_stubs.py.", "import os", "from typing import Any, Literal", ""]
        lines.append("from ._request import Observer")
        commands = [each for each in COMMANDS if each.name.rpartition(" ")[0] == group]
        for result in {command.result for command in commands}:
            if group or result.__module__ != "mexlab":
                lines.append(f"from .results import {result.__name__}")
        if not group:
            lines.append("from . import results as results")
            lines += [f"from . import {other} as {other}" for other in groups if other]
            for module in ("_errors", "_game", "_results", "_rules"):
                classes = [name for name in sorted(vars(mexlab)) if name[0].isupper()]
                own = [
                    name
                    for name in classes
                    if f"class {name}" in (PACKAGE / f"{module}.py").read_text("utf-8")
                ]
                lines += [f"from .{module} import {name} as {name}" for name in own]
            lines.append("__version__: str")
        lines += [declaration(each) for each in commands]
        path, text = PACKAGE / f"{group or '__init__'}.pyi", "\n".join(lines)
        for tidy in (["check", "--fix-only", "--quiet"], ["format"]):
            ruff = [sys.executable, "-m", "ruff", *tidy, "--stdin-filename", str(path)]
            text = subprocess.run(ruff, input=text, capture_output=True, encoding="utf-8", check=True).stdout
        files[path] = text
    return files


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text, "utf-8")
