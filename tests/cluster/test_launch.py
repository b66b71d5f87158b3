"""The command that tools/launch makes of LAUNCHER, MPI_LAUNCHER and a program's arguments."""
import os
import subprocess
import unittest
from pathlib import Path

LAUNCH = Path(__file__).resolve().parents[2] / "tools/launch"
SHOW = "printf '<%s>'"


def launch(*arguments, **settings):
    environment = {**os.environ, "LAUNCHER": "", "MPI_LAUNCHER": "", **settings}
    return subprocess.run([LAUNCH, *arguments], env=environment, capture_output=True, text=True)


class Launch(unittest.TestCase):
    def test_without_a_launcher_the_program_keeps_its_status(self):
        for blank in ("", "  "):
            self.assertEqual(launch("sh", "-c", "exit 77", LAUNCHER=blank).returncode, 77)

    def test_quotes_in_the_launcher_and_odd_arguments_survive(self):
        result = launch("my lesson", "", "$HOME *", "it's", LAUNCHER=SHOW + ' --comment="a b" *')
        self.assertEqual(result.stdout, "<--comment=a b><*><my lesson><><$HOME *><it's>")

    def test_ranks_take_the_mpi_launcher_or_else_the_launcher(self):
        plain, mpi = SHOW + " plain", SHOW + " mpi"
        self.assertEqual(launch("--ranks", "3", "p", LAUNCHER=plain).stdout, "<plain><-n><3><p>")
        both = {"LAUNCHER": plain, "MPI_LAUNCHER": mpi}
        self.assertEqual(launch("--ranks", "3", "p", **both).stdout, "<mpi><-n><3><p>")
        self.assertEqual(launch("p", **both).stdout, "<plain><p>")

    def test_mistakes_are_named(self):
        for arguments, launcher, status, message in (
                (["true"], "no-such-srun -x", 127, "'no-such-srun' was not found"),
                (["true"], "srun --comment='a", 2, "check its quotes"),
                (["--ranks", "0", "true"], "", 2, "RANKS must be"),
                (["--ranks", "two", "true"], "", 2, "RANKS must be")):
            result = launch(*arguments, LAUNCHER=launcher)
            self.assertEqual(result.returncode, status)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
