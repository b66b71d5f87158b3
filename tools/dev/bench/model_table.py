"""Rewrites the table of modelled and measured figures in docs/model.md: model_table.py BUILD"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from claims_model import PROFILES, accuracy
from harness import ROOT, Bench, Row
from model_cases import LAPTOP, SCHEDULES


def label(row: Row) -> str:
    case, what = row.name.split(", ", 1)[1].split(": ", 1)
    return f"Schedule: {what}" if case == SCHEDULES else f"`{case.split()[0]}`: {what}"


def cells(row: Row) -> str:
    return f"{row.value:.3g}{row.unit} | {row.baseline.partition(' ')[2]}"


def table(bench: Bench) -> str:
    columns = [list(accuracy(profile, [*LAPTOP, SCHEDULES], bench)) for profile in PROFILES]
    lines = ["Speed-up or time | " + " | ".join(
        f"{name.upper()} modelled | {name.upper()} measured" for name in PROFILES)]
    lines.append(" | ".join(["---"] * (1 + 2 * len(PROFILES))))
    lines += [" | ".join([label(rows[0]), *map(cells, rows)]) for rows in zip(*columns)]
    return "".join(f"| {line} |\n" for line in lines)


if __name__ == "__main__":
    page = ROOT / "docs" / "model.md"
    fresh = "<!-- accuracy -->\n" + table(Bench(Path(sys.argv[1]).resolve(), "cpu"))
    page.write_text(re.sub(r"<!-- accuracy -->\n(\|.*\n)*", lambda _: fresh,
                           page.read_text(encoding="utf-8")), encoding="utf-8")
