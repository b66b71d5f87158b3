"""Holds the model to the times that were measured on each profile's GPU."""

import sys
import unittest

from simple_gpu import BUILD, ROOT

sys.path.insert(0, str(ROOT / "tools/dev/bench"))
import claims_model  # noqa: E402
from harness import Bench  # noqa: E402
from model_cases import LAPTOP, SCHEDULES  # noqa: E402


class Accuracy(unittest.TestCase):
    def test_every_profile_has_measurements(self):
        shipped = sorted(path.stem for path in ROOT.glob("backends/cpu/model/profiles/*"))
        self.assertEqual(shipped, claims_model.PROFILES)

    def test_the_lessons_and_the_schedules_meet_their_targets(self):
        for profile in claims_model.PROFILES:
            rows = list(claims_model.accuracy(profile, [*LAPTOP, SCHEDULES], Bench(BUILD, "cpu")))
            self.assertGreater(len(rows), 35)
            self.assertEqual([row for row in rows if not row.met], [])


if __name__ == "__main__":
    unittest.main()
