"""What the benchmark's claims are written with: running a lesson, and a row of the report."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

ROOT = Path(__file__).resolve().parents[3]


class Skipped(Exception):
    """The claim cannot be measured on this machine; the message says why."""


class Failed(Exception):
    """A program gave a wrong result or did not run."""


@dataclass
class Row:
    """One figure beside its baseline and its target. `met` is None where no target applies."""

    name: str
    value: float
    unit: str
    baseline: str
    target: str
    met: bool | None


def at_least(name: str, value: float, target: float, unit: str, baseline: str) -> Row:
    return Row(name, value, unit, baseline, f"at least {target:g}{unit}", value >= target)


def at_most(name: str, value: float, target: float, unit: str, baseline: str) -> Row:
    return Row(name, value, unit, baseline, f"at most {target:g}{unit}", value <= target)


@dataclass
class Result:
    """What a lesson wrote with --json, and the most memory that it had resident."""

    data: dict[str, Any]
    peak_bytes: int

    def rows(self, table: str) -> list[dict[str, Any]]:
        return next(list(each["rows"]) for each in self.data["tables"] if each["id"] == table)

    def value(self, table: str, row: str, column: str = "median_ms") -> float:
        """The number in `column` of the row whose first cell is `row`."""
        cells = next(each for each in self.rows(table) if next(iter(each.values())) == row)
        return float(cells[column])

    def versus(self, table: str, row: str, baseline: str) -> tuple[float, str]:
        """How many times as fast as `baseline` the variant `row` was, and both times as text."""
        row_ms, baseline_ms = self.value(table, row), self.value(table, baseline)
        return baseline_ms / row_ms, f"{row_ms:.4g} ms; {baseline} {baseline_ms:.4g} ms"


class Bench:
    """Runs the programs of one build."""

    def __init__(self, build: Path, backend: str, settings: dict[str, str] | None = None) -> None:
        self.build = build
        self.backend = backend
        self.on_gpu = backend != "cpu"
        self.device = ""
        # Times are real unless a claim asks for the model.
        self.environment = {**os.environ, "HIP_LESSONS_CPU_MODEL": "off", **(settings or {})}

    def size(self, on_gpu: str) -> list[str]:
        """The size that a target is set for. The CPU backend keeps to each lesson's default."""
        return ["--size", on_gpu] if self.on_gpu else []

    def lesson(self, program: str, *arguments: str, ranks: int = 0) -> Result:
        path = self.build / "bin" / program
        if not path.exists():
            raise Skipped(f"{program} was not built; 'make' says which package it needs")
        return self.run([str(path), *arguments], ranks)

    def run(self, command: Sequence[str], ranks: int = 0) -> Result:
        """Runs a program that takes --json, through the site's launcher."""
        launch = [str(ROOT / "tools" / "launch"), *(["--ranks", str(ranks)] if ranks else [])]
        # In the build folder, because a cluster's compute nodes do not see this node's /tmp.
        with tempfile.TemporaryDirectory(dir=self.build) as folder:
            file = Path(folder) / "result.json"
            with subprocess.Popen([*launch, *command, "--json", str(file)], text=True,
                                  env=self.environment, stdout=subprocess.DEVNULL,
                                  stderr=subprocess.PIPE) as process:
                errors = process.stderr.read().strip() if process.stderr else ""
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -1
            # Status 2 means that the target's size does not fit this machine.
            if process.returncode in (2, 77):
                raise Skipped(errors.partition("\n")[0])
            if process.returncode != 0:
                raise Failed(f"{' '.join(command)}: {errors}")
            result = Result(json.loads(file.read_text(encoding="utf-8")), usage.ru_maxrss * 1024)
        self.device = self.device or result.data["device"]
        return result


# A claim measures something and gives its rows. It is listed under the lesson that it belongs to.
Claim = Callable[[Bench], Iterable[Row]]
