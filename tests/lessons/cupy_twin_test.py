"""Holds the CuPy twin of lesson 04 to the C++ program: same options, same tables."""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = ROOT / "04_async_overlap/cupy_twin.py"
TWIN = [sys.executable, SCRIPT]
CPP = [Path(os.environ["HIP_LESSONS_BUILD"]) / "bin/04_async_overlap"]
ON_DEVICE = [ROOT / "tools/launch"]


def run(command, *arguments, **settings):
    return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=120,
                          **settings)


def parse(*arguments):
    with mock.patch.object(sys, "argv", ["cupy_twin.py", *arguments]):
        return runpy.run_path(str(SCRIPT))["parse_options"]()


class Options(unittest.TestCase):
    def test_sizes(self):
        for text, size_bytes in {"4096": 4096, "64k": 65536, "256 MiB": 256 << 20, "12 B": 12,
                                 "1.5GB": 3 << 29, ".5K": 512, "1.gib": 1 << 30}.items():
            with self.subTest(text):
                self.assertEqual(parse("--size", text).size, size_bytes)
                self.assertEqual(parse(*f"--size={text}".split()).size, size_bytes)
                self.assertEqual(parse("--size", *text.split()).size, size_bytes)

    def test_both_refuse_the_same_mistakes_in_one_line(self):
        sizes = ["0", "-1", "1,5G", "1.5", "16E", "3x", "k", ""]
        mistakes = [["--size", text] for text in sizes] + [
            ["--size"], ["--siz", "1"], ["--streams", "0"], ["--streams", "1025"],
            ["--steps", "+3"], ["--repeat", "1.0"], ["--precision", "f16"], ["--device", "-1"],
            ["--json", "no such folder/out.json"], ["--json", "."], ["stray"]]
        for arguments in mistakes:
            for program in (TWIN, CPP):
                with self.subTest(program=program, arguments=arguments):
                    result = run(program, *arguments)
                    self.assertEqual(result.returncode, 2)
                    self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

    def test_help_lists_the_same_options(self):
        def listed(program):
            lines = run(program, "--help", check=True).stdout.splitlines()
            return {line.split()[0] for line in lines if line.startswith("  --")}
        self.assertEqual(listed(TWIN), listed(CPP) - {"--timeline"})

    def test_without_cupy_it_is_skipped(self):
        result = run([sys.executable, "-I", "-S", SCRIPT])
        self.assertEqual(result.returncode, 77)
        self.assertIn("CuPy", result.stderr)


class Results(unittest.TestCase):
    def document(self, program, arguments):
        with tempfile.TemporaryDirectory(dir=".") as folder:
            path = Path(folder) / "result.json"
            result = run(ON_DEVICE + program, *arguments, "--repeat", "1", "--json", path)
            self.assertEqual(result.returncode, 0, result.stderr)
            return json.loads(path.read_text())

    def test_same_tables_at_awkward_sizes(self):
        def shape(document):
            return [(table["id"], table["title"], [(r["variant"], list(r)) for r in table["rows"]])
                    for table in document["tables"]]
        for arguments in (["--size", "1", "--steps", "1"],
                          ["--size", "1000003", "--streams", "7", "--steps", "64"]):
            twin, cpp = (self.document(program, arguments) for program in (TWIN, CPP))
            self.assertEqual(shape(twin), shape(cpp))
            self.assertEqual(twin["options"], cpp["options"])

    def test_refuses_what_the_machine_lacks(self):
        for arguments in (["--size", "1E"], ["--device", "999"]):
            self.assertEqual(run(ON_DEVICE + TWIN, *arguments).returncode, 2)


if __name__ == "__main__":
    if "Results" in sys.argv:
        probe = run(ON_DEVICE + TWIN, "--size", "1", "--repeat", "1", "--precision", "f32")
        if probe.returncode == 77:
            print(probe.stderr)
            sys.exit(77)
    unittest.main()
