"""Each of the doctor's diagnoses on a staged machine, and silence on healthy ones."""
import re
import shutil
import unittest

from machine import REPOSITORY, Machine

NO_DEVICE = "hipGetDeviceCount: hipErrorNoDevice"


class Case(unittest.TestCase):
    def setUp(self):
        self.machine = Machine()
        self.addCleanup(self.machine.delete)

    def expect(self, findings, *phrases, arguments=()):
        """The report has exactly these findings, each with a fix, and holds these phrases."""
        result = self.machine.doctor(*arguments)
        report = result.stdout
        self.assertEqual(result.stderr, "", report)
        found = re.findall(r"^(FAULT|WARNING) \[(.*)\]$", report, re.M)
        self.assertEqual(", ".join(" ".join(pair) for pair in found), findings, report)
        self.assertEqual(report.count("\n  Fix: "), len(found), report)
        self.assertEqual(result.returncode, 1 if "FAULT" in findings else 0, report)
        for phrase in phrases:
            self.assertIn(phrase, " ".join(report.split()), report)
        self.assertEqual(list(self.machine.top.glob("**/*doctor.[0-9]*")), [])


class Healthy(Case):
    def test_laptop(self):
        self.expect("", "Backend cpu", "Verified yes", "2 started together", "is ready")

    def test_laptop_with_both_toolkits(self):
        self.machine.compiler("hipcc", "HIP version: 5.2.21153")
        self.machine.compiler("nvcc", "release 13.0")
        self.expect("", "Backend cpu")

    def test_amd(self):
        self.machine.amd_gpu()
        self.machine.environment["HIP_VISIBLE_DEVICES"] = "0"
        self.machine.built("amd", HIP_LESSONS_BUILT_ARCHS="gfx1030;gfx90a:xnack-")
        self.expect("", "Backend amd", "HIP 6.2.41133", "Staged Instinct")
        self.assertIn("--offload-arch=gfx90a", (self.machine.top / "compiled").read_text())

    def test_stock_rocm_off_the_path(self):
        self.machine.amd_gpu()
        (self.machine.root / "opt/rocm/bin").mkdir(parents=True)
        (self.machine.bin / "hipcc").rename(self.machine.root / "opt/rocm/bin/hipcc")
        self.expect("", "Backend amd", "opt/rocm/bin/hipcc")

    def test_nvidia_runs_code_for_an_earlier_gpu(self):
        self.machine.nvidia_gpu()
        self.machine.built("nvidia", HIP_LESSONS_BUILT_ARCHS="sm_80")
        self.expect("", "Backend nvidia", "for CUDA up to 13.0", "yes, for sm_90")

    def test_old_driver_with_a_compatibility_package(self):
        self.machine.nvidia_gpu(driver_cuda="12.4")
        self.expect("", "Verified yes")

    def test_integrated_gpu_alone_or_second(self):
        self.machine.amd_gpu(100300, "gfx1030")
        self.machine.kernel(["gfx1030 discrete Radeon", "gfx1036 integrated Ryzen"])
        self.expect("")
        self.machine.kernel(["gfx1036 integrated Ryzen"])
        self.expect("")

    def test_cluster_from_site_file(self):
        self.machine.amd_gpu()
        self.machine.become_login_node()
        (self.machine.checkout / "site.mk").write_text(
            "# ours\nBACKEND := amd  # all nodes\nARCH ?= gfx90a\nLAUNCHER = srun\n"
            "LAUNCHER += --gpus=1\n")
        self.expect("", "Launcher srun --gpus=1 (", "GPUs gfx90a", "Verified yes")
        self.expect("", "Backend cpu", arguments=["BACKEND=cpu", "LAUNCHER="])


class Tools(Case):
    def test_nothing_installed(self):
        self.machine.remove("c++", "cmake", "make", "mpicxx", "doxygen", "timeout")
        self.expect("FAULT no-compiler, FAULT no-cmake, FAULT no-make, WARNING no-mpi, "
                    "WARNING no-doxygen", "sudo apt install g++", "sudo apt install cmake",
                    "sudo apt install make", "libopenmpi-dev openmpi-bin", "apt install doxygen")

    def test_fix_suits_the_system(self):
        self.machine.remove("c++")
        self.machine.file("etc/os-release", 'ID=rocky\nID_LIKE="rhel centos fedora"\n')
        self.machine.environment["MODULEPATH"] = "/modules"
        self.expect("FAULT no-compiler", "sudo dnf install gcc-c++", "module load gcc")

    def test_old_compiler(self):
        self.machine.tool("c++", "echo \"unrecognized option '-std=c++17'\" >&2; exit 1")
        self.expect("FAULT old-compiler", "| unrecognized option")

    def test_old_cmake_does_not_stop_the_kernel(self):
        self.machine.tool("cmake", "echo 'cmake version 3.9.6'")
        self.expect("FAULT old-cmake", "3.9.6", "3.21", "Verified yes")
        for version in ("3.21.0", "4.0.1"):
            self.machine.tool("cmake", f"echo 'cmake version {version}'")
            self.expect("")

    def test_mpi_that_starts_each_rank_alone(self):
        self.machine.tool("mpirun", 'shift 2; "$@"; "$@"')
        self.expect("WARNING mpi-launch", "rank 0 of 1", "bin/mpirun")
        self.machine.tool("srun", 'shift 3; "$@"; "$@"')
        self.expect("WARNING mpi-launch", "MPI_LAUNCHER = srun --gpus=1 --mpi=pmix",
                    arguments=["BACKEND=cpu", "MPI_LAUNCHER=srun --gpus=1"])

    def test_no_mpirun(self):
        self.machine.remove("mpirun")
        self.expect("WARNING mpi-launch", "apt install openmpi-bin")

    def test_moved_checkout(self):
        self.machine.built("cpu", CMAKE_HOME_DIRECTORY="/old/place")
        self.expect("FAULT stale-build", "/old/place", "make clean")

    def test_compiler_of_the_build_is_gone(self):
        self.machine.built("cpu", CMAKE_CXX_COMPILER="/modules/gcc-9/g++")
        self.expect("FAULT stale-build", "gcc-9", "make clean")

    def test_read_only_checkout(self):
        self.machine.checkout.chmod(0o555)
        self.expect("FAULT read-only", "Verified yes")

    def test_bad_usage(self):
        for argument in ("BACKEND=intel", "--frob", "DOCTOR_TIMEOUT=soon", "ARCH"):
            result = self.machine.doctor(argument)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(argument.split("=")[-1], result.stderr)

    def test_make_needs_no_cmake_and_hands_over_its_settings(self):
        self.machine.amd_gpu()
        self.machine.remove("cmake")
        self.machine.real_tool("make")
        shutil.copy(REPOSITORY / "Makefile", self.machine.checkout)
        (self.machine.checkout / "site.mk").write_text("BACKEND = amd\nARCH = gfx$(or ,90a)\n")
        result = self.machine.run("make", "doctor")
        for phrase in ("BACKEND=amd ARCH=gfx90a", "[no-cmake]", "256 results"):
            self.assertIn(phrase, result.stdout)


class GpuCompilers(Case):
    def failing_hipcc(self, message):
        self.machine.amd_gpu()
        self.machine.tool("hipcc", f'cat >&2 <<"END"\n{message}\nEND\nexit 1')

    def test_cmath(self):
        self.failing_hipcc("wrapper.h:50:10: fatal error: 'cmath' file not found")
        for version in (9, 11, 12):
            self.machine.file(f"usr/lib/gcc/x86_64-linux-gnu/{version}/crtbegin.o")
        self.expect("FAULT no-cmath", "sudo apt install libstdc++-12-dev")

    def test_cmath_by_the_gcc_that_clang_names(self):
        self.failing_hipcc("Selected GCC installation: /usr/lib/gcc/x86_64-linux-gnu/14\n"
                           "error: \"Could not find standard C++ header 'cmath'.\"")
        self.expect("FAULT no-cmath", "sudo apt install libstdc++-14-dev")

    def test_no_hip_headers(self):
        self.failing_hipcc("fatal error: 'hip/hip_runtime.h' file not found")
        self.expect("FAULT no-hip-runtime", "sudo apt install libamdhip64-dev")

    def test_toolkit_older_than_the_gpu(self):
        self.failing_hipcc("clang: error: invalid target ID 'gfx90a'")
        self.expect("FAULT unknown-arch", "export ROCM_PATH=")

    def test_unknown_compile_error_is_quoted(self):
        self.failing_hipcc("the disk is full")
        self.expect("FAULT compile", "| the disk is full")

    def test_host_compiler_too_new_for_nvcc(self):
        self.machine.nvidia_gpu()
        self.machine.tool("nvcc", "echo '#error -- unsupported GNU version!'; exit 1")
        self.expect("FAULT host-compiler", "-ccbin")

    def test_gpu_without_its_compiler(self):
        self.machine.amd_gpu()
        self.machine.remove("hipcc")
        self.expect("WARNING gpu-unused", "gfx90a", "apt install hipcc libamdhip64-dev")
        self.expect("FAULT no-gpu-compiler", arguments=["BACKEND=amd"])


class Devices(Case):
    def close_device(self, name, groups_now, groups_on_file):
        self.machine.amd_gpu()
        self.machine.kernel([], NO_DEVICE)
        (self.machine.root / name).chmod(0)
        self.machine.tool("ls", "echo crw-rw---- 1 root render 238, 0 Jan 1 00:00 device")
        self.machine.tool("id", f'case "$*" in -Gn) echo {groups_now} ;; '
                          f'-Gn*) echo {groups_on_file} ;; *) echo ada ;; esac')

    def test_kfd_group(self):
        self.close_device("dev/kfd", "ada", "ada")
        self.expect("FAULT kfd-access", "/dev/kfd", "group 'render'", "sudo usermod -aG render ada")

    def test_group_joined_after_login(self):
        self.close_device("dev/dri/renderD128", "ada", "ada render")
        self.expect("FAULT kfd-access", "/dev/dri/renderD128", "newgrp render")

    def test_container_without_kfd(self):
        self.machine.amd_gpu()
        self.machine.kernel([], NO_DEVICE)
        (self.machine.root / "dev/kfd").unlink()
        self.expect("FAULT no-driver", "--device=/dev/kfd")

    def test_card_without_driver(self):
        self.machine.card("0x1002")
        self.machine.compiler("hipcc", "HIP version: 6.2.0")
        self.expect("WARNING no-driver", "modprobe amdgpu")

    def test_driver_updated_but_not_loaded(self):
        self.machine.nvidia_gpu()
        self.machine.tool("nvidia-smi", "echo 'NVML: Driver/library version mismatch'; exit 18")
        self.machine.kernel([], NO_DEVICE)
        self.expect("FAULT driver-mismatch", "reboot", arguments=["BACKEND=nvidia"])

    def test_arch_setting_is_another_gpu(self):
        self.machine.amd_gpu(100300)
        self.machine.kernel(["gfx1030 discrete Radeon"], "launch: hipErrorNoBinaryForGpu")
        self.expect("FAULT wrong-arch", "for gfx90a, but the GPU is gfx1030",
                    "make BACKEND=amd ARCH=gfx1030", arguments=["ARCH=gfx90a"])

    def test_build_is_for_another_gpu(self):
        self.machine.nvidia_gpu("8.6")
        self.machine.built("nvidia", HIP_LESSONS_BUILT_ARCHS="sm_90;sm_100")
        self.expect("FAULT wrong-arch", "for sm_90,sm_100, but the GPU is sm_86",
                    "make BACKEND=nvidia ARCH=sm_86")

    def test_build_was_made_with_the_same_setting_on_another_node(self):
        self.machine.amd_gpu()
        self.machine.built("amd", HIP_LESSONS_BUILT_ARCHS="gfx908")
        self.expect("FAULT wrong-arch", "for gfx908, but the GPU is gfx90a")

    def test_integrated_first(self):
        self.machine.amd_gpu(100306)
        self.machine.amd_gpu(110000)
        devices = ["gfx1036 discrete Radeon Graphics", "gfx1100 discrete Radeon RX 7900"]
        fix = "export HIP_VISIBLE_DEVICES=1 && make BACKEND=amd ARCH=gfx1100"
        self.machine.kernel(devices)
        self.expect("WARNING integrated-first", "(gfx1036)", fix)
        self.machine.kernel(devices, "launch: hipErrorNoBinaryForGpu")
        self.expect("FAULT integrated-first", fix, arguments=["ARCH=gfx1100"])

    def test_hidden_amd_devices(self):
        self.machine.amd_gpu()
        self.machine.kernel([], NO_DEVICE)
        for name, value in (("HIP_VISIBLE_DEVICES", "-1"), ("ROCR_VISIBLE_DEVICES", ""),
                            ("CUDA_VISIBLE_DEVICES", "1,0"), ("GPU_DEVICE_ORDINAL", "NoDevFiles")):
            self.machine.environment[name] = value
            self.expect("FAULT hidden-devices", f"{name}='{value}'", f"unset {name}")
            del self.machine.environment[name]

    def test_two_variables_that_are_each_valid_alone(self):
        self.machine.amd_gpu()
        self.machine.amd_gpu()
        self.machine.kernel([], NO_DEVICE)
        self.machine.environment.update(ROCR_VISIBLE_DEVICES="1", HIP_VISIBLE_DEVICES="1")
        self.expect("FAULT hidden-devices", "unset HIP_VISIBLE_DEVICES")

    def test_hidden_nvidia_devices(self):
        self.machine.nvidia_gpu()
        self.machine.kernel([], NO_DEVICE)
        self.machine.environment.update(CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="-1")
        self.expect("FAULT hidden-devices", "unset CUDA_VISIBLE_DEVICES")

    def test_old_nvidia_driver(self):
        self.machine.nvidia_gpu(driver_cuda="12.4")
        self.machine.kernel([], "hipGetDeviceCount: cudaErrorInsufficientDriver")
        self.expect("FAULT old-driver", "up to 12.4", "is CUDA 13.0", "cuda-12.4")

    def test_old_amd_driver(self):
        self.machine.amd_gpu()
        self.machine.kernel([], "hipGetDeviceCount: hipErrorInsufficientDriver")
        self.expect("FAULT old-driver", "amdgpu-install")

    def test_no_gpu_at_all(self):
        self.machine.compiler("nvcc", "release 13.0")
        self.machine.kernel([], "hipGetDeviceCount: cudaErrorInsufficientDriver")
        self.expect("FAULT no-gpu", "make run BACKEND=cpu", arguments=["BACKEND=nvidia"])

    def test_low_limit_on_locked_memory(self):
        self.machine.locked_memory(64, "unlimited")
        self.expect("WARNING locked-memory", "64 KiB", "ulimit -l unlimited")

    def test_pinning_fails(self):
        self.machine.amd_gpu()
        self.machine.kernel(["gfx90a discrete MI210"], "hipHostMalloc: hipErrorOutOfMemory")
        self.expect("FAULT locked-memory", "8192 KiB", "memlock unlimited")

    def test_missing_library(self):
        self.machine.amd_gpu()
        self.machine.script(self.machine.top / "kernel",
                            "echo 'error while loading shared libraries: libamdhip64.so'; exit 127")
        self.expect("FAULT no-library", "LD_LIBRARY_PATH")

    def test_silent_success_is_not_believed(self):
        self.machine.script(self.machine.top / "kernel", "exit 0")
        self.expect("FAULT kernel")


class Cluster(Case):
    def setUp(self):
        super().setUp()
        self.machine.amd_gpu()
        self.machine.become_login_node()

    def test_login_node(self):
        self.expect("WARNING login-node", "site.mk.example")
        self.machine.kernel([], NO_DEVICE)
        self.expect("FAULT login-node", "ARCH=gfx942 LAUNCHER='srun",
                    arguments=["BACKEND=amd", "ARCH=gfx942"])

    def test_backend_and_arch_are_learnt_through_the_launcher(self):
        self.expect("WARNING login-node", r"BACKEND = amd\nARCH = gfx90a",
                    arguments=["LAUNCHER=srun"])
        self.expect("FAULT no-arch", "ARCH = gfx90a", arguments=["LAUNCHER=srun", "BACKEND=amd"])

    def test_launcher_asks_for_no_gpu(self):
        self.machine.kernel([], NO_DEVICE)
        self.expect("FAULT no-gpu", "--gpus=1",
                    arguments=["BACKEND=amd", "LAUNCHER=env", "MPI_LAUNCHER=mpirun"])

    def test_launcher_refuses(self):
        self.machine.tool("srun", "echo 'srun: error: Invalid account' >&2; exit 1")
        self.expect("FAULT launcher", "Invalid account", arguments=["LAUNCHER=srun"])

    def test_launcher_waits_for_ever(self):
        self.machine.tool("srun", "exec sleep 100")
        self.expect("FAULT launcher", "within 1 s", arguments=["LAUNCHER=srun", "DOCTOR_TIMEOUT=1"])

    def test_launcher_starts_two_copies(self):
        self.machine.tool("twice", '"$@"; "$@"')
        self.expect("WARNING launcher-copies", "--ntasks=1",
                    arguments=["BACKEND=cpu", "LAUNCHER=twice", "MPI_LAUNCHER=mpirun"])


class Manual(unittest.TestCase):
    def test_every_diagnosis_is_documented_and_staged(self):
        scripts = "".join(p.read_text() for p in (REPOSITORY / "tools/doctor").glob("*.sh"))
        names = set(re.findall(r' (?:fault|warning|"\$1"|\$severity) ([a-z-]+) "', scripts, re.M))
        manual = (REPOSITORY / "docs/setup.md").read_text()
        self.assertEqual(names, set(re.findall(r"^\| `([a-z-]+)` \| .* \| .* \|$",
                                               manual.split("## The doctor")[1].split("\n## ")[0],
                                               re.M)))
        tests = (REPOSITORY / "tests/doctor/test_staged.py").read_text()
        self.assertEqual(names, set(re.findall(r"(?:FAULT|WARNING) ([a-z-]+)[\",]", tests)))


if __name__ == "__main__":
    unittest.main()
