"""What the modelled clock claims: the times that were measured on the GPU of each profile."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from typing import Iterator, Sequence

from harness import ROOT, Bench, Claim, Failed, Row, at_most
from model_cases import LAPTOP, MEASURED, OTHERS, SCHEDULES, Times, times_of

PROFILES = sorted(path.stem for path in MEASURED.glob("*.json"))
GAIN = 1.08  # a smaller speed-up counts as none


def modelled_by(bench: Bench, profile: str) -> Bench:
    return Bench(bench.build, bench.backend, {"HIP_LESSONS_CPU_MODEL": profile})


def measured(profile: str, case: str) -> Times:
    stored = json.loads((MEASURED / f"{profile}.json").read_text(encoding="utf-8"))
    return dict(stored["median_ms"][case])


def same_verdict(ours: float, theirs: float) -> bool:
    """Figures that are within 5% of each other agree, even if the threshold lies between them."""
    return (ours > GAIN) == (theirs > GAIN) or abs(ours / theirs - 1) <= 0.05


def speedups(name: str, model: Times, gpu: Times) -> Iterator[Row]:
    for table, rows in gpu.items():
        baseline, *variants = rows
        for row in variants:
            ours, theirs = (times[table][baseline] / times[table][row] for times in (model, gpu))
            what = row if len(gpu) == 1 or table in row else f"{table}, {row}"
            yield Row(f"{name}: {what}", ours, "x", f"measured {theirs:.3g}x",
                      "within 20%, same verdict",
                      abs(ours / theirs - 1) <= 0.2 and same_verdict(ours, theirs))


def verdicts(name: str, model: Times, gpu: Times) -> Iterator[Row]:
    """Lesson 02 claims only that one thing is much slower than another."""
    waiting = "hipMemcpy of 4 bytes, right after"
    for verdict, table, slow, quick in [
            ("the launch returns at once", "calls", waiting, "launch"),
            ("the copy waits", "calls", waiting, "hipMemcpy of 4 bytes, device idle"),
            ("tiled beats naive", "transpose", "naive", "tiled")]:
        if table in gpu:
            ours, theirs = (times[table][slow] / times[table][quick] for times in (model, gpu))
            yield Row(f"{name}: {verdict}", ours, "x", f"measured {theirs:.3g}x", "same verdict",
                      same_verdict(ours, theirs))


def schedules(name: str, model: Times, gpu: Times) -> Iterator[Row]:
    for kind, least, most, target in [("copies", 0.8, 1.2, "within 20%"),
                                      ("kernels", 0.5, 2, "within 2x")]:
        for row, theirs in gpu[kind].items():
            ours = model[kind][row]
            yield Row(f"{name}: {row}", ours, " ms", f"measured {theirs:.3g} ms", target,
                      least <= ours / theirs <= most)


def accuracy(profile: str, cases: Sequence[str], bench: Bench) -> Iterator[Row]:
    for case in cases:
        compare = schedules if case == SCHEDULES else verdicts if case[:2] == "02" else speedups
        yield from compare(f"{profile}, {case}", times_of(modelled_by(bench, profile), case, 1),
                           measured(profile, case))


def under_load(bench: Bench) -> Iterator[Row]:
    def all_times() -> list[float]:
        tables = [times_of(modelled_by(bench, "h200"), case, 1) for case in LAPTOP]
        return [each for times in tables for rows in times.values() for each in rows.values()]

    idle = all_times()
    with ExitStack() as stack:
        for _ in range(4):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        loaded = all_times()
    change = max(abs(one / other - 1) for one, other in zip(loaded, idle))
    yield at_most("model, largest change beside four busy processes", 100 * change, 5, "%",
                  f"of {len(idle)} modelled times")


def course(bench: Bench) -> Iterator[Row]:
    start = time.monotonic()
    result = subprocess.run([str(ROOT / "tools" / "run-course"), str(bench.build), "", ""],
                            env=modelled_by(bench, "h200").environment,
                            capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise Failed(f"make run: {result.stderr.strip()}")
    yield at_most("model, make run once it is built", time.monotonic() - start, 60, " s",
                  f"on {len(os.sched_getaffinity(0))} cores")


CLAIMS: list[tuple[str, Claim]] = [
    *((f"model-{name}", partial(accuracy, name, [*LAPTOP, *OTHERS, SCHEDULES]))
      for name in PROFILES),
    ("model-load", under_load),
    ("model-course", course),
]
