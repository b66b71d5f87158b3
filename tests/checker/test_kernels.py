"""What the corpus cannot show of kernels: messages, severities, long runs and large buffers."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECK = Path(os.environ["HIP_LESSONS_BUILD"]) / "bin/hip-check"


def check(source, *words):
    """The exit status, and the findings."""
    with tempfile.NamedTemporaryFile(suffix=".json") as report:
        done = subprocess.run([CHECK, source, "--json", report.name, *words], timeout=300,
                              capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode != 2, done.stderr
        return done.returncode, json.loads(Path(report.name).read_text())["findings"]


class Marked(unittest.TestCase):
    """A comment `// <- SEVERITY KIND: WORDS` marks each finding that a program must get."""

    def expect_marks(self, name, *words):
        source = HERE / "programs" / name
        marks = {number: match.groups()
                 for number, line in enumerate(source.read_text().splitlines(), 1)
                 if (match := re.search(r"// <- (\w+) ([\w-]+):? ?(.*)", line))}
        _, findings = check(source, *words)
        found = sorted((each["line"], each["severity"], each["kind"]) for each in findings)
        self.assertEqual(found, [(number, *mark[:2]) for number, mark in marks.items()])
        for finding in findings:
            self.assertIn(marks[finding["line"]][2], finding["message"])

    def test_an_unwritten_read_is_an_error_only_if_its_result_is_used(self):
        self.expect_marks("warm_ups.hip")

    def test_races_are_found_however_far_apart(self):
        self.expect_marks("far_apart.hip")

    def test_a_stray_access_is_told_its_cause(self):
        self.expect_marks("strays.hip")


class Loops(unittest.TestCase):
    def test_only_a_loop_that_waits_is_a_deadlock(self):
        source = HERE / "programs/loops.hip"
        self.assertEqual(check(source, "--stall", "0.05", "--", "work"), (0, []))
        for wait in ["plain", "barrier", "count"]:
            with self.subTest(wait):
                status, findings = check(source, "--stall", "0.05", "--", wait)
                self.assertEqual((status, [each["kind"] for each in findings]), (1, ["deadlock"]))


if __name__ == "__main__":
    unittest.main()
