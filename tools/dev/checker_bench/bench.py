#!/usr/bin/env python3
"""Measures hip-check, and prints one JSON list of figures. Usage: bench.py BUILD/cpu

Growth is measured in processor time, of the checked program and of hip-check itself, which other
work on the machine disturbs least. The compiler's share is the same at any size, and is left out.
"""
from __future__ import annotations

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).with_name("bench.hip")
MATRICES = SOURCE.with_name("matrices.hip")
PLAIN_PRODUCT = SOURCE.with_name("plain_product.cpp")
OPERATIONS_PER_ROUND = 20
FIXED_MIB = 256
MOST_GROWTH = 12  # for ten times the work


@dataclass
class Cost:
    wall_s: float
    processor_s: float
    peak_mib: float


def measure(command: list[str]) -> Cost:
    """One run. The program prints its own processor time and peak memory."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        assert process.stdout and process.stderr
        output, errors = process.stdout.read(), process.stderr.read()
        # Until it is waited for, a process's own time can be read apart from its children's.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{errors}")
    own_s = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    program_s, peak_kib = output.split()
    return Cost(time.monotonic() - start, float(program_s) + own_s, int(peak_kib) / 1024)


def size_words(elements: int, operations: int) -> list[str]:
    return [str(elements), str(operations // OPERATIONS_PER_ROUND)]


def median_costs(command: list[str], *sizes: tuple[int, int]) -> list[Cost]:
    """The sizes take turns, so that a change in the machine's load falls on all of them."""
    turns = [[measure(command + size_words(*size)) for size in sizes] for _ in range(5)]
    return [Cost(statistics.median(cost.wall_s for cost in costs),
                 statistics.median(cost.processor_s for cost in costs),
                 max(cost.peak_mib for cost in costs)) for costs in zip(*turns)]


def figure(name: str, value: float, unit: str, baseline: str, most: float,
           target: str) -> dict[str, object]:
    return {"name": name, "value": round(value, 2), "unit": unit, "baseline": baseline,
            "target": target, "met": value <= most}


def growth(name: str, small: Cost, large: Cost) -> dict[str, object]:
    return figure(name, large.processor_s / small.processor_s, "x",
                  f"{small.processor_s:.2f} s to {large.processor_s:.2f} s", MOST_GROWTH,
                  f"linear: at most {MOST_GROWTH}x")


def memory(name: str, checked: Cost, plain: Cost) -> dict[str, object]:
    most = 3 * plain.peak_mib + FIXED_MIB
    return figure(name, checked.peak_mib, "MiB", f"{plain.peak_mib:.0f} MiB unchecked", most,
                  f"at most 3x + {FIXED_MIB} MiB = {most:.0f} MiB")


def check_matrices(build: Path, kernel: str, size: int) -> Cost:
    return measure([str(build / "bin/hip-check"), str(MATRICES), "--strict", "--", kernel,
                    str(size)])


def thread_sanitizer_s(build: Path, size: int) -> float:
    """The time to build and run the plain loop, with the compiler that hip-check uses."""
    cached = re.search(r"^CMAKE_CXX_COMPILER:\w+=(.*)", (build / "CMakeCache.txt").read_text(),
                       re.MULTILINE)
    compiler = os.environ.get("CXX", "").split() or [cached[1] if cached else "c++"]
    # Older sanitizers crash at random under the wider address randomization of newer kernels.
    fixed_addresses = ["setarch", platform.machine(), "-R"]
    if subprocess.run([*fixed_addresses, "true"], stderr=subprocess.DEVNULL).returncode != 0:
        fixed_addresses = []
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/product"
        start = time.monotonic()
        subprocess.run([*compiler, "-O0", "-fsanitize=thread", str(PLAIN_PRODUCT), "-o", program],
                       check=True)
        subprocess.run([*fixed_addresses, program, str(size)], check=True)
        return time.monotonic() - start


def against_thread_sanitizer(build: Path) -> dict[str, object]:
    turns = [(check_matrices(build, "product", 384).wall_s, thread_sanitizer_s(build, 384))
             for _ in range(5)]
    checked_s, sanitized_s = (statistics.median(times) for times in zip(*turns))
    return figure("A 384 x 384 product, time over ThreadSanitizer's", checked_s / sanitized_s, "x",
                  f"{checked_s:.2f} s and {sanitized_s:.2f} s, compiling included", 2, "at most 2x")


def course_sizes(build: Path) -> list[dict[str, object]]:
    rows = []
    for name, kernel, size, most_s in (("1024 x 1024 product", "product", 1024, 30),
                                       ("tiled 1024 x 1024 product", "tiled-product", 1024, 30),
                                       ("tiled 4096 x 4096 transpose", "transpose", 4096, 30)):
        cost = check_matrices(build, kernel, size)
        plain = measure([str(build / "bin/hip_check_matrices"), kernel, str(size)])
        rows += [figure(f"Compile and check a {name}", cost.wall_s, "s", "one run", most_s,
                        f"at most {most_s} s"),
                 memory(f"Memory, {name}", cost, plain)]
    return rows


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    subprocess.run(["cmake", "--build", str(build), "--target", "hip-check", "hip_check_bench",
                    "hip_check_matrices"], stdout=subprocess.DEVNULL, check=True)
    check = [str(build / "bin/hip-check"), str(SOURCE), "--strict", "--"]
    plain = [str(build / "bin/hip_check_bench")]
    many_operations, many_elements = (256, 10**5), (10**7, OPERATIONS_PER_ROUND)
    few_operations, operations = median_costs(check, (256, 10**4), many_operations)
    small, few_elements, elements = median_costs(
        check, (10**4, OPERATIONS_PER_ROUND), (10**6, OPERATIONS_PER_ROUND), many_elements)
    print(json.dumps([
        figure("Compile and check 100 lines", small.wall_s, "s", "", 3, "under 3 s"),
        growth("Time, 10^4 to 10^5 operations", few_operations, operations),
        growth("Time, 1M to 10M elements", few_elements, elements),
        memory("Memory, 10^5 operations", operations,
               measure(plain + size_words(*many_operations))),
        memory("Memory, 10M elements", elements, measure(plain + size_words(*many_elements))),
        against_thread_sanitizer(build),
        *course_sizes(build),
    ], indent=1))


if __name__ == "__main__":
    main()
