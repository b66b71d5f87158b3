"""Lesson 08 on a device that runs one kernel at a time, as HIP allows."""

import os
import subprocess
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["HIP_LESSONS_BUILD"]) / "bin/08_signals"


class SerialDevice(unittest.TestCase):
    def test_it_releases_the_waiting_kernel_says_so_and_skips(self):
        done = subprocess.run([PROGRAM, "--patience", "300"], capture_output=True, text=True,
                              env={**os.environ, "HIP_LESSONS_CPU_WORKERS": "1"}, timeout=60)
        self.assertEqual(done.returncode, 77, done.stderr)
        self.assertIn("one kernel at a time", done.stderr)
        self.assertNotIn("WRONG RESULT", done.stderr)


if __name__ == "__main__":
    unittest.main()
