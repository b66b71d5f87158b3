"""How near the timeline's inferred times are to a profiler's."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Iterator

from harness import ROOT, Bench, Claim, Failed, Row, Skipped, at_most


def against_cupti(bench: Bench) -> Iterator[Row]:
    program = bench.build / "bin" / "timeline_cupti"
    if not program.exists():
        raise Skipped("it needs the nvidia backend and CUPTI, a part of the CUDA toolkit")
    done = subprocess.run(
        [sys.executable, "-B", str(ROOT / "tools" / "dev" / "timeline" / "against_cupti.py"),
         str(ROOT / "tools" / "launch"), str(program), "--size", "256M", "--repeat", "1"],
        cwd=bench.build, capture_output=True, text=True, check=False)
    if done.returncode in (2, 77):
        raise Skipped(done.stderr.partition("\n")[0])
    if done.returncode != 0:
        raise Failed(done.stderr.strip())
    start, end, uninferred = (max(run[key] for run in json.loads(done.stdout))
                              for key in ("start", "end", "uninferred_start"))
    yield at_most("Timeline of lesson 04, 256 MiB: worst start or end against CUPTI",
                  max(start, end), 5, "%",
                  f"of the run's length; starts {start:.2f}%, ends {end:.2f}%, "
                  f"starts without inference {uninferred:.0f}%")


CLAIMS: list[tuple[str, Claim]] = [("timeline", against_cupti)]
