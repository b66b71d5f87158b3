#!/bin/sh
# Tests hip-cpu-cc as a command. Usage: launcher.sh HIP_CPU_CC COMPILER INCLUDE_DIR LIBRARY...
set -eu
launcher=$1 compiler=$2 include=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/café au lait" "$work/tmp"
cd "$work/café au lait"

fail() {
  echo "$1" >&2
  exit 1
}
compile() {
  TMPDIR=$work/tmp "$launcher" "$compiler" -std=c++17 -Wall -Wextra -Werror -I "$include" "$@"
}

# A byte-order mark, CRLF, a launch in a header, and no #include of HIP.
printf '\357\273\277__global__ void k(int* p) { *p = VALUE; }\r\n' >kernel.h
printf 'inline void start(int* p) {\r\n  k<<<1, \\\r\n 1>>>(p);\r\n}\r\n' >>kernel.h
printf '\357\273\277#include "kernel.h"\r\nint main() {\r\n  int* p = nullptr;\r\n' >'my file.cu'
printf '  if (hipHostMalloc(&p, 4) != hipSuccess) return 1;\r\n  start(p);\r\n' >>'my file.cu'
printf '  return hipDeviceSynchronize() != hipSuccess || *p != 7;\r\n}\r\n' >>'my file.cu'
compile -D VALUE=7 -MMD 'my file.cu' -o program "$@" -pthread
./program || fail 'The program gave a wrong result.'
grep -q '^program:' program.d || fail 'The dependency file names the wrong target.'
grep -q 'kernel\.h' program.d || fail 'The dependency file lacks the header.'

printf '__global__ void k(int) {}\nvoid f() {\n  k<<<1,\n    1>>>(\n  1);\n  oops;\n}\n' >bad.hip
if compile -c bad.hip 2>errors; then fail 'A bad source compiled.'; fi
grep -q '^bad\.hip:6:.*oops' errors || fail "The error is not at its line: $(cat errors)"

if compile -c missing.hip 2>errors; then fail 'A missing source compiled.'; fi
grep -q 'missing\.hip' errors || fail 'The missing source is not named.'
if "$launcher" no-such-compiler -c bad.hip 2>errors; then fail 'A missing compiler ran.'; fi
grep -q 'cannot run no-such-compiler' errors || fail 'The missing compiler is not named.'

# The command line of release 1.0, with its exit statuses.
status_of() {
  status=0
  TMPDIR=$work/tmp "$launcher" "$@" >output 2>errors || status=$?
  echo "$status"
}
if [ "$(status_of --help)" != 0 ] || ! grep -q '^Usage' output; then fail '--help failed.'; fi
[ "$(status_of -h)" = 0 ] || fail '-h failed.'
[ "$(status_of)" = 2 ] || fail 'No arguments should be bad usage.'
[ "$(status_of --precompiled)" = 2 ] || fail '--precompiled should need a header.'
[ "$(status_of --unknown "$compiler")" = 2 ] || fail 'An unknown option should be bad usage.'
[ "$(status_of "$compiler" -c bad.hip 'my file.cu')" = 2 ] || fail 'Two sources should be bad usage.'
[ "$(status_of no-such-compiler -c bad.hip)" = 127 ] || fail 'A missing compiler should give 127.'
[ "$(status_of "$compiler" --version)" = 0 ] || fail 'A command with no source should be passed on.'
if ! grep -q clang output; then
  # Once the header is precompiled, its text is spoilt, so only the .gch can define the name.
  echo 'constexpr int from_header = 1;' >first.h
  "$compiler" -std=c++17 -x c++-header first.h -o first.h.gch
  echo '#error the precompiled header was not used' >first.h
  echo '__global__ void k(int* p) { *p = from_header; }' >uses.hip
  [ "$(status_of --precompiled first.h "$compiler" -std=c++17 -I "$include" -c uses.hip)" = 0 ] ||
    fail "--precompiled failed: $(cat errors)"
  [ -s uses.o ] || fail '--precompiled made no object.'
fi
[ -z "$(ls "$work/tmp")" ] || fail 'A temporary file was left behind.'
