#!/usr/bin/env python3
"""Runs the corpus on an NVIDIA GPU, and prints the comparison in docs/dev/checker.md.

Usage: compare_on_gpu.py CHECKER_CORPUS [SECONDS]

CHECKER_CORPUS is the executable of that name from `make BACKEND=nvidia test`. The twins run
plainly. Each faulty program runs plainly and under each of compute-sanitizer's tools, unless its
source says that it is for the CPU only, or must never run on a GPU. Nothing starts after SECONDS.
"""
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")
PLAIN_RUNS = 3


def faulty_cases():
    """Maps each case that may run to the kind of finding that hip-check gives it."""
    cases = {}
    for source in sorted((Path(__file__).parent / "corpus").glob("*.hip")):
        text = source.read_text()
        kinds = [kind for kind in re.findall(r"// <- (\S+)", text) if kind != "note"]
        if kinds and not re.search(r"^// (CPU only|Never run)", text, re.MULTILINE):
            cases[source.stem] = kinds[0]
    return cases


def run(command, deadline):
    if time.monotonic() > deadline:
        return None
    return subprocess.run(["timeout", "-k", "2", "25", *command], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace")


def plain_verdict(done):
    if done.returncode == 0:
        return "right"
    if done.returncode in (124, 137):
        return "timed out"
    if "WRONG" in done.stdout:
        return "wrong"
    return "HIP error" if " failed with " in done.stdout else "crash"


def tool_verdict(tool, done):
    """Failed API calls are told apart, since every such run would show them without the tool."""
    if done is None or done.returncode in (124, 137):
        return f"({tool} did not finish)"
    if re.search(r"= (Invalid|Uninitialized|Barrier error|Host API (uninit|memory))"
                 r"|Race reported|hazard detected|Use-after-free", done.stdout):
        return tool
    return "API error" if tool == "memcheck" and "Program hit" in done.stdout else ""


def main():
    program = os.path.abspath(sys.argv[1])
    deadline = time.monotonic() + float(sys.argv[2] if len(sys.argv) > 2 else 3600)
    sanitizer = shutil.which("compute-sanitizer")
    if not sanitizer:
        sys.exit("compute-sanitizer is not on the PATH; it is part of the CUDA toolkit")
    twins = run([program], deadline)
    print(f"Twins: {twins.stdout.count(': right')} right, exit status {twins.returncode}")
    if twins.returncode != 0:
        print(twins.stdout)
    cases = faulty_cases()
    prefixes = [("plain", [])] + [(tool, [sanitizer, "--tool", tool]) for tool in TOOLS]
    prefixes += [("plain", [])] * (PLAIN_RUNS - 1)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [(name, tool, pool.submit(run, [*prefix, program, name, "faulty"], deadline))
                for tool, prefix in prefixes for name in cases]
    print("| Program | hip-check | Run plainly | compute-sanitizer |\n|---|---|---|---|")
    for name, kind in cases.items():
        runs = [(tool, job.result()) for case, tool, job in jobs if case == name]
        plain = [plain_verdict(done) for tool, done in runs if tool == "plain" and done]
        counts = [f"{each} {plain.count(each)}/{len(plain)}" for each in sorted(set(plain))]
        found = filter(None, (tool_verdict(tool, done) for tool, done in runs if tool != "plain"))
        print(f"| {name} | {kind} | {', '.join(counts)} | {', '.join(found) or 'silent'} |")
    for name, tool, job in jobs:
        if job.result():
            print(f"#### {name} {tool}\n{job.result().stdout[:1500]}", file=sys.stderr)
    return twins.returncode


if __name__ == "__main__":
    sys.exit(main())
