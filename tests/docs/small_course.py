"""A course of one lesson in a folder with a space in its name, for tests to put faults into."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HIP_LESSONS_BUILD", ROOT / "build/cpu"))
SITE = BUILD / "docs under test/html"

KERNEL = """\
// Doubles. The braces in "}" and '{' close nothing.
template <class T, int N = 1'000>
__global__ void __launch_bounds__(256) twice(T* data) {
  if (threadIdx.x < N) { data[threadIdx.x] *= 2; }  // }
  printf("}");
}
"""
FILES = {
    "README.md": "# Small course\n\nStart with [the lesson](01_first/README.md#the-code).\n",
    "01_first/main.hip": f"""\
#include <hip/hip_runtime.h>
namespace {{
void later();

{KERNEL}
struct Pair {{
  int a{{1}}, b;
}};
constexpr int sizes[] = {{1, 2}};
void later() {{ HIP_CHECK(hipDeviceSynchronize()); }}  // hipFree(p) is only mentioned
}}  // namespace
int main() {{ return lesson::answer(); }}
""",
    "01_first/README.md": """\
# 01 First

![A picture](../docs/figures/plain.svg)

## The code

<!-- excerpt: main.hip twice -->
```cpp
```

<!-- output: 01_first -->
```text
```

## Calls shown

`hipDeviceSynchronize`, and `lesson::answer`
""",
    "common/helper.hpp": "/// @file\n/// A helper.\n\n/// Helpers.\nnamespace lesson {\n"
                         "/// Zero.\ninline int answer() { return 0; }\n"
                         "/// Nothing.\nstruct Empty {};\n}\n",
    "docs/figures/plain.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>\n',
    "docs/results/01_first.txt": "All results verified.\n",
}


class SmallCourse(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="small course ")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        for name, text in FILES.items():
            self.write(name, text)
        shutil.copytree(ROOT / "docs/site", self.root / "docs/site")
        shutil.copy(ROOT / "docs/Doxyfile", self.root / "docs")
        self.assert_passes(self.refresh())

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def edit(self, name, old, new):
        self.assertIn(old, self.read(name))
        self.write(name, self.read(name).replace(old, new))

    def tool(self, script, *arguments, **environment):
        command = [sys.executable, "-B", ROOT / "tools/dev/docs" / script, "--root", self.root]
        return subprocess.run([*command, *arguments], capture_output=True, text=True,
                              env={**os.environ, **environment}, check=False)

    def refresh(self, *arguments):
        return self.tool("refresh.py", "--redraw-timeline", BUILD / "bin/redraw-timeline",
                         *arguments)

    def assert_passes(self, done):
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def assert_reports(self, done, *messages, status=1):
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        for message in messages:
            self.assertIn(message, done.stderr)
