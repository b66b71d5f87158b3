# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# The settings, in Make's order: arguments beat site.mk, which beats the environment.

setting_names='BACKEND ARCH LAUNCHER MPI_LAUNCHER CXX CMAKE CMAKE_ARGS DOCTOR_TIMEOUT'

usage() {
  echo "Usage: sh tools/doctor/doctor [SETTING=VALUE...]"
  echo "Tests this machine's set-up for hip-lessons and says how to fix it."
  echo "Settings: $setting_names"
  echo "Exit status: 0 ready, 1 a fault was found, 2 bad usage."
}

refuse() {
  echo "doctor: $1" >&2
  exit 2
}

# assign NAME=VALUE: fails if NAME is no setting.
assign() {
  for name in $setting_names; do
    if [ "$name" = "${1%%=*}" ] && [ "$name" != "$1" ]; then
      eval "$name=\${1#*=}"
      return
    fi
  done
  return 1
}

# Without Make, only the plain assignments of site.mk can be understood.
read_site_file() {
  [ -f "$checkout/site.mk" ] || return 0
  while IFS= read -r line; do
    case $line in '' | *'$'*) continue ;; esac
    exported=false
    case $line in 'export '*) exported=true line=${line#export } ;; esac
    name=${line%%[?+=]*} value=${line#*=}
    eval "old_value=\${$name:-}"
    case $line in
      "$name+="*) value=${old_value:+$old_value }$value ;;
      "$name?="*) value=${old_value:-$value} ;;
    esac
    if $exported; then export "$name=$value"; else assign "$name=$value"; fi
  done <<END
$(sed -n 's/[[:space:]]*#.*//; s/[[:space:]]*$//; s/^export  */export /
          s/^\(\(export \)\{0,1\}[A-Z_][A-Z_0-9]*\) *:*\([?+]\{0,1\}=\) */\1\3/p' "$checkout/site.mk")
END
}

# CMAKE_ARGS may name the compilers, their flags and MPI.
read_cmake_args() {
  hipcc='' nvcc='' gpu_flags='' mpi_compiler='' mpi_home='' mpi_suffix='' mpiexec=''
  (eval "set -- $CMAKE_ARGS") 2>/dev/null || refuse "CMAKE_ARGS has unbalanced quotes."
  eval "set -- $CMAKE_ARGS"
  for word; do
    name=${word%%=*}
    case ${name%%:*}= in # a name may carry a type, as in -DMPI_HOME:PATH=/opt/mpi
      -DCMAKE_CXX_COMPILER=) CXX=${word#*=} ;;
      -DHIP_LESSONS_HIPCC=) hipcc=${word#*=} ;;
      -DHIP_LESSONS_NVCC=) nvcc=${word#*=} ;;
      -DHIP_LESSONS_GPU_FLAGS=) gpu_flags=${word#*=} ;;
      -DMPI_CXX_COMPILER=) mpi_compiler=${word#*=} ;;
      -DMPI_HOME=) mpi_home=${word#*=} ;;
      -DMPI_EXECUTABLE_SUFFIX=) mpi_suffix=${word#*=} ;;
      -DMPIEXEC_EXECUTABLE=) mpiexec=${word#*=} ;;
    esac
  done
}

read_settings() {
  # Make has read site.mk already, conditions included, and has exported the result.
  if [ "${1:-}" = --from-make ]; then shift; else read_site_file; fi
  for argument; do
    case $argument in
      -h | --help) usage && exit 0 ;;
      *) assign "$argument" || refuse "'$argument' is unknown. Try --help." ;;
    esac
  done
  : "${LAUNCHER:=}" "${MPI_LAUNCHER:=}" "${CXX:=}" "${CMAKE:=cmake}" "${CMAKE_ARGS:=}"
  BACKEND=$(echo "${BACKEND:-auto}" | tr -d ' ')
  ARCH=$(echo "${ARCH:-}" | tr ',; ' '[\n*]' | comma_list)
  case $BACKEND in
    auto | amd | nvidia | cpu) ;;
    *) refuse "BACKEND=$BACKEND is unknown. Choose auto, amd, nvidia or cpu." ;;
  esac
  case ${DOCTOR_TIMEOUT:=120} in
    0* | *[!0-9]*) refuse "DOCTOR_TIMEOUT must be a number of seconds, not '$DOCTOR_TIMEOUT'." ;;
  esac
  export LAUNCHER MPI_LAUNCHER
  read_cmake_args
}
