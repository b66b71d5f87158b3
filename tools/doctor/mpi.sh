# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# MPI, which lesson 10 needs. It is searched for in the order of CMake's FindMPI, as in the build:
# the C++ compiler itself, then a compiler wrapper such as mpicxx, then pkg-config.

# find_program FOLDERS NAME...: the first NAME that is in bin/ or sbin/ of one of the folders.
# FOLDERS is a list with colons, in which the word PATH stands for the PATH.
find_program() (
  set -f
  IFS=:
  folders=$1
  shift
  for name; do
    for folder in $folders; do
      case $folder in
        '') ;;
        PATH) command -v "$name" && return ;;
        *)
          for path in "$folder/bin/$name" "$folder/sbin/$name"; do
            [ -x "$path" ] && echo "$path" && return
          done
          ;;
      esac
    done
  done
  return 1
)

# The wrappers that are named after one compiler are tried first, and only with that compiler.
wrapper_names() {
  case $(run_cxx --version 2>&1) in
    *'Free Software Foundation'*) echo mpig++ mpg++ mpig++_r mpg++_r mpigxx ;;
    *Intel*) echo mpiicpx mpiicpc mpiicxx mpiic++ ;;
  esac
  echo mpicxx mpiCC mpcxx mpCC mpic++ mpc++ mpicxx_r mpiCC_r mpcxx_r mpCC_r mpic++_r mpc++_r
}

with_suffix() { for name; do echo "$name$mpi_suffix"; done; }

# CMake finds a launcher first, and prefers the wrapper that is installed beside it.
# shellcheck disable=SC2046 # the names are several words
find_mpi_wrapper() {
  if [ -n "$mpi_compiler" ]; then
    command -v "$mpi_compiler"
    return
  fi
  prefixes="${MPI_ROOT:-}:${CMAKE_PREFIX_PATH:-}"
  mpiexec=${mpiexec:-$(find_program "$prefixes:$mpi_home:${MPI_HOME:-}:${I_MPI_ROOT:-}:PATH" \
    $(with_suffix mpiexec mpiexec.hydra mpiexec.mpd mpirun lamexec srun))}
  set -- $(with_suffix $(wrapper_names))
  find_program "${mpiexec%/*/*}" "$@" || find_program "$prefixes:PATH" "$@" ||
    { is_cray && command -v CC; }
}

is_cray() { [ -n "${PE_ENV:-}" ]; }

# build_mpi_probe COMPILER [FLAG...]
build_mpi_probe() {
  compiler=$1
  shift
  "$compiler" "$doctor_dir/probes/ranks.cpp" -o "$scratch/ranks" "$@" >"$scratch/mpi.log" 2>&1
}

# shellcheck disable=SC2086 # the flags are several words
build_mpi_probe_with_pkg_config() {
  flags=$(pkg-config --cflags --libs mpi-cxx 2>/dev/null) && build_mpi_probe run_cxx $flags
}

# Builds the MPI test program, and sets $mpi_works.
check_mpi() {
  mpi_works=false mpi_wrapper=''
  if [ -z "$mpi_compiler" ] && $compiler_works && build_mpi_probe run_cxx; then
    mpi_works=true mpi_wrapper=$(command -v "$cxx")
    fact MPI "built into $cxx"
  elif mpi_wrapper=$(find_mpi_wrapper); then
    fact MPI "$mpi_wrapper"
    $compiler_works || return 0
    build_mpi_probe "$mpi_wrapper" && mpi_works=true && return
    warning no-mpi "$mpi_wrapper cannot build a small MPI program, so lesson 10 will be skipped."
    quote "$scratch/mpi.log"
    fix_missing_mpi
  elif [ -z "$mpi_compiler" ] && $compiler_works && build_mpi_probe_with_pkg_config; then
    mpi_works=true
    fact MPI "from pkg-config"
  else
    fact MPI "not found"
    warning no-mpi "There is no ${mpi_compiler:-mpicxx, and the C++ compiler has no MPI built in}." \
      "Lesson 10 will be skipped. The other lessons do not need MPI."
    fix_missing_mpi
  fi
}

fix_missing_mpi() {
  if [ -n "$mpi_compiler" ]; then
    fix "\${EDITOR:-vi} site.mk   # correct or remove -DMPI_CXX_COMPILER in CMAKE_ARGS"
  elif is_cray; then
    fix "module load cray-mpich && export CXX=CC && make clean"
  else
    fix_by_installing "libopenmpi-dev openmpi-bin" openmpi-devel openmpi
    other_fix "export MPI_HOME=/path/to/mpi && make clean   # if an MPI is installed already"
  fi
}

# A launcher that does not speak this MPI's protocol starts each rank alone, as rank 0 of 1.
check_mpi_launch() {
  $mpi_works && $node_reached || return 0
  log="$scratch/mpi.log"
  if launch --ranks 2 "$scratch/ranks" >"$log" 2>&1 && grep -q 'rank 1 of 2' "$log"; then
    fact "MPI ranks" "2 started together"
  else
    warning mpi-launch "'${MPI_LAUNCHER:-${LAUNCHER:-mpirun}} -n 2' did not start two ranks of" \
      "one MPI job, so lesson 10 will not run as it should."
    quote "$log"
    fix_mpi_launcher "${MPI_LAUNCHER:-$LAUNCHER}"
  fi
}

fix_mpi_launcher() {
  if is_cray; then protocol=cray_shasta; else protocol=pmix; fi
  if [ "${1#srun}" != "$1" ]; then
    fix "echo 'MPI_LAUNCHER = $1 --mpi=$protocol' >> site.mk   # or another of: srun --mpi=list"
  elif own=$(find_program "${mpi_wrapper%/*/*}" "mpirun$mpi_suffix" "mpiexec$mpi_suffix"); then
    fix "echo 'MPI_LAUNCHER = $own' >> site.mk   # the one that came with $mpi_wrapper"
  elif have srun; then
    fix "echo 'MPI_LAUNCHER = srun --nodes=1 --gpus=1' >> site.mk   # add your account and partition"
  else
    fix "$(install_command openmpi-bin openmpi)"
    other_fix "echo 'MPI_LAUNCHER = /path/to/mpirun' >> site.mk   # the one that came with your MPI"
  fi
}
