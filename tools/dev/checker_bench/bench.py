#!/usr/bin/env python3
"""Measures hip-check, and prints one JSON list of figures. Usage: bench.py BUILD/cpu

Growth is measured in processor time, of the checked program and of hip-check itself, which other
work on the machine disturbs least. The compiler's share is the same at any size, and is left out.
"""
from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).with_name("bench.hip")
OPERATIONS_PER_ROUND = 20
FIXED_MIB = 256
MOST_GROWTH = 12  # for ten times the work


@dataclass
class Cost:
    wall_s: float
    processor_s: float
    peak_mib: float


def measure(command: list[str], elements: int, operations: int) -> Cost:
    """One run. The program prints its own processor time and peak memory."""
    start = time.monotonic()
    with subprocess.Popen([*command, str(elements), str(operations // OPERATIONS_PER_ROUND)],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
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


def median_costs(command: list[str], *sizes: tuple[int, int]) -> list[Cost]:
    """The sizes take turns, so that a change in the machine's load falls on all of them."""
    turns = [[measure(command, *size) for size in sizes] for _ in range(5)]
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


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    subprocess.run(["cmake", "--build", str(build), "--target", "hip-check", "hip_check_bench"],
                   stdout=subprocess.DEVNULL, check=True)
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
        memory("Memory, 10^5 operations", operations, measure(plain, *many_operations)),
        memory("Memory, 10M elements", elements, measure(plain, *many_elements)),
    ], indent=1))


if __name__ == "__main__":
    main()
