#!/usr/bin/env python3
"""Lesson 04 in Python: one array all at once, and in chunks that overlap on several streams."""

import argparse
import json
import os
import re
import statistics
import sys
import time
from fractions import Fraction
from importlib import import_module
from typing import Any, Callable, Dict, List, NamedTuple, NoReturn

KERNEL = """
template <class T>
__global__ void take_roots(T* data, size_t n, int steps) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    const T x = data[i];
    T root = x;
    for (int step = 0; step < steps; ++step) root = (root + x / root) / 2;
    data[i] = root;
  }
}
"""
INPUT_PERIOD = 65521
cp: Any = None  # CuPy, imported after the options are read: --help works without it


class Chunk(NamedTuple):
    """A part of the array, and the stream that works on it."""

    h_in: Any
    d_data: Any
    h_out: Any
    steps: int
    kernel: Any
    stream: Any

    def upload(self) -> None:
        self.d_data.set(self.h_in, stream=self.stream)

    def launch(self) -> None:
        n = self.d_data.size
        arguments = (self.d_data, cp.uint64(n), cp.int32(self.steps))
        self.kernel((min((n + 255) // 256, 1 << 22),), (256,), arguments, stream=self.stream)

    def download(self) -> None:
        # Without blocking=False the host would wait here, and nothing would overlap.
        self.d_data.get(out=self.h_out, stream=self.stream, blocking=False)


def chunk_by_chunk(chunks: List[Chunk]) -> None:
    """With a single chunk on the null stream, this is also 'all at once'."""
    for chunk in chunks:
        chunk.upload()
        chunk.launch()
        chunk.download()


def stage_by_stage(chunks: List[Chunk]) -> None:
    for stage in (Chunk.upload, Chunk.launch, Chunk.download):
        for chunk in chunks:
            stage(chunk)


def with_transfers_ms(variant: Callable[[List[Chunk]], None], chunks: List[Chunk]) -> float:
    start = time.perf_counter()
    variant(chunks)
    cp.cuda.runtime.deviceSynchronize()  # so far the work was only queued
    return 1000 * (time.perf_counter() - start)


def kernel_alone_ms(whole: Chunk) -> float:
    start, end = cp.cuda.Event(), cp.cuda.Event()
    whole.upload()
    start.record(whole.stream)
    whole.launch()
    end.record(whole.stream)
    whole.download()
    whole.stream.synchronize()
    return float(cp.cuda.get_elapsed_time(start, end))


def measure(variants: Dict[str, Callable[[], float]], whole: Chunk, repeat: int) -> List[Any]:
    """Lets the variants take turns, verifies every run, and returns a table row for each."""
    root = x = whole.h_in[:INPUT_PERIOD]
    for _ in range(whole.steps):
        root = (root + x / root) / 2
    samples: Dict[str, List[float]] = {name: [] for name in variants}
    for _ in range(repeat + 1):
        for name, timed in variants.items():
            whole.h_out.view("u1").fill(0xFF)  # reads as NaN
            whole.d_data.view("u1").fill(0xFF)
            cp.cuda.runtime.deviceSynchronize()
            samples[name].append(timed())
            for first in range(0, whole.h_out.size, INPUT_PERIOD):
                part = whole.h_out[first:first + INPUT_PERIOD]
                if not (part == root[:part.size]).all():
                    stop(1, f"WRONG RESULT in '{name}', at or after element {first}")
    return [{"variant": name, "median_ms": statistics.median(ms), "min_ms": min(ms),
             "max_ms": max(ms)} for name, (_warm_up, *ms) in samples.items()]


def compare_variants(precision: str, options: argparse.Namespace) -> List[Dict[str, Any]]:
    dtype, c_type = {"f32": ("f4", "float"), "f64": ("f8", "double")}[precision]
    n = -(-options.size // cp.dtype(dtype).itemsize)
    h_in, h_out = (import_module("cupyx").empty_pinned(n, dtype) for _ in range(2))
    period = import_module("numpy").arange(1, INPUT_PERIOD + 1)
    for first in range(0, n, INPUT_PERIOD):
        h_in[first:first + INPUT_PERIOD] = period[:n - first]
    name = f"take_roots<{c_type}>"
    kernel = cp.RawModule(code=KERNEL, name_expressions=[name]).get_function(name)
    whole = Chunk(h_in, cp.empty(n, dtype), h_out, options.steps, kernel, cp.cuda.Stream.null)
    count = min(options.streams, n)
    parts = [slice(n * k // count, n * (k + 1) // count) for k in range(count)]
    chunks = [Chunk(h_in[part], whole.d_data[part], h_out[part], options.steps, kernel,
                    cp.cuda.Stream()) for part in parts]

    rows = measure({"all at once": lambda: with_transfers_ms(chunk_by_chunk, [whole]),
                    "chunk by chunk": lambda: with_transfers_ms(chunk_by_chunk, chunks),
                    "stage by stage": lambda: with_transfers_ms(stage_by_stage, chunks)},
                   whole, options.repeat)
    for row in rows:
        row["speed_up"] = rows[0]["median_ms"] / row["median_ms"]
    alone = measure({"kernel alone": lambda: kernel_alone_ms(whole)}, whole, options.repeat)
    return [{"id": precision, "rows": rows,
             "title": f"{precision}, with the transfers: {n} elements, {count} chunks"},
            {"id": f"{precision}_kernel", "rows": alone,
             "title": f"{precision}, without the transfers"}]


# From here on: what common/ does for the C++ lesson.


def stop(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


def size(text: str) -> int:
    match = re.fullmatch(r" *([0-9]+) *b? *| *([0-9]+\.?[0-9]*|\.[0-9]+) *([kmgtpe])(i?b)? *",
                         text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text}: expected a size such as 4096, 64k or 1.5G")
    unit = 1024 ** " kmgtpe".index(match[3] or " ")
    size_bytes = int(Fraction(match[1] or match[2]) * unit)
    if not 0 < size_bytes < 2**64:
        raise argparse.ArgumentTypeError(f"{text}: a size must be at least 1 byte, and fit 64 bits")
    return size_bytes


def count_up_to(most: int, least: int = 1) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not re.fullmatch("[0-9]+", text) or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text}: expected a whole number, {least} to {most}")
        return int(text)
    return count


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        stop(2, f"{self.prog}: {message}")


def parse_options() -> argparse.Namespace:
    parser = Parser(description=__doc__, allow_abbrev=False,
                    formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--size", type=size, default="256M", help="size of the array")
    add("--precision", choices=["both", "f32", "f64"], default="both", help="float, double or both")
    add("--streams", type=count_up_to(1024), default=4, help="streams, each with one chunk")
    add("--steps", type=count_up_to(100000), default=128, help="Newton steps per element")
    add("--repeat", type=count_up_to(100000), default=5, help="timed runs, after one warm-up")
    add("--device", type=count_up_to(1000000, 0), default=0, help="the device to run on")
    add("--json", metavar="FILE", help="also write the results as JSON")
    words: List[str] = []
    for word in sys.argv[1:]:  # the shell splits an unquoted "256 MiB" in two
        is_unit = re.fullmatch("b|[kmgtpe](i?b)?", word.lower())
        if is_unit and re.search(r"--size[= ]\S+$", " ".join(words)):
            word = f"{words.pop()} {word}"
        words.append(word)
    options = parser.parse_args(words)
    if (path := options.json) is not None:
        target = path if os.path.exists(path) else os.path.dirname(path) or "."
        if not path or os.path.isdir(path) or not os.access(target, os.W_OK):
            parser.error(f"cannot write '{path}'")
    return options


def select_device(device: int) -> Dict[str, str]:
    global cp
    try:
        cp = import_module("cupy")
        device_count = cp.cuda.runtime.getDeviceCount()
    except (ImportError, RuntimeError) as cause:
        stop(77, f"This needs a GPU and CuPy 13 or later, from https://cupy.dev ({cause}).")
    if device_count == 0 or int(cp.__version__.split(".")[0]) < 13:
        stop(77, f"This needs a GPU (found {device_count}) and CuPy 13 (found {cp.__version__}).")
    if device >= device_count:
        stop(2, f"--device {device}: no such device; found {device_count}, numbered from 0")
    cp.cuda.Device(device).use()
    # CuPy's pools would round the sizes up, and keep the memory afterwards.
    cp.cuda.set_allocator(None)
    cp.cuda.set_pinned_memory_allocator(None)
    found = cp.cuda.runtime.getDeviceProperties(device)
    arch = found.get("gcnArchName", b"").decode() or f"sm_{found['major']}{found['minor']}"
    return {"backend": "amd" if cp.cuda.runtime.is_hip else "nvidia",
            "device": found["name"].decode(), "architecture": arch}


def require_memory(size_bytes: int) -> None:
    with open("/proc/meminfo", encoding="ascii") as lines:
        host = next(1024 * int(line.split()[1]) for line in lines if "MemAvailable" in line)
    for kind, arrays, free in (("device", 1, cp.cuda.runtime.memGetInfo()[0]), ("host", 2, host)):
        if 1.03 * arrays * size_bytes > free:
            stop(2, f"--size needs {arrays * size_bytes >> 20} MiB of {kind} memory, "
                    f"but {free >> 20} MiB is available")


def main() -> None:
    options = parse_options()
    device = select_device(options.device)
    require_memory(options.size)
    print("cupy_twin.py: backend {backend}, {device} ({architecture})".format(**device))
    tables = [table for precision in ("f32", "f64") if options.precision in (precision, "both")
              for table in compare_variants(precision, options)]
    for table in tables:
        print(f"\n{table['title']}")
        print(f"  {'variant':14}", *(f"{key:>10}" for key in list(table["rows"][0])[1:]))
        for name, *values in (row.values() for row in table["rows"]):
            print(f"  {name:14}", *(f"{value:10.3f}" for value in values))
    if path := vars(options).pop("json"):
        with open(path, "w", encoding="utf-8") as file:
            json.dump({"format": "hip-lessons-result", "version": 1, "program": "cupy_twin.py",
                       **device, "options": vars(options), "tables": tables, "notices": []},
                      file, indent=2)
    print("\nAll results verified.")


if __name__ == "__main__":
    main()
