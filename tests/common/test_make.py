"""The Makefiles, in a checkout of two lessons whose path has spaces in it."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLEAN = {name: value for name, value in os.environ.items()
         if not name.startswith(("MAKE", "MFLAGS", "CTEST_", "CMAKE_ARGS"))
         and name not in ("BACKEND", "ARCH", "ARGS", "LESSON", "LAUNCHER")}

# Small lessons of the test's own keep it quick: the real ones are built by the suite itself.
PROGRAM = """#include <cstdio>
#include <cstdlib>
int main(int argc, char** argv) {
  std::printf("NAME ran with %d arguments\\n", argc - 1);
  return argc > 1 ? std::atoi(argv[1]) : 0;
}
"""


class Make(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name) / "my course" / "hip lessons"
        for part in ("cmake", "common"):
            shutil.copytree(ROOT / part, cls.root / part)
        for part in ("Makefile", "CMakeLists.txt", "tools/launch", "tools/run-course",
                     "tests/lessons/CMakeLists.txt"):
            (cls.root / part).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / part, cls.root / part)
        for source in ("01_first/main", "01_first/further", "02_second/main"):
            lesson = (cls.root / source).parent
            lesson.mkdir(exist_ok=True)
            shutil.copy(ROOT / "01_device_query" / "Makefile", lesson)
            (cls.root / f"{source}.hip").write_text(PROGRAM.replace("NAME", source))
        (cls.root / "site.mk").write_text(
            "BACKEND = cpu\nCMAKE_ARGS = -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON "
            "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0\n")
        # These lessons use none of the course's frame.
        (cls.root / "common/prebuilt/CMakeLists.txt").write_text(
            "add_library(hip_lessons_frame INTERFACE)\n")

    def make(self, *arguments, folder=".", succeeds=True):
        done = subprocess.run(["make", *arguments], cwd=self.root / folder, env=CLEAN, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=500)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout)
        return done.stdout

    def test_a_lesson_builds_alone_and_in_parallel(self):
        output = self.make("-j", "02_second")
        self.assertIn("02_second", output)
        self.assertNotIn("01_first", output)

    def test_run_goes_in_course_order_and_sums_up(self):
        output = self.make("-j2", "all", "run")
        self.assertRegex(output, r"(?s)01_first/main ran.*01_first/further ran.*02_second/main ran")
        self.assertIn("3 verified, 0 failed, 0 skipped", output)

    def test_run_fails_when_a_lesson_does_or_when_none_ran(self):
        self.assertIn("0 verified, 3 failed", self.make("run", "ARGS=1", succeeds=False))
        self.assertIn("0 failed, 3 skipped", self.make("run", "ARGS=77", succeeds=False))

    def test_in_a_lesson_arguments_go_to_one_program(self):
        output = self.make("run", "ARGS=0 'two words'", folder="01_first")
        self.assertIn("01_first/main ran with 2 arguments", output)
        self.assertIn("1 verified", output)
        self.assertIn("further ran", self.make("run", "PROGRAM=further", folder="01_first"))
        self.assertNotIn("verified", self.make("run", "ARGS=--help", folder="01_first"))
        self.assertIn("no program 'nope' in 01_first. Choose from: main further",
                      self.make("run", "PROGRAM=nope", folder="01_first", succeeds=False))

    def test_in_a_lesson_only_its_tests_run(self):
        self.assertIn("0 tests failed out of 2", self.make("test", folder="01_first"))

    def test_skipped_tests_name_their_package_and_failures_still_fail(self):
        tests = self.root / "tests" / "lessons" / "CMakeLists.txt"
        self.addCleanup(tests.write_text, tests.read_text())
        tests.write_text(tests.read_text() + 'hip_lessons_skip_test(extra.one "libfoo-dev")\n'
                         'hip_lessons_skip_test(extra.two "libfoo-dev")\n'
                         'add_test(NAME extra.bad COMMAND false)\n')
        self.assertIn("Skipped for lack of libfoo-dev: extra.one\n",
                      self.make("test", "CTEST_ARGS=-R extra.one"))
        self.assertRegex(self.make("test", "CTEST_ARGS=-R extra", succeeds=False),
                         r"lack of libfoo-dev: extra.\w+ extra.\w+\n")

    def test_auto_says_what_it_chose_and_why(self):
        self.assertRegex(self.make("-n", "configure", "BACKEND=auto"), r"Backend \w+: found ")

    def test_unknown_backend_is_named(self):
        self.assertIn("BACKEND=intel is unknown", self.make("BACKEND=intel", succeeds=False))


if __name__ == "__main__":
    unittest.main()
