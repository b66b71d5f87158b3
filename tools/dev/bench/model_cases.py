"""The runs by which the modelled clock is judged, and how to make them on a GPU or on the model.

On a GPU, `model_cases.py BUILD BACKEND FILE` stores their times. See docs/dev/model.md.
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Dict

from harness import ROOT, Bench, Failed

MEASURED = ROOT / "docs" / "results" / "model"

# The options that `make run` uses with no GPU.
LAPTOP = [
    "02_memory_shared --size 4M",
    "03_streams --size 8M --steps 50000",
    "03_streams_waiting --steps 50000",
    "04_async_overlap --size 16M --steps 2",
    "04_async_overlap_pipeline --size 16M --steps 2",
    "05_events --size 8M",
    "06_pinned_memory_staging --size 64M --threads 2",
    "07_stream_priorities --blocks 128 --steps 200",
    "09_graphs",
]
# What a learner may change them to.
OTHERS = [
    "02_memory --size 400000100",
    "02_memory_shared --size 64M",
    "03_streams --size 8M --steps 150000",
    "04_async_overlap --size 16M --steps 2 --streams 2",
    "04_async_overlap --size 16M --steps 32 --streams 16",
    "04_async_overlap --size 8M --steps 128 --precision f32",
    "04_async_overlap_pipeline --size 16M --steps 2 --chunks 256",
    "04_async_overlap_pipeline --size 128M --steps 4",
    "05_events --size 32M",
    "06_pinned_memory_staging --size 256M --threads 8",
    "07_stream_priorities --blocks 64 --steps 600",
    "09_graphs --rounds 2 --steps 20",
]
SCHEDULES = "model_schedules"

# Milliseconds by table and row. A table that reports speed-ups has its baseline first.
Times = Dict[str, Dict[str, float]]


def times_of(bench: Bench, case: str, repeat: int) -> Times:
    if case == SCHEDULES:
        return schedules(bench, repeat)
    result = bench.lesson(*case.split(), "--repeat", str(repeat))
    return {table["id"]: {next(iter(row.values())): row["median_ms"] for row in table["rows"]}
            for table in result.data["tables"]
            if table["id"] == "calls" or "speed_up" in table["rows"][0]}


def schedules(bench: Bench, repeat: int) -> Times:
    command = [str(ROOT / "tools" / "launch"), str(bench.build / "bin" / SCHEDULES), str(repeat)]
    result = subprocess.run(command, env=bench.environment, capture_output=True, text=True,
                            check=False)
    if result.returncode != 0:
        raise Failed(f"{SCHEDULES}: {result.stderr.strip()}")
    times: Times = {}
    for kind, median_ms, name in (line.split(" ", 2) for line in result.stdout.splitlines()):
        times.setdefault(kind, {})[name] = float(median_ms)
    return times


def store(bench: Bench, file: Path) -> None:
    """The cases take turns, five times over, since a link that is shared drifts."""
    cases = [*LAPTOP, *OTHERS, SCHEDULES]
    rounds = [{case: times_of(bench, case, 5) for case in cases} for _ in range(5)]
    medians = {case: {table: {row: statistics.median(each[case][table][row] for each in rounds)
                              for row in rows} for table, rows in rounds[0][case].items()}
               for case in cases}
    file.write_text(json.dumps({"device": bench.device, "median_ms": medians}, indent=1) + "\n",
                    encoding="utf-8")


if __name__ == "__main__":
    store(Bench(Path(sys.argv[1]).resolve(), sys.argv[2]), Path(sys.argv[3]))
