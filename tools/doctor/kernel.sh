# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# Compiles, launches and verifies probes/kernel.hip, without CMake.
# Leaves in $kernel how far it got: untried, compiled, failed or verified.

# probed KEY: what the test program printed.
probed() { sed -n "s/^.*probe $1 //p" "$scratch/kernel.txt" 2>/dev/null; }

toolkit_variable() { if [ "$backend" = amd ]; then echo ROCM_PATH; else echo CUDA_HOME; fi; }

compile_for_amd() {
  set --
  for arch in $(echo "$archs" | tr , ' '); do set -- "$@" "--offload-arch=$arch"; done
  # shellcheck disable=SC2086 # the flags are several words
  HIP_PLATFORM=amd "$hipcc" -std=c++17 "$@" $gpu_flags "$doctor_dir/probes/kernel.hip" -o kernel
}

compile_for_nvidia() {
  set --
  for arch in $(echo "$archs" | tr , ' '); do
    set -- "$@" "--generate-code=arch=compute_${arch#sm_},code=[$arch,compute_${arch#sm_}]"
  done
  # shellcheck disable=SC2086 # the flags are several words
  "$nvcc" -std=c++17 -x cu "$@" $gpu_flags "-I$checkout/backends/nvidia" \
    "$doctor_dir/probes/kernel.hip" -o kernel
}

# Links the built runtime, which saves time. If that is missing or broken, compiles its sources.
compile_for_cpu() {
  sources="$checkout/backends/cpu"
  library="$checkout/build/cpu/backends/cpu/libhip_lessons_cpu.a"
  set -- -std=c++17 -pthread "-I$sources/include"
  run_cxx "$@" -x c++ -c "$doctor_dir/probes/kernel.hip" -o kernel.o || return
  run_cxx "$@" kernel.o "$library" -o kernel 2>/dev/null && return
  # As one file they compile much faster.
  (cd "$sources" && printf '#include "%s"\n' runtime/*.cpp model/*.cpp) >all-sources.cpp
  : >shipped_profiles.inc # the test kernel needs no model
  run_cxx "$@" -iquote "$sources" -iquote . kernel.o all-sources.cpp -o kernel
}

compile_kernel() {
  kernel=untried
  if [ "$backend" != cpu ] && ! have "$(compiler_path "$backend")"; then
    fault no-gpu-compiler "BACKEND=$backend needs $(compiler_name "$backend"), which was not found."
    fix_gpu_compiler "$backend"
    other_fix "make run BACKEND=cpu"
  elif $compiler_works; then
    if (cd "$scratch" && "compile_for_$backend") >"$scratch/compile.log" 2>&1; then
      kernel=compiled
      fact Compiled "yes, for ${archs:-the CPU}"
      return
    fi
    diagnose_compile_failure "$scratch/compile.log"
  fi
  fact Compiled no
  return 1
}

diagnose_compile_failure() {
  compiler=$cxx
  [ "$backend" = cpu ] || compiler=$(compiler_path "$backend")
  if diagnose_missing_headers "$compiler" "$1"; then
    return
  elif diagnose_incomplete_rocm "$1"; then
    :
  elif grep -q -i -E 'invalid target ID|device library for|unsupported (hip )?gpu arch' "$1"; then
    fault unknown-arch "$compiler cannot build for $archs. Either the name is wrong, or this" \
      "toolkit is of another generation than the GPU."
    quote "$1"
    if [ "$backend" = amd ] && first_override "$archs"; then
      fix "unset $override_name && make BACKEND=amd ARCH=$real_arch   # it names $override_arch"
    elif [ -n "$node_archs" ] && [ "$node_archs" != "$archs" ]; then
      fix "make BACKEND=$backend ARCH=$node_archs"
    else
      fix "export $(toolkit_variable)=/path/to/toolkit && make clean   # one that knows $archs"
    fi
  elif grep -q -E 'unsupported (GNU|clang) version' "$1"; then
    fault host-compiler "This nvcc does not accept so new a host compiler."
    quote "$1"
    fix "export NVCC_PREPEND_FLAGS='-ccbin g++-12'   # or another that it accepts"
  else
    fault compile "$compiler could not build the test kernel."
    quote "$1"
    if [ "$backend" = cpu ]; then
      fix "git status backends/cpu/   # the CPU backend's sources may be changed or missing"
    else
      fix_gpu_compiler "$backend"
    fi
  fi
  [ "$backend" = cpu ] || other_fix "make run BACKEND=cpu"
}

run_kernel() {
  $node_reached || return 0
  launch "$scratch/kernel" >"$scratch/kernel.txt" 2>&1
  kernel_status=$?
  probed device | while read -r number arch kind name; do
    fact "Device $number" "$name ($arch, $kind)"
  done
  if [ $kernel_status -eq 0 ] && [ -n "$(probed verified)" ]; then
    kernel=verified
    fact Verified "yes, $(probed verified | sed -n 1p)"
  else
    kernel=failed
    fact Verified "no: $(probed error | grep . || echo "exit status $kernel_status")"
  fi
  faults_before_devices=$faults
}

# A failure that no diagnosis has explained is still a fault.
explain_kernel_failure() {
  [ "$kernel" = failed ] && [ "$faults" -eq "$faults_before_devices" ] || return 0
  if grep -q 'error while loading shared libraries' "$scratch/kernel.txt"; then
    fault no-library "The test program was built, but a library is missing where it runs."
    quote "$scratch/kernel.txt"
    fix "export LD_LIBRARY_PATH=${ROCM_PATH:-/opt/rocm}/lib:\$LD_LIBRARY_PATH   # the folder that holds it"
    return
  fi
  diagnose_override_failure && return
  case $kernel_status in
    124 | 137) fault kernel "The test kernel did not finish within $DOCTOR_TIMEOUT s." ;;
    *) fault kernel "The test kernel failed, for no cause that the doctor knows." ;;
  esac
  quote "$scratch/kernel.txt"
  case $backend in
    amd) fix "$LAUNCHER${LAUNCHER:+ }rocminfo   # and show both reports to the administrator" ;;
    nvidia) fix "$LAUNCHER${LAUNCHER:+ }nvidia-smi   # and show both reports to the administrator" ;;
    cpu) fix "env | grep HIP_LESSONS_   # unset these, then: make clean" ;;
  esac
  [ "$backend" = cpu ] || other_fix "make run BACKEND=cpu"
}
