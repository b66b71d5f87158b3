#!/usr/bin/env python3
"""Brings the excerpts and outputs in the Markdown pages up to date."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import course
import fences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="only these pages")
    parser.add_argument("--check", action="store_true", help="change nothing; fail if stale")
    arguments = parser.parse_args()
    root = course.ROOT
    problems: list[str] = []
    for page in [page.resolve() for page in arguments.pages] or course.pages(root):
        text = fences.filled(root, page, problems)
        if text == course.read(page):
            continue
        if arguments.check:
            problems.append(f"{page.relative_to(root)} is stale")
        else:
            page.write_text(text, encoding="utf-8")
            print(f"Refreshed {page.relative_to(root)}")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
