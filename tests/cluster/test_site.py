"""site.mk, from the Makefile down to the launcher, in a checkout with two tiny lessons.

The login node has a stand-in hipcc and no GPU. The lessons find a "GPU" only when the stand-in
srun has started them, and the MPI one runs on real ranks.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(REPOSITORY / "tests"))
import small_checkout  # noqa: E402

PLAIN = """#include <cstdio>
#include <cstdlib>
int main() { std::puts("built for " ARCH); return std::getenv("ON_GPU_NODE") ? 0 : 77; }
"""
MPI = """#include <mpi.h>
#include <cstdio>
#include <cstdlib>
int main() {
  int ranks = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::printf("one of %d ranks\\n", ranks);
  MPI_Finalize();
  return std::getenv("ON_GPU_NODE") ? 0 : 77;
}
"""
HIPCC = """#!/bin/sh
for word; do
  shift
  case $word in
    hip) set -- "$@" c++ ;;
    --offload-arch=*) set -- "$@" "-DARCH=\\"${word#*=}\\"" ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec c++ "$@"
"""
SRUN = """#!/bin/sh
echo "$*" >>"$SRUN_LOG"
export ON_GPU_NODE=1
while [ "${1#--}" != "$1" ]; do shift; done
if [ "$1" = -n ]; then exec mpirun "$@"; fi
exec "$@"
"""
SETTINGS = "BACKEND ARCH LAUNCHER MPI_LAUNCHER RANKS MAKEFLAGS MFLAGS CMAKE_ARGS CTEST_ARGS".split()


class Site(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="login node ")
        cls.addClassCleanup(folder.cleanup)
        top = Path(folder.name)
        cls.checkout, cls.log, rocm = top / "checkout", top / "srun.log", top / "rocm"
        small_checkout.create(cls.checkout, {"01_plain/main.hip": PLAIN, "10_ranks/main.hip": MPI})
        # These lessons draw no timeline, whose wrappers the stand-in could not compile.
        for name in ("wrappers.hip", "amd.flags"):
            small_checkout.write(cls.checkout, f"common/report/timeline/{name}", "")
        for name, text in (("bin/hipcc", HIPCC), ("bin/srun", SRUN),
                           ("lib/libamdhip64.a", "!<arch>\n")):
            (rocm / name).parent.mkdir(parents=True, exist_ok=True)
            (rocm / name).write_text(text)
            (rocm / name).chmod(0o755)
        # The example, with its settings switched on, is the test's site.mk.
        example = (REPOSITORY / "site.mk.example").read_text()
        (cls.checkout / "site.mk").write_text(
            re.sub(r"^#([A-Z])", r"\1", example, flags=re.M)
            + f"BACKEND = amd  # a comment leaves blanks\nexport ROCM_PATH = {rocm}\n")
        cls.environment = {name: value for name, value in os.environ.items()
                           if name not in SETTINGS and not name.startswith("SLURM_")}
        cls.environment.update(PATH=f"{rocm}/bin:{os.environ['PATH']}", SRUN_LOG=str(cls.log))

    def run_in(self, folder, *command, succeeds=True, **variables):
        """Returns the output, and the command lines that srun saw."""
        self.log.write_text("")
        result = subprocess.run(command, cwd=self.checkout / folder, text=True,
                                env={**self.environment, **variables}, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode == 0, succeeds, result.stdout)
        return result.stdout, self.log.read_text().splitlines()

    def test_run(self):
        output, launches = self.run_in(".", "make", "run")
        self.assertIn("built for gfx90a", output)
        self.assertIn("2 verified, 0 failed, 0 skipped", output)
        self.assertEqual(len(launches), 2)
        self.assertRegex(launches[0], "^--ntasks=1 --gpus=1 .*/build/amd/bin/01_plain$")
        self.assertRegex(launches[1], "^--mpi=pmix .* -n 2 .*/10_ranks$")

    def test_test(self):
        output, launches = self.run_in(".", "make", "test")
        self.assertEqual(len(re.findall(r"\.default \.+ +Passed", output)), 2, output)
        self.assertEqual(len(launches), 2)

    def test_lesson_folder_reads_it_and_the_command_line_wins(self):
        output, launches = self.run_in("10_ranks", "make", "run", "RANKS=3")
        self.assertEqual(output.count("one of 3 ranks"), 3)
        self.assertEqual(len(launches), 1)
        output, launches = self.run_in("01_plain", "make", "test")
        self.assertRegex(output, r"01_plain.default \.+ +Passed")
        self.assertEqual(len(launches), 1)

    def test_without_the_launcher_nothing_passes(self):
        output, launches = self.run_in(".", "make", "run", "LAUNCHER=", "MPI_LAUNCHER=",
                                       succeeds=False)
        self.assertIn("0 verified, 0 failed, 2 skipped", output)
        self.assertEqual(launches, [])

    def test_changing_arch_rebuilds(self):
        for arch in ("gfx90a", "gfx1030"):
            output, _ = self.run_in("01_plain", "make", "run", f"ARCH={arch}")
            self.assertIn(f"built for {arch}", output)

    def test_a_compiler_that_wraps_mpi_lends_its_header_to_hipcc(self):
        def clean():
            shutil.rmtree(self.checkout / "build", ignore_errors=True)

        clean()
        self.addCleanup(clean)
        # As on a Cray, its name says nothing of MPI.
        wrapper = self.checkout.with_name("CC")
        wrapper.write_text('#!/bin/sh\nexec mpicxx "$@"\n')
        wrapper.chmod(0o755)
        for compiler in ("mpicxx", str(wrapper)):
            clean()
            output, _ = self.run_in("10_ranks", "make", "run", CXX=compiler)
            self.assertEqual(output.count("one of 2 ranks"), 2)

    def test_batch_script_queues_nothing_more(self):
        script = self.checkout / "tools/cluster/course.sbatch"
        output, launches = self.run_in("..", script, SLURM_SUBMIT_DIR=str(self.checkout),
                                       SLURM_NTASKS="3", ON_GPU_NODE="1")
        self.assertIn("2 verified", output)
        self.assertIn("one of 3 ranks", output)
        self.assertEqual(launches, [])
        output, _ = self.run_in("01_plain", script, succeeds=False)
        self.assertIn("top folder", output)


if __name__ == "__main__":
    unittest.main()
