#!/usr/bin/env python3
"""Times the drawing of 10^5 operations, and prints the rows as JSON.

Usage: bench.py CPU_BUILD_FOLDER, in which hip-check has been built.
"""
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Dict, List

ROOT = Path(__file__).resolve().parents[3]
KERNELS = 100_000
MOST_SECONDS = 2
MOST_KIB = 1024


def seconds_after_the_run(build: Path, options: List[str]) -> float:
    """How long hip-check goes on after the checked program has ended: analysis and drawing."""
    command = [str(build / "bin" / "hip-check"), str(ROOT / "tests" / "timeline" / "stalls.hip"),
               "-I", str(ROOT / "common"), *options, "--", str(KERNELS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout is not None
        process.stdout.readline()  # the program's one line, at its end
        start = time.perf_counter()
        _, findings = process.communicate()
    if process.returncode != 0:
        sys.exit(f"hip-check failed:\n{findings.decode(errors='replace')}")
    return time.perf_counter() - start


def row(name: str, value: float, unit: str, baseline: str, most: float) -> Dict[str, object]:
    return {"name": name, "value": round(value, 3), "unit": unit, "baseline": baseline,
            "target": f"at most {most} {unit}", "met": value <= most}


def main() -> int:
    if len(sys.argv) != 2 or not Path(sys.argv[1], "bin", "hip-check").exists():
        print(__doc__, file=sys.stderr)
        return 2
    build = Path(sys.argv[1])
    baseline = f"{seconds_after_the_run(build, []):.2f} s with no timeline"
    with tempfile.TemporaryDirectory() as folder:
        svg, trace = Path(folder, "timeline.svg"), Path(folder, "timeline.json")
        rows = [row(f"10^5 kernels joined by events: from the run's end to the {label}",
                    seconds_after_the_run(build, ["--timeline", str(path)]), "s", baseline,
                    MOST_SECONDS) for label, path in (("SVG", svg), ("trace", trace))]
        rows.append(row("10^5 kernels joined by events: size of the SVG", svg.stat().st_size / 1024,
                        "KiB", f"{trace.stat().st_size / 2**20:.0f} MiB as a trace", MOST_KIB))
    print(json.dumps(rows, indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main())
