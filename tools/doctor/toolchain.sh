# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# The host's tools: the C++ compiler, CMake, Make, and the optional ones.

# As in CMake, CXX is a path, or else a command with arguments, such as "ccache g++".
run_cxx() {
  # shellcheck disable=SC2086
  if have "$cxx"; then "$cxx" "$@"; else $cxx "$@"; fi
}

# Clang, which hipcc is, takes the newest GCC folder it sees, even one that holds no C++ headers.
# diagnose_missing_headers COMPILER LOG: fails if LOG shows another trouble.
diagnose_missing_headers() {
  grep -q -e "'cmath' file not found" -e "standard C++ header" "$2" || return 1
  gcc_version=$(HIP_PLATFORM=amd "$1" -v -E -x c++ /dev/null 2>&1 |
    sed -n 's|^Selected GCC installation: .*/\([0-9][0-9]*\)[.0-9]*$|\1|p' | sed -n 1p)
  [ -n "$gcc_version" ] || gcc_version=$(printf '%s\n' "$root"/usr/lib/gcc/*/[0-9]* |
    sed -n 's|.*/\([0-9][0-9]*\)[.0-9]*$|\1|p' | sort -n | sed -n '$p')
  fault no-cmath "$1 cannot find <cmath>. It takes the C++ library of the newest GCC on the" \
    "machine${gcc_version:+, version $gcc_version}, whose headers are not installed."
  fix_by_installing "$([ -n "$gcc_version" ] && echo "libstdc++-$gcc_version-dev" || echo g++)" \
    libstdc++-devel gcc
}

check_compiler() {
  compiler_works=false
  cxx=${CXX:-$(command -v c++ || command -v g++ || command -v clang++)}
  if ! have "$cxx" && ! have "${cxx%% *}"; then
    fact "C++ compiler" "not found"
    fault no-compiler "There is no C++ compiler${CXX:+ called $CXX, which CXX names}." \
      "Every backend needs one."
    if [ -n "$CXX" ]; then fix "unset CXX"; else fix_by_installing g++ gcc-c++ gcc; fi
    return
  fi
  fact "C++ compiler" "$cxx: $(run_cxx --version 2>&1 | sed -n 1p)"
  log="$scratch/host.log"
  if run_cxx -std=c++17 -pthread "$doctor_dir/probes/host.cpp" -o "$scratch/host" >"$log" 2>&1; then
    compiler_works=true
  elif ! diagnose_missing_headers "$cxx" "$log"; then
    fault old-compiler "$cxx cannot build a small C++17 program: it is too old, or incomplete."
    quote "$log"
    fix_by_installing g++ gcc-c++ gcc
    other_fix "export CXX=/path/to/a/newer/g++ && make clean"
  fi
}

check_cmake() {
  cmake_version=$("$CMAKE" --version 2>/dev/null | first_version)
  fact CMake "${cmake_version:-not found}"
  if [ -z "$cmake_version" ]; then
    fault no-cmake "The command '$CMAKE' is missing or does not run. The build needs CMake 3.21" \
      "or later."
    fix_by_installing cmake cmake cmake
  elif older_than "$cmake_version" 3.21; then
    fault old-cmake "CMake is version $cmake_version, and the build needs 3.21 or later."
    fix "python3 -m pip install --user cmake && export PATH=~/.local/bin:\$PATH"
    other_fix "make CMAKE=/path/to/a/newer/cmake CTEST=/path/to/its/ctest"
    [ -z "${MODULEPATH:-}" ] || other_fix "module load cmake"
  fi
}

check_make() {
  if have make; then
    fact Make "$(make --version 2>&1 | sed -n 1p)"
  else
    fact Make "not found"
    fault no-make "There is no 'make' command."
    fix_by_installing make make
  fi
}

check_optional_tools() {
  mpicxx=$(command -v mpicxx || command -v mpic++)
  fact MPI "${mpicxx:-not found}"
  if [ -z "$mpicxx" ]; then
    warning no-mpi "There is no mpicxx, so lesson 10 will probably be skipped. The other lessons" \
      "do not need MPI."
    fix_by_installing "libopenmpi-dev openmpi-bin" openmpi-devel openmpi
  fi
  if have doxygen; then
    fact Doxygen "$(doxygen --version 2>&1 | first_version)"
  else
    fact Doxygen "not found"
    warning no-doxygen "There is no Doxygen, so 'make docs' cannot build the site. Its pages can" \
      "still be read as Markdown."
    fix_by_installing doxygen doxygen doxygen
  fi
}

# A launcher that does not speak this MPI's protocol starts each rank alone, as rank 0 of 1.
check_mpi_launch() {
  [ -n "$mpicxx" ] && $compiler_works && $node_reached || return 0
  log="$scratch/mpi.log"
  if ! "$mpicxx" "$doctor_dir/probes/ranks.cpp" -o "$scratch/ranks" >"$log" 2>&1; then
    warning no-mpi "$mpicxx cannot build a small MPI program, so lesson 10 will be skipped."
    quote "$log"
    fix_by_installing "libopenmpi-dev openmpi-bin" openmpi-devel openmpi
  elif launch --ranks 2 "$scratch/ranks" >"$log" 2>&1 && grep -q 'rank 1 of 2' "$log"; then
    fact "MPI ranks" "2 started together"
  else
    warning mpi-launch "'${MPI_LAUNCHER:-${LAUNCHER:-mpirun}} -n 2' did not start two ranks of" \
      "one MPI job, so lesson 10 will not run as it should."
    quote "$log"
    fix_mpi_launcher "${MPI_LAUNCHER:-$LAUNCHER}"
  fi
}

fix_mpi_launcher() {
  case $1 in
    srun*) fix "echo 'MPI_LAUNCHER = $1 --mpi=pmix' >> site.mk   # or another of: srun --mpi=list" ;;
    *)
      fix "echo 'MPI_LAUNCHER = ${mpicxx%/*}/mpirun' >> site.mk   # the one that came with mpicxx"
      other_fix "$(install_command openmpi-bin openmpi)"
      ;;
  esac
}
