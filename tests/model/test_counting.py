"""What hip-cpu-cc writes into a program counts its work, and changes nothing else."""

import shutil
import sys
import unittest

from simple_gpu import BUILD, NOTE, ROOT, OnSimpleGpu

LIBRARIES = [BUILD / "backends/cpu/libhip_lessons_cpu.a", *sys.argv[1:], "-pthread"]
SOURCE = ROOT / "tests/model/syntax.hip"
RESULTS = "7 3 40 16 13 87 80 5 "


class Counting(OnSimpleGpu):
    def build(self, compiler, source, *flags, status=0):
        return self.run_on("", BUILD / "bin/hip-cpu-cc", compiler, "-std=c++17", "-Wall", "-Wextra",
                           *flags, "-I", ROOT / "backends/cpu/include", "-I", ROOT / "common",
                           source, *LIBRARIES, "-o", "program", status=status).stderr

    def test_awkward_code_is_counted_and_gives_the_same_results(self):
        for compiler in filter(shutil.which, ("g++", "clang++")):
            with self.subTest(compiler):
                self.assertEqual(self.build(compiler, SOURCE), "")
                done = self.run_on(self.profile, "./program")
                self.assertEqual((done.stdout, done.stderr), (RESULTS, NOTE))

    def test_code_that_cannot_be_counted_runs_on_the_real_clock(self):
        self.assertEqual(self.build("c++", SOURCE, "-DBIT_FIELD"), "")
        done = self.run_on(self.profile, "./program")
        self.assertEqual(done.stdout, RESULTS)
        self.assertIn("does not cover a kernel whose work hip-cpu-cc could not count", done.stderr)

    def test_an_error_is_about_the_code_as_written(self):
        (self.folder / "wrong.hip").write_text("__global__ void f(const int* p) {\n p[0] = 1; }\n")
        errors = self.build("c++", "wrong.hip", status=1)
        self.assertEqual(errors.count("error"), 1, errors)
        self.assertIn("wrong.hip:2:", errors)
        self.assertNotIn("counting", errors)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
