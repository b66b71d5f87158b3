"""Finds the top-level definitions of a C++ or HIP source."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterator

# A quote after a letter or digit is a digit separator, as in 1'000.
NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\])*"
                          |(?<!\w)'(?:\\.|[^'\\])*'""", re.S | re.X)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.M)
DECORATION = re.compile(r"template\s*<(?:[^<>]|<[^<>]*>)*>"
                        r"|(?:__launch_bounds__|__attribute__|alignas)\s*\((?:[^()]|\([^()]*\))*\)")
TYPE_NAME = re.compile(r"\s*(?:struct|class|union|enum(?:\s+class)?)\s+(\w+)")
OTHER_NAME = re.compile(r"(\w+)\s*[(={;\[]")


@dataclass(frozen=True)
class Definition:
    """A function, kernel, type or constant, with the comment above it."""

    name: str
    first_line: int
    text: str


def blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found.group()), text)


def code_only(source: str) -> str:
    """The source with comments and literals turned to spaces, so that positions still agree."""
    return blanked(NOT_CODE, source)


def statements(code: str) -> Iterator[tuple[int, int]]:
    """Where each statement at namespace level starts and ends."""
    depth = start = 0
    for mark in re.finditer(r"[{}();]", code):
        sign, end = mark.group(), mark.end()
        if depth == 0 and (sign == "}" or re.fullmatch(r"\s*namespace[\w\s:]*{", code[start:end])):
            start = end
            continue
        depth += (sign in "{(") - (sign in "})")
        if depth == 0 and (sign == ";" or sign == "}" and not re.match(r"\s*[;,]", code[end:])):
            yield end - len(code[start:end].lstrip()), end
            start = end


def name_of(statement: str) -> str | None:
    """What a statement defines. A declaration of what is defined elsewhere has no name."""
    statement = DECORATION.sub(" ", statement)
    if not re.search(r"[{=]|^[^(]*\[", statement):
        return None
    found = TYPE_NAME.match(statement) or OTHER_NAME.search(statement)
    return found.group(1) if found else None


def definitions(source: str) -> list[Definition]:
    code = blanked(DIRECTIVE, code_only(source))
    lines = source.split("\n")
    found = []
    for start, end in statements(code):
        name = name_of(code[start:end])
        if name:
            first, last = code.count("\n", 0, start), code.count("\n", 0, end)
            while first > 0 and lines[first - 1].startswith("//"):
                first -= 1
            found.append(Definition(name, first + 1, "\n".join(lines[first:last + 1]) + "\n"))
    return found
