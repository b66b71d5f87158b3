# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# ROCm's own faults: a hipcc that cannot find the rest of ROCm, and HSA_OVERRIDE_GFX_VERSION.

# compiles_after COMMAND...: whether the test kernel compiles once COMMAND changed the environment.
compiles_after() { (cd "$scratch" && "$@" && compile_for_amd) >/dev/null 2>&1; }

# Prints the variables that send hipcc to a wrong folder: without them, the test kernel compiles.
# shellcheck disable=SC2086 # the names are several words
misleading_variables() {
  names=$(env | sed -n 's/=.*//p' | grep -x -E '(ROCM|HIP|HIP_CLANG|(HIP_)?DEVICE_LIB)_PATH' | sort)
  [ -n "$names" ] && compiles_after unset $names || return 1
  # Keep each variable that does no harm.
  for name in $names; do
    others=$(printf '%s\n' $names | grep -v -x "$name")
    if [ -n "$others" ] && compiles_after unset $others; then names=$others; fi
  done
  echo $names
}

# Prints a NAME=FOLDER with which hipcc finds the device libraries, if they are on this machine.
# Clang reads HIP_DEVICE_LIB_PATH, but older hipcc scripts override it with DEVICE_LIB_PATH.
device_library_setting() {
  for prefix in "${ROCM_PATH:-}" "${hipcc%/*/*}" "$root"/opt/rocm* "$root/usr"; do
    [ -n "$prefix" ] || continue
    for folder in "$prefix" "$prefix"/lib* "$prefix"/lib/* "$prefix"/lib/clang/* \
      "$prefix"/lib/llvm*/lib/clang/* "$prefix"/lib/llvm*/lib/clang/*/lib; do
      [ -f "$folder/amdgcn/bitcode/ocml.bc" ] || continue
      for name in HIP_DEVICE_LIB_PATH DEVICE_LIB_PATH; do
        if compiles_after export "$name=$folder/amdgcn/bitcode"; then
          echo "$name='$folder/amdgcn/bitcode'"
          return
        fi
      done
    done
  done
  return 1
}

# From Clang 17, Debian and Ubuntu put Clang's version in the package's name.
device_library_package() {
  clang=$(sed -n 's|.*/usr/lib/llvm-\([0-9][0-9]*\)/.*|\1|p' "$1" | sed -n 1p)
  if [ "${clang:-0}" -ge 17 ]; then echo "rocm-device-libs-$clang"; else echo rocm-device-libs; fi
}

# diagnose_incomplete_rocm LOG: fails if LOG shows another problem.
diagnose_incomplete_rocm() {
  [ "$backend" = amd ] || return 1
  if names=$(misleading_variables); then
    cause="hipcc works only without $(echo "$names" | sed 's/ / and /g'). The folder named there"
    case $names in
      *ROCM_PATH* | *HIP_PATH* | *CLANG*) fault no-hip-runtime "$cause does not hold its ROCm." ;;
      *) fault no-device-libs "$cause does not hold its device libraries." ;;
    esac
    quote "$1"
    fix "unset $names && make clean   # or correct it, in site.mk too"
  elif grep -q -E "cannot find HIP runtime|hip_runtime.h' file not found|-lamdhip64" "$1"; then
    fault no-hip-runtime "hipcc is here, but it cannot find the HIP runtime's headers or library."
    quote "$1"
    fix_by_installing libamdhip64-dev rocm-hip-devel rocm
    other_fix "export ROCM_PATH=/path/to/rocm && make clean   # if ROCm is installed already"
  elif grep -q -E 'cannot find ROCm device library(;| ?for ABI)' "$1"; then
    fault no-device-libs "hipcc cannot find ROCm's device libraries, which it links into every" \
      "kernel, or they belong to another version of ROCm."
    quote "$1"
    if setting=$(device_library_setting); then
      fix "export $setting   # the test kernel compiles with this"
    else
      fix_by_installing "$(device_library_package "$1")" rocm-device-libs rocm
      other_fix "export HIP_DEVICE_LIB_PATH=/path/to/amdgcn/bitcode   # the folder with ocml.bc"
    fi
  else
    return 1
  fi
}

# check_override_syntax fault|warning: succeeds if it has a finding.
check_override_syntax() {
  names=$(surveyed bad-override | comma_list | tr , ' ')
  [ -n "$names" ] || return 1
  setting=$(surveyed variable | grep "^${names%% *}=" | sed -n 1p)
  "$1" gfx-override "${setting%%=*}='${setting#*=}' is not valid, and ROCm then finds no GPU. It" \
    "takes three decimal numbers and nothing after them: 10.3.0 means gfx1030, and 9.0.10 gfx90a."
  fix "unset $names   # or correct it"
}

# first_override ARCHS: reads the first override that changes a GPU's architecture to one of ARCHS
# into $override_name, $real_arch and $override_arch. Fails if there is none.
first_override() {
  read -r override_name real_arch override_arch <<END
$(surveyed override | awk -v archs=",$1," '$2 != $3 && archs ~ "," $3 "[,:]"')
END
  [ -n "$override_name" ]
}

describe_overrides() {
  surveyed override | while read -r name from to; do
    fact Override "$name makes ROCm treat a $from as a $to"
  done
}

# An override works only between GPUs that have the same instructions, and only a run shows that.
# Succeeds if it has a finding.
diagnose_override_failure() {
  [ "$backend" = amd ] && first_override "${node_archs%%,*}" || return 1
  fault gfx-override "The test kernel failed while $override_name makes ROCm treat a $real_arch" \
    "as a $override_arch. This GPU may be unable to run code for $override_arch."
  quote "$scratch/kernel.txt"
  fix "unset $override_name && make clean && make BACKEND=amd ARCH=$real_arch"
}
