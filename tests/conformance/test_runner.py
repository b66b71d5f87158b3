"""One case that goes wrong must not cost the report on the others."""
import os
import subprocess
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["HIP_LESSONS_BUILD"]) / "bin/conformance_misbehaving"


def run(*names):
    return subprocess.run([PROGRAM, *names], capture_output=True, text=True, timeout=60,
                          env={**os.environ, "HIP_LESSONS_CASE_SECONDS": "3"})


class Runner(unittest.TestCase):
    def test_every_case_is_reported(self):
        done = run()
        self.assertEqual(done.returncode, 1)
        self.assertEqual([" ".join(line.split()) for line in done.stdout.splitlines()],
                         ["FAILED fails", "TIMED OUT hangs", "CRASHED (Aborted) crashes",
                          "FAILED leaves_an_error", "n/a does_not_apply", "ok passes",
                          "Cases: 1 ok, 4 failed, 1 not for this runtime"])
        self.assertRegex(done.stderr, r"misbehaving.hip:\d+: expected")

    def test_cases_can_be_named(self):
        self.assertEqual(run("passes").returncode, 0)
        self.assertEqual(run("passes", "does_not_apply").returncode, 0)
        self.assertEqual(run("passes", "no_such_case").returncode, 2)


if __name__ == "__main__":
    unittest.main()
