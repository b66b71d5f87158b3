"""A learner with a temporary workspace. The real one is never read or written."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HIP_LESSONS_BUILD", ROOT / "build" / "cpu"))


class LearnerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="Zoë's work ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.workspace = self.folder / "workspace"

    def run_command(self, command, status, **options):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", timeout=500, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def grader(self, command, status=0, env=None, **settings):
        settings = {"ROOT": ROOT, "WORKSPACE": self.workspace, "TIME_LIMIT": 120, **settings}
        words = [f"{name}={value}" for name, value in settings.items()]
        return self.run_command([BUILD / "bin" / "hip-grader", command, *words], status,
                                cwd=self.folder, env=env)

    def start(self, name):
        self.grader("exercise", EX=name)
        return next(self.workspace.glob(f"*/{name}.hip"))

    def starter(self, name):
        file = self.start(name)
        self.grader("reset", EX=name)
        return file.read_text(encoding="utf-8")

    def solution(self, name):
        return self.grader("solution", EX=name)

    def rows(self):
        self.grader("progress", JSON="grades.json")
        grades = json.loads((self.folder / "grades.json").read_text(encoding="utf-8"))
        return {row["exercise"]: row for row in grades["exercises"]}

    def edit(self, text, *changes):
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return text

    def assert_grade(self, name, text, status, reason="", says="", **settings):
        self.start(name).write_bytes(text.encode())
        output = self.grader("grade", status=int(status != "passed"), EX=name, **settings)
        row = self.rows()[name]
        self.assertEqual((row["status"], row["reason"]), (status, reason), output)
        self.assertIn(says, " ".join(output.split()))
        return output
