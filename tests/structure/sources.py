"""The project's C++ files, and which of them include which."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/dev/docs"))
from cpp_source import code_only  # noqa: E402

# Every folder that some target has on its include path.
SEARCHED = ("common", "backends/cpu/include", "backends/cpu", "backends/cpu/compiler", "checker",
            "tools", "tools/grader", "tools/support", "tests/checker", "tests/conformance")


def files(*patterns):
    """The C++ files that match, without the links that are kept for release 1.0."""
    found = {path for pattern in patterns for path in ROOT.glob(pattern)}
    return sorted(path for path in found if path.suffix in (".hip", ".cpp", ".hpp", ".h")
                  and path.resolve() == path)


def name(path):
    return path.relative_to(ROOT).as_posix()


def code(path):
    """The file without its comments and literals."""
    return code_only(path.read_text())


def included(path):
    """Each header that a file names, and the project's file of that name, if there is one."""
    for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.M):
        places = [path.parent / header, *(ROOT / folder / header for folder in SEARCHED)]
        yield header, next((place.resolve() for place in places if place.is_file()), None)
