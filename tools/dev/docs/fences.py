"""Fills the fences that follow `<!-- excerpt: FILE NAME -->` and `<!-- output: PROGRAM -->`."""

from __future__ import annotations

import re
from pathlib import Path

from course import DocsError, read
from cpp_source import Definition, definitions

MARKER = re.compile(r"^<!-- *(?P<kind>excerpt|output):(?P<words>[^\n]*?)-->\n"
                    r"(?:(?P<opening>```\w+\n)(?P<body>(?:(?!```)[^\n]*\n)*)```$)?", re.M)
TIMELINES = re.compile(r"(?:^Timeline: (?:.+\n)+\n)+", re.M)


def excerpt(page: Path, words: list[str]) -> tuple[Path, Definition]:
    """The source and the definition that the words of an excerpt marker name."""
    if len(words) not in (1, 2):
        raise DocsError("write <!-- excerpt: FILE NAME --> or <!-- excerpt: FILE -->")
    file, name = words[0], words[-1]
    source = page.parent / file
    if not source.is_file():
        raise DocsError(f"there is no file {file}")
    if len(words) == 1:
        return source.resolve(), Definition(name, 1, read(source))
    defined = definitions(read(source))
    matches = [definition for definition in defined if definition.name == name]
    if not matches:
        names = ", ".join(definition.name for definition in defined)
        raise DocsError(f"{file} does not define {name} at its top level, only: {names}")
    if len(matches) > 1:
        raise DocsError(f"{file} defines {name} more than once; rename one")
    return source.resolve(), matches[0]


def output(root: Path, words: list[str]) -> str:
    """A program's output. Pages show its timeline as a figure, so that is cut unless `whole`."""
    if not words or words[1:] not in ([], ["whole"]):
        raise DocsError("write <!-- output: PROGRAM --> or <!-- output: PROGRAM whole -->")
    result = Path("docs", "results", words[0] + ".txt")
    if not (root / result).is_file():
        raise DocsError(f"there is no {result}; capture it on a GPU")
    text = read(root / result).strip("\n") + "\n"
    return text if words[1:] else TIMELINES.sub("[The text timeline is left out here.]\n\n", text)


def filled(root: Path, page: Path, problems: list[str]) -> str:
    """The page with fresh fences. One that cannot be filled stays, and is added to `problems`."""
    text = read(page)

    def fill(marker: re.Match[str]) -> str:
        words = marker["words"].split()
        try:
            if not marker["opening"]:
                raise DocsError("a fence must follow the marker")
            is_excerpt = marker["kind"] == "excerpt"
            body = excerpt(page, words)[1].text if is_excerpt else output(root, words)
        except DocsError as error:
            line = text.count("\n", 0, marker.start()) + 1
            problems.append(f"{page.relative_to(root)}:{line}: {error}")
            return marker.group()
        return text[marker.start():marker.start("body")] + body + "```"

    return MARKER.sub(fill, text)
