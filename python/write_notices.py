"""Writes LICENSE-THIRD-PARTY: the licences of the crates in the command and the wheel."""

from __future__ import annotations

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "LICENSE-THIRD-PARTY"

HEADING = """\
The mexlab command and Python package hold code from the crates below, and the DejaVu Sans font (see
LICENSE-DejaVu). Where a crate offers a choice, it is used under the licence shown. Crates that share a
licence text are listed above it, each with its own copyright notice.
"""

COPYRIGHT = re.compile(r"^[ \t]*(?:Copyright|©)[ \t]+(?!\[|\{|License|HOLDER|notice|and\b).*$\n?", re.M)


def _cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--quiet"]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, encoding="utf-8").stdout


def _files(folder: Path, choice: str) -> list[Path]:
    """The licence files that apply. Of a choice of licences, that is the MIT one."""
    named = re.compile("licen[sc]e|copying|notice", re.I)
    files = sorted(path for path in folder.iterdir() if path.is_file() and named.match(path.name))
    mit = [path for path in files if "MIT" in path.name.upper()]
    return mit if mit and " AND " not in choice else files


def notices() -> str:
    """The text of the file, for the crates in Cargo.lock."""
    selection = "--package mexlab-python --target all --edges normal,no-proc-macro --prefix none"
    used = {tuple(line.split()[:2]) for line in _cargo("tree", *selection.split()).splitlines()}
    packages = json.loads(_cargo("metadata", "--format-version", "1"))["packages"]
    texts: dict[str, str] = {}
    holders: dict[str, list[str]] = defaultdict(list)
    bare = []
    for package in packages:
        if package["source"] is None or (package["name"], f"v{package['version']}") not in used:
            continue
        title = f"{package['name']} ({package['license']})"
        files = _files(Path(package["manifest_path"]).parent, package["license"] or "")
        for path in files:
            text = path.read_text(encoding="utf-8")
            body = COPYRIGHT.sub("", text).strip("\n")
            key = re.sub(r"\W+", " ", body).strip().lower()
            texts.setdefault(key, "\n".join(line.rstrip() for line in body.splitlines()))
            holders[key].append("\n    ".join([title, *(line.strip() for line in COPYRIGHT.findall(text))]))
        if not files:
            authors = (re.sub(r" <.*>", "", author) for author in package["authors"])
            bare.append("\n    ".join([title, *authors]))
    sections = ["\n".join(sorted(set(holders[key]))) + "\n\n" + text for key, text in texts.items()]
    sections.append(
        "These crates name their licence and ship no text of it:\n\n" + "\n".join(sorted(set(bare)))
    )
    return HEADING + "".join(f"\n{'=' * 100}\n{section}\n" for section in sections)


if __name__ == "__main__":
    NOTICES.write_text(notices(), encoding="utf-8")
