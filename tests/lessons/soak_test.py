"""tools/dev/soak must count its runs, and must not let a failure or a hang pass."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SOAK = Path(__file__).resolve().parents[2] / "tools/dev/soak"


def soak(*arguments, cwd=None):
    return subprocess.run([SOAK, *arguments], capture_output=True, text=True, cwd=cwd, timeout=120)


class Soak(unittest.TestCase):
    def test_stops_at_the_first_failure_and_shows_it(self):
        for runs, status, text in (("2", 0, "2 of 2 runs passed"), ("5", 1, "run 3 of 5 FAILED")):
            with tempfile.TemporaryDirectory() as folder:
                result = soak(runs, "60", "sh", "-c",
                              "printf x >>log; cat log; ! grep -q xxx log", cwd=folder)
            self.assertEqual(result.returncode, status)
            self.assertIn(text, result.stdout)
            self.assertEqual("xxx\n" in result.stdout, status == 1)

    def test_reports_a_hang(self):
        result = soak("3", "1", "sleep", "100")
        self.assertEqual(result.returncode, 1)
        self.assertIn("run 1 of 3 HUNG", result.stdout)

    def test_a_skip_is_no_pass(self):
        self.assertEqual(soak("3", "60", "sh", "-c", "exit 77").returncode, 77)

    def test_bad_usage(self):
        for arguments in (["3", "5"], ["0", "5", "true"], ["3", "soon", "true"]):
            self.assertEqual(soak(*arguments).returncode, 2)


if __name__ == "__main__":
    unittest.main()
