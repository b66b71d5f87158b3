"""What lessons 07 to 10 and the CuPy twin of lesson 04 claim on a GPU."""

from __future__ import annotations

import sys
from typing import Iterator

from harness import ROOT, Bench, Claim, Row, Skipped, at_least, at_most


def priorities(bench: Bench) -> Iterator[Row]:
    gain, times = bench.lesson("07_stream_priorities").versus("latency", "high", "normal")
    yield at_least("07 urgent kernel at high priority", gain, 50, "x", times)


def signals(bench: Bench) -> Iterator[Row]:
    result = bench.lesson("08_signals", "--repeat", "21")
    gain, times = result.versus("round_trips", "signal", "launch and synchronise")
    trips = result.data["options"]["trips"]
    yield at_least("08 round trip by signal", gain, 4, "x", f"{trips} trips: {times}")


def graphs(bench: Bench) -> Iterator[Row]:
    gain, times = bench.lesson("09_graphs").versus("launches", "graph", "call by call")
    yield at_least("09 1,000 tiny kernels as a graph", gain, 5, "x", times)


def halo(bench: Bench) -> Iterator[Row]:
    result = bench.lesson("10_halo_exchange", ranks=1)
    blocking, overlapped, alone = (
        result.value("steps", row) for row in ("blocking", "overlapped", "no exchange"))
    if blocking <= alone:
        raise Skipped("the exchange took no measurable time, so there is nothing to hide")
    yield at_least("10 share of the exchange that is hidden",
                   100 * (blocking - overlapped) / (blocking - alone), 90, "%",
                   f"{overlapped:.4g} ms; blocking {blocking:.4g} ms; no exchange {alone:.4g} ms")


def cupy_twin(bench: Bench) -> Iterator[Row]:
    if not bench.on_gpu:
        raise Skipped("the CuPy twin needs a GPU backend")
    arguments = ["--size", "1G", "--repeat", "5"]
    script = ROOT / "04_async_overlap" / "cupy_twin.py"
    python = bench.run([sys.executable, str(script), *arguments])
    cpp = bench.lesson("04_async_overlap", *arguments)
    for precision in ("f32", "f64"):
        for table, row in ((f"{precision}_kernel", "kernel alone"), (precision, "chunk by chunk")):
            python_ms, cpp_ms = python.value(table, row), cpp.value(table, row)
            yield at_most(f"04 CuPy, 1 GiB, {precision} {row}, time over C++", python_ms / cpp_ms,
                          1.05, "x", f"{python_ms:.4g} ms; C++ {cpp_ms:.4g} ms")


CLAIMS: list[tuple[str, Claim]] = [
    ("07_stream_priorities", priorities),
    ("08_signals", signals),
    ("09_graphs", graphs),
    ("10_halo_exchange", halo),
    ("04_async_overlap_cupy", cupy_twin),
]
