"""How lesson 10 behaves as a group of processes: who prints, and what a failure ends."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAUNCH = ROOT / "tools/launch"
PROGRAM = Path(os.environ["HIP_LESSONS_BUILD"]) / "bin/10_halo_exchange"
SMALL = ["--size", "8k", "--columns", "100", "--steps", "3", "--repeat", "1"]
RANK = "rank=${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-$SLURM_PROCID}}; "


def run(ranks, *arguments, script='exec "$@"'):
    """Starts each rank through a shell script, which finds its number in $rank."""
    command = [LAUNCH, "--ranks", str(ranks), "sh", "-c", RANK + script, "sh", PROGRAM, *arguments]
    return subprocess.run(["timeout", "60", *command], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL)


class Ranks(unittest.TestCase):
    def test_a_failure_on_one_rank_ends_all(self):
        # The failed rank's shell lives on, so the launcher sees no exit: the program must act.
        for rank, setting, status, message in (
                (1, "FAULT=call:40", 1, "failed with"), (0, "FAULT=call:40", 1, "failed with"),
                (2, "FAULT=download:1", 1, "WRONG RESULT"), (1, "DEVICES=0", 77, "No usable")):
            with self.subTest(rank=rank, setting=setting):
                result = run(3, *SMALL, script=f'[ "$rank" = {rank} ] || exec "$@"; '
                             f'HIP_LESSONS_CPU_{setting} "$@"; exec sleep 100')
                self.assertEqual(result.returncode, status, result.stderr)
                self.assertIn(message, result.stderr)
                self.assertNotIn("All results verified", result.stdout)

    def test_only_rank_0_prints_and_writes(self):
        with tempfile.TemporaryDirectory() as folder:
            result = run(3, *SMALL, "--json", script=f'exec "$@" "{folder}/$rank.json"')
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertEqual(result.stdout.count("All results verified"), 1)
            self.assertNotIn("\x1b", result.stdout)
            self.assertEqual(os.listdir(folder), ["0.json"])
            self.assertTrue(json.loads((Path(folder) / "0.json").read_text())["tables"])

    def test_help_and_mistakes_are_printed_once(self):
        for arguments, status, message in ((["--help"], 0, "Usage:"),
                                           (["--colums", "3"], 2, "unknown option"),
                                           (["--size", "1"], 2, "each rank needs a row")):
            with self.subTest(arguments):
                result = run(2, *arguments)
                self.assertEqual(result.returncode, status)
                self.assertEqual((result.stdout + result.stderr).count(message), 1)

    def test_ranks_take_the_devices_in_turn(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "result.json"
            run(3, *SMALL, "--device", "1", "--json", path,
                script='HIP_LESSONS_CPU_DEVICES=2 exec "$@"')
            rows = json.loads(path.read_text())["tables"][0]["rows"]
        self.assertEqual([(row["device"], row["rows"]) for row in rows], [(1, 7), (0, 7), (1, 7)])

    def test_the_checker_catches_a_halo_sent_too_early(self):
        lines = (ROOT / "10_halo_exchange/main.hip").read_text().splitlines()
        lines = [line for line in lines if "HIP_CHECK(hipStreamSynchronize" not in line]
        send = next(at for at, line in enumerate(lines, 1) if "MPI_Sendrecv" in line)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "early.hip"
            path.write_text("\n".join(lines))
            result = subprocess.run([PROGRAM.with_name("hip-check"), path, "--", *SMALL],
                                    capture_output=True, text=True, timeout=300)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, rf"early.hip:{send}: error: .*\[host-read-before-wait\]")


if __name__ == "__main__":
    unittest.main()
