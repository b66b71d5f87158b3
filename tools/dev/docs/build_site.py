#!/usr/bin/env python3
"""Builds the Doxygen site, and reports Doxygen's warnings and the site's dead links."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import course
import doxygen_input
import doxygen_output
import links
import navigation

THEME_FILE = "doxygen-awesome.css"
THEME_FOLDERS = ["/usr/share/doxygen-awesome-css", "/usr/local/share/doxygen-awesome-css"]


def find_theme() -> Path | None:
    """DOXYGEN_AWESOME names the theme's folder, or is "none" for a plain site."""
    chosen = os.environ.get("DOXYGEN_AWESOME")
    if chosen == "none":
        return None
    files = [Path(folder, THEME_FILE) for folder in ([chosen] if chosen else THEME_FOLDERS)]
    theme = next((file for file in files if file.is_file()), None)
    if chosen and not theme:
        raise course.DocsError(f"DOXYGEN_AWESOME={chosen} holds no {THEME_FILE}")
    return theme


def copy(root: Path, file: Path, folder: Path) -> None:
    target = folder / file.relative_to(root)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


def stage_pages(root: Path, stage: Path, site: Path) -> None:
    """Converts the pages, and whatever else they link to."""
    waiting, done = set(course.pages(root)), set()
    while waiting:
        file = waiting.pop()
        done.add(file)
        if file.suffix in doxygen_input.PICTURES:
            copy(root, file, site)
            continue
        page = doxygen_input.Page(root, file)
        staged = stage / f"{navigation.page_name(root, file)}.md"
        staged.write_text(page.converted(), encoding="utf-8")
        waiting |= page.linked - done


def stage_frame(root: Path, stage: Path, theme: Path | None) -> None:
    """Copies what surrounds each page, with the menu filled in."""
    shutil.copytree(root / "docs/site", stage / "site")
    header = stage / "site/header.html"
    header.write_text(course.read(header).replace("<!-- menu -->", navigation.menu(root)),
                      encoding="utf-8")
    (stage / "site/theme.css").write_text(course.read(theme) if theme else "", encoding="utf-8")


def build(root: Path, output: Path) -> list[str]:
    """Writes output/html, and returns the warnings."""
    theme = find_theme()
    if not theme:
        print("Building a plain site. For the theme, install the package doxygen-awesome-css.")
    # Doxygen runs in a copy and sees relative paths only, so no path of this machine gets in.
    stage, site = output / "input", output / "html"
    for folder in (stage, site):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    for source in doxygen_input.listed_sources(root):
        copy(root, source, stage)
    stage_pages(root, stage, site)
    stage_frame(root, stage, theme)
    done = subprocess.run(["doxygen", str(root / "docs/Doxyfile")], cwd=stage, check=False,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise course.DocsError(f"Doxygen failed:\n{done.stdout}")
    names = [navigation.page_name(root, page) + ".html" for page in course.pages(root)]
    doxygen_output.finish(site, stage, names)
    return done.stdout.replace(f"{stage}{os.sep}", "").splitlines() + list(links.dead_in_site(site))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=course.ROOT, help="the course's folder")
    parser.add_argument("--output", type=Path, default=course.ROOT / "build/docs",
                        help="the folder whose html/ and input/ are written anew")
    parser.add_argument("--strict", action="store_true", help="fail if there is a warning")
    arguments = parser.parse_args()
    if not shutil.which("doxygen"):
        print("Skipped: the site needs the package doxygen", file=sys.stderr)
        return 77
    output = arguments.output.resolve()
    try:
        warnings = build(arguments.root.resolve(), output)
    except (course.DocsError, OSError) as error:
        print(f"Cannot build the site: {error}", file=sys.stderr)
        return 1
    for warning in warnings:
        print(warning, file=sys.stderr)
    print(f"Open {(output / 'html/index.html').as_uri()}")
    return 1 if warnings and arguments.strict else 0


if __name__ == "__main__":
    sys.exit(main())
