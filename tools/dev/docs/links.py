"""Finds dead links, anchors and images, in the Markdown pages and in the built site."""

from __future__ import annotations

import html
import re
from pathlib import Path
from typing import Iterator

import course
import markdown


def fault_of(root: Path, page: Path, target: str) -> str | None:
    file, anchor = markdown.destination(page, target)
    if root not in (file, *file.parents):
        return "leads out of the project"
    if not file.exists():
        return "leads to no file"
    if not anchor:
        return None
    if file.suffix == ".md":
        return None if anchor in markdown.anchors(course.read(file)) else "leads to no heading"
    line = re.fullmatch(r"L(\d+)(?:-L\d+)?", anchor)
    if line and file.is_file() and 1 <= int(line[1]) <= course.read(file).count("\n"):
        return None
    return "leads to no line"


def dead_in_markdown(root: Path, pages: list[Path]) -> Iterator[str]:
    for page in pages:
        for line, target in markdown.links(course.read(page)):
            fault = None if markdown.is_external(target) else fault_of(root, page, target)
            if fault:
                yield f"{page.relative_to(root)}:{line}: {target} {fault}"


def attributes(text: str, names: str) -> Iterator[tuple[str, str, str]]:
    """The tag, name and value of each attribute that is one of `names`."""
    for tag, rest in re.findall(r"<(\w+)(\s[^<>]*)>", text):
        for name, value in re.findall(rf'\s({names})="([^"]*)"', rest):
            yield tag, name, html.unescape(value)


def dead_in_site(site: Path) -> Iterator[str]:
    """Also reports whatever a page would load from the network."""
    texts = {page: course.read(page) for page in sorted(site.rglob("*.html"))}
    anchors = {page: {value for _, _, value in attributes(text, "id|name")}
               for page, text in texts.items()}
    for page, text in texts.items():
        for tag, _, target in sorted(set(attributes(text, "href|src|data"))):
            if markdown.is_external(target):
                if tag != "a":
                    yield f"{page.name}: loads {target} from the network"
                continue
            file, anchor = markdown.destination(page, target)
            if site not in file.parents or not file.is_file():
                yield f"{page.name}: {target} leads to no file"
            elif anchor and anchor not in anchors.get(file, ()):
                yield f"{page.name}: {target} leads to no anchor"
