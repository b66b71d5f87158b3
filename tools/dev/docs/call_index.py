"""Writes docs/calls.md: which lessons use each HIP call."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import Iterable

import course
from cpp_source import code_only

CALL = re.compile(r"\b(hip[A-Z]\w*|__(?:syncthreads|threadfence|shfl)\w*|atomic[A-Z]\w*)\s*\(")
# These look like calls in `hipStream_t(x)` and `hipError_t (*f)()`.
TYPE_SUFFIX = "_t"
INTRODUCTION = """\
# Index of HIP calls

Each call that the course uses, with the lesson that explains it and the programs that make it.
`make refresh-docs` writes this page from the sources and from the lessons' lists of calls shown.

| Call | Explained in | Used in |
|---|---|---|
"""


def calls_in(source: Path) -> set[str]:
    found = CALL.findall(code_only(course.read(source)))
    return {call for call in found if not call.endswith(TYPE_SUFFIX)}


def calls_shown(readme: Path) -> list[str]:
    """The calls that a README lists under its heading "Calls shown"."""
    section = re.search(r"^## Calls shown\n(.*?)(?=^## |\Z)", course.read(readme), re.M | re.S)
    return re.findall(r"`(\w+)`", section[1]) if section else []


def add_uses(uses: dict[str, list[str]], calls: Iterable[str], label: str, target: str) -> None:
    for call in calls:
        uses[call].append(f"[{label}](../{target})")


def page(root: Path) -> str:
    shown: dict[str, list[str]] = defaultdict(list)
    used: dict[str, list[str]] = defaultdict(list)
    for lesson in course.lessons(root):
        number, readme = lesson.name[:2], lesson / "README.md"
        if readme.is_file():
            add_uses(shown, calls_shown(readme), number, f"{lesson.name}/README.md")
        for source in course.programs(lesson):
            label = number if source.stem == "main" else f"{number} {source.stem}"
            add_uses(used, calls_in(source), label, f"{lesson.name}/{source.name}")
    return INTRODUCTION + "".join(
        f"| `{call}` | {', '.join(shown[call]) or '-'} | {', '.join(used[call])} |\n"
        for call in sorted(used, key=lambda call: (not call.startswith("hip"), call.lower())))
