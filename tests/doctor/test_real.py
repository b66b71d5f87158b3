"""The doctor with real compilers, so that the staged ones cannot drift from them."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from machine import REPOSITORY, Machine

LIBRARY = "backends/cpu/libhip_lessons_cpu.a"


class RealCompilers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="check out ")
        self.addCleanup(folder.cleanup)
        self.checkout = Path(folder.name)
        for part in ("tools/doctor", "backends"):
            shutil.copytree(REPOSITORY / part, self.checkout / part)
        shutil.copy(REPOSITORY / "tools/launch", self.checkout / "tools")
        self.library = self.checkout / "build/cpu" / LIBRARY
        self.library.parent.mkdir(parents=True)

    def doctor(self, *arguments, **variables):
        environment = {**os.environ, "LAUNCHER": "", "MPI_LAUNCHER": "", "ARCH": "", **variables}
        return subprocess.run(["sh", self.checkout / "tools/doctor/doctor", *arguments], text=True,
                              capture_output=True, env=environment).stdout

    def test_kernel_runs_with_no_cmake_and_a_broken_build(self):
        self.library.write_text("not an archive")
        report = self.doctor("BACKEND=cpu", "CMAKE=no-such-cmake")
        self.assertRegex(report, "Verified +yes, 256 results")
        self.assertIn("Faults: 1.", report)
        self.assertIn("[no-cmake]", report)

    def test_wrong_result_is_seen(self):
        shutil.copy(Path(os.environ["HIP_LESSONS_BUILD"]) / LIBRARY, self.library)
        report = self.doctor("BACKEND=cpu", HIP_LESSONS_CPU_FAULT="download:all")
        self.assertIn("of 256 results are wrong", report)
        self.assertIn("FAULT [kernel]", report)

    def test_gpu_compilers_that_are_here_build_the_kernel(self):
        for backend, compiler, arch in (("amd", "hipcc", "gfx90a"), ("nvidia", "nvcc", "sm_80")):
            with self.subTest(backend):
                if not shutil.which(compiler):
                    self.skipTest(f"needs {compiler}")
                self.assertRegex(self.doctor(f"BACKEND={backend}", f"ARCH={arch}"),
                                 f"Compiled +yes, for {arch}")


class SameChoiceAsTheBuild(unittest.TestCase):
    def test_backend(self):
        machine = Machine()
        self.addCleanup(machine.delete)
        script = REPOSITORY / "cmake/detect.cmake"

        def add_amd_gpu():
            machine.amd_gpu()
            machine.tool("rocm_agent_enumerator", "echo gfx000; echo gfx90a")

        machine.tool("rocm_agent_enumerator", "echo gfx000")
        machine.tool("nvidia-smi", "exit 9")
        for change, backend in ((lambda: None, "cpu"), (machine.nvidia_gpu, "nvidia"),
                                (add_amd_gpu, "amd")):
            change()
            chosen = subprocess.run([shutil.which("cmake"), "-P", script],
                                    env=machine.environment, capture_output=True, text=True)
            self.assertRegex(chosen.stdout, f"^{backend}:")
            self.assertRegex(machine.doctor().stdout, f"Backend +{backend}:")


if __name__ == "__main__":
    unittest.main()
