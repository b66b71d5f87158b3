"""A profile in round numbers, in which all else is free, and a way to run programs on it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HIP_LESSONS_BUILD", ROOT / "build" / "cpu"))
H200 = (ROOT / "backends/cpu/model/profiles/h200.profile").read_text()
NOTE = "Modelled times for a Simple GPU; results computed on this CPU.\n"


def curve(gb_per_s):
    return " ".join(str(4096 * 4**point / gb_per_s / 1000) for point in range(9))


# The device holds 16 blocks of 256 threads, and takes 10 ns for a step of each thread of them all.
FIGURES = {
    "format": "hip-lessons-profile", "version": 1, "device": "Simple GPU",
    "compute_units": 4, "wavefront": 32, "threads_per_unit": 1024, "blocks_per_unit": 32,
    "upload_us": curve(1), "download_us": curve(2), "both_ways_us": curve(0.8),
    "pageable_upload_us": curve(0.25), "pageable_download_us": curve(0.25),
    "register_us": curve(0.1), "urgent_wait": 0.5,
    "step_ps": " ".join([str(10_000 / 4096)] * 5), "step_ns": "5 5 5 5 5",
    "memory_gb_per_s": 1e9, "cache_gb_per_s": 1e9, "mapped_read_gb_per_s": 1,
    "mapped_write_gb_per_s": 1, "host_step_ns": 2,
    "host_copy_gb_per_s": "1 2 4 4 4", "host_stream_gb_per_s": "1 2 4 4 4"}


def profile(**changes):
    lines = (line.split(" = ") for line in H200.splitlines() if " = " in line)
    free = {name: " ".join("1e-6" for _ in values.split()) for name, values in lines}
    return "".join(f"{name} = {value}\n" for name, value in {**free, **FIGURES, **changes}.items())


class OnSimpleGpu(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="Zoë's model ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.profile = self.folder / "simple.profile"
        self.profile.write_text(profile())

    def run_on(self, model, *command, status=0, **settings):
        environment = {**os.environ, "HIP_LESSONS_CPU_MODEL": str(model), **settings}
        done = subprocess.run(command, env=environment, cwd=self.folder, capture_output=True,
                              encoding="utf-8", timeout=400)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done
