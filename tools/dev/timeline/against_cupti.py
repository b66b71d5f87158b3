#!/usr/bin/env python3
"""Compares a lesson's timeline with CUPTI's activity records of the same run.

Usage: against_cupti.py PROGRAM [ARG...], where PROGRAM is a lesson linked with cupti_log.hip.
Prints the differences in time as JSON, for `make bench` to judge. Exits 1 if the two saw different
operations, and 77 without a GPU.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Dict, Iterator, List, NamedTuple


class Deviation(NamedTuple):
    """The worst differences in one recording, in percent of its length."""
    name: str
    length_ms: float
    start: float
    end: float
    uninferred_start: float


def deviation(name: str, operations: List[Dict[str, Any]], log: Iterator[str]) -> Deviation:
    """Compares `operations` with as many lines of `log`."""
    records = [next(log, "nothing 0 0").split() for _ in operations]
    if [record[0] for record in records] != [op["kind"] for op in operations]:
        sys.exit(f"{name}: CUPTI saw other operations than the timeline")
    # The two clocks have different zeros, so they are set to agree on the first operation's end.
    zero_ns = int(records[0][2]) - round(operations[0]["end_ms"] * 1e6)
    starts = [(int(record[1]) - zero_ns) / 1e6 for record in records]
    ends = [(int(record[2]) - zero_ns) / 1e6 for record in records]
    length_ms: float = max(ends) - min(starts)

    def worst(key: str, truth: List[float]) -> float:
        errors = [abs(float(op[key]) - ms) for op, ms in zip(operations, truth)]
        return 100 * max(errors) / length_ms

    return Deviation(name, length_ms, worst("start_ms", starts), worst("end_ms", ends),
                     worst("ready_ms", starts))


def deviations(result: Path, log: Path) -> List[Deviation]:
    """Compares every recording in a stored result."""
    lines = iter(log.read_text().splitlines())
    found = [deviation(f"{recording['name']} ({group['title'].split(',')[0]})",
                       [op for op in recording["operations"] if op["kind"] != "waiting"], lines)
             for group in json.loads(result.read_text())["timeline"]["groups"]
             for recording in group["recordings"]]
    if next(lines, None) is not None:
        sys.exit("CUPTI saw more operations than the timeline")
    return found


def main() -> int:
    if len(sys.argv) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    # Not in /tmp, which a cluster's compute nodes do not share.
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
        result, log = Path(folder, "result.json"), Path(folder, "cupti.txt")
        status = subprocess.run([*sys.argv[1:], "--json", str(result)], check=False,
                                stdout=subprocess.DEVNULL,
                                env={**os.environ, "HIP_LESSONS_CUPTI_LOG": str(log)}).returncode
        if status == 0:
            print(json.dumps([row._asdict() for row in deviations(result, log)], indent=1))
        return status


if __name__ == "__main__":
    sys.exit(main())
