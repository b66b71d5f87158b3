"""What the CPU backend, the build and the tools claim. These need no GPU."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator, Sequence

from harness import ROOT, Bench, Claim, Failed, Row, at_most


def output_of(command: Sequence[str], folder: Path = ROOT) -> str:
    # Without the settings of the `make bench` that started this.
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("MAKE", "MFLAGS", "LESSON", "ARGS", "CMAKE_ARGS"))}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failed(f"{' '.join(command)}: {done.stderr.strip()}")
    return done.stdout


def cpu_kernels(bench: Bench) -> Iterator[Row]:
    times = json.loads(output_of([str(bench.build / "bin" / "cpu_speed")]))
    for kernel, limit in (("saxpy", 1.5), ("reduction", 56)):
        kernel_ms, loop_ms = times[f"{kernel}_ms"], times[f"{kernel}_loop_ms"]
        yield at_most(f"CPU backend, {kernel}, time over a host loop", kernel_ms / loop_ms, limit,
                      "x", f"{kernel_ms:.4g} ms; host loop {loop_ms:.4g} ms")


def memory(bench: Bench) -> Iterator[Row]:
    """On the CPU backend, device arrays are resident too, so one figure covers both memories."""
    size_mib = 128
    arrays = {"02_memory": 4, "02_memory_shared": 4, "03_streams": 8, "04_async_overlap": 3,
              "04_async_overlap_pipeline": 4, "05_events": 6, "06_pinned_memory": 5,
              "06_pinned_memory_staging": 3}
    light = {"03_streams": ["--steps", "1"], "05_events": ["--iterations", "1"]}
    growth = {}
    for program, count in arrays.items():
        small, large = (bench.lesson(program, "--size", f"{size}M", "--repeat", "1",
                                     *light.get(program, [])).peak_bytes
                        for size in (16, 16 + size_mib))
        growth[program] = (large - small) / (count * size_mib * 2**20)
    worst = max(growth, key=lambda program: growth[program])
    yield at_most("Lessons 02 to 06, memory over their arrays", growth[worst], 1.1, "x",
                  f"growth from 16 to {16 + size_mib} MiB; most in {worst}")


def build_times(_: Bench) -> Iterator[Row]:
    def seconds(*goal: str) -> float:
        start = time.perf_counter()
        output_of(["make", "BACKEND=cpu", *goal], copy)
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "hip-lessons"
        shutil.copytree(ROOT, copy, symlinks=True,
                        ignore=shutil.ignore_patterns("build", ".*", "workspace", "site.mk"))
        cores = f"{os.cpu_count()} cores"
        yield at_most("A first make run", seconds("run"), 120, " s", cores)
        rebuilds = {}
        for source in sorted(copy.glob("[0-9][0-9]_*/main.hip")):
            source.touch()
            rebuilds[source.parent.name] = seconds(source.parent.name)
        worst = max(rebuilds, key=lambda lesson: rebuilds[lesson])
        yield at_most("Rebuilding a lesson", rebuilds[worst], 8, " s", f"{cores}; most in {worst}")


def tool(name: str) -> Claim:
    """The benchmark that lies beside a tool, and prints its rows as JSON."""
    def claim(bench: Bench) -> Iterator[Row]:
        script = ROOT / "tools" / "dev" / name / "bench.py"
        for row in json.loads(output_of([sys.executable, "-B", str(script), str(bench.build)])):
            yield Row(**row)
    return claim


CLAIMS: list[tuple[str, Claim]] = [
    ("runtime", cpu_kernels),
    ("memory", memory),
    ("build", build_times),
    ("hip-check", tool("checker_bench")),
    ("timeline", tool("timeline")),
]
