# shellcheck shell=sh disable=SC2034,SC2154 # variables are shared between the doctor's parts
# Why a GPU is unusable or goes unused. The test kernel decides: if it ran correctly, a setting that
# only looks wrong is not reported as a fault.

check_devices() {
  $node_reached || return 0
  if [ "$backend" = cpu ]; then
    check_hidden_devices HIP_LESSONS_CPU_DEVICES
    [ "$BACKEND" = cpu ] || check_unused_gpu
    return
  fi
  node_archs=$(gpu_archs)
  if [ "$backend" = amd ] && [ "$kernel" != verified ] && check_override_syntax fault; then return; fi
  if [ -z "$node_archs" ] && [ "$kernel" != verified ]; then
    check_access
    check_driver_loaded fault "$backend" || [ -n "$(surveyed denied)" ] || diagnose_no_gpu fault
    return
  fi
  if [ "$backend" = amd ]; then
    check_access
    check_hidden_devices ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES \
      GPU_DEVICE_ORDINAL
  else
    check_hidden_devices CUDA_VISIBLE_DEVICES
  fi
  check_driver_version
  check_integrated_first || check_architecture
}

# The runtime's list is better than the driver's: it shows overrides and hidden devices.
gpu_archs() {
  { probed device | awk '{ sub(/:.*/, "", $2); print $2 }' | grep . || surveyed "$backend"; } |
    comma_list
}

# BACKEND=auto fell back to the CPU. That is right on a laptop, but not beside a GPU.
check_unused_gpu() {
  for vendor in amd nvidia; do
    found=$(surveyed $vendor | comma_list)
    if [ -n "$found" ] && [ -z "$(compiler_path $vendor)" ]; then
      warning gpu-unused "There is a GPU ($found) but no $(compiler_name $vendor), so the lessons" \
        "will run on the CPU."
      fix_gpu_compiler $vendor
      return
    elif [ $vendor = amd ] && check_override_syntax warning; then
      return
    elif [ $vendor = amd ] && [ -n "$found" ] && enumerator_misses_gpu; then
      diagnose_enumerator warning gpu-unused "So the lessons will run on the CPU."
      return
    elif [ -n "$found" ]; then
      warning login-node "The launcher's node has a GPU ($found) but this node has none, so" \
        "BACKEND=auto builds for the CPU."
      fix "printf 'BACKEND = $vendor\\nARCH = $found\\n' >> site.mk"
      return
    elif [ -n "$(compiler_path $vendor)" ] && check_driver_loaded warning $vendor; then
      return
    fi
  done
  [ -z "$(scheduler_launcher)" ] || diagnose_no_gpu warning
}

# A launcher for this machine's batch system, if it has one.
scheduler_launcher() {
  if have srun; then
    echo "srun --ntasks=1 --gpus=1"
  elif have flux; then
    echo "flux run --gpus-per-task=1"
  fi
}

# diagnose_no_gpu fault|warning
diagnose_no_gpu() {
  vendor=$backend
  if [ "$vendor" = cpu ]; then vendor=$([ -z "$hipcc" ] && [ -n "$nvcc" ] && echo nvidia || echo amd); fi
  if [ -n "$LAUNCHER" ]; then
    "$1" no-gpu "'$LAUNCHER' leads to $(surveyed host | comma_list), which shows no $vendor GPU." \
      "The launcher must ask for one."
    fix "echo 'LAUNCHER += --gpus=1' >> site.mk   # and name a partition that has GPUs"
  elif [ -n "$(scheduler_launcher)" ] || have qsub || have bsub; then
    "$1" login-node "This node has a batch system and no GPU: it looks like a login node. Build" \
      "here for the compute nodes' GPU, and run through a launcher."
    fix "cp -i site.mk.example site.mk   # and set BACKEND, ARCH and LAUNCHER in it"
    [ -z "$(scheduler_launcher)" ] ||
      other_fix "make run BACKEND=$vendor ARCH=${ARCH:-$(example_arch "$vendor")} LAUNCHER='$(scheduler_launcher)'"
  else
    "$1" no-gpu "BACKEND=$vendor was asked for, but this machine shows no such GPU."
    fix "make run BACKEND=cpu"
  fi
}

# check_driver_loaded fault|warning VENDOR: succeeds if it has a finding.
check_driver_loaded() {
  complaint=$(surveyed nvidia-error)
  case $2:$complaint in
    nvidia:*mismatch*)
      "$1" driver-mismatch "The NVIDIA driver was updated, and the old one is still loaded: $complaint"
      fix "sudo reboot"
      return
      ;;
  esac
  surveyed card | grep -q "$2" || return 1
  if [ "$2" = nvidia ]; then
    "$1" no-driver "There is an NVIDIA card, but its driver does not answer. $complaint"
    fix "$(install_command nvidia-driver akmod-nvidia)   # then reboot"
  elif [ -z "$(surveyed kfd)" ]; then
    "$1" no-driver "There is an AMD card but no /dev/kfd, through which ROCm reaches it."
    fix "sudo modprobe amdgpu"
    other_fix "docker run --device=/dev/kfd --device=/dev/dri ...   # if this is a container"
  else
    return 1
  fi
}

check_access() {
  [ "$backend" = amd ] && [ "$kernel" != verified ] || return 0
  denied=$(surveyed denied | sed -n 1p)
  if [ -z "$denied" ]; then
    if [ -n "$node_archs" ] && [ -z "$(surveyed kfd)" ]; then
      fault no-driver "The driver lists a GPU, but there is no /dev/kfd, as in a container that" \
        "was not given it."
      fix "docker run --device=/dev/kfd --device=/dev/dri ..."
    fi
    return
  fi
  user=$(id -un) group=${denied#* }
  cause="You may not read and write ${denied% *}, which belongs to the group '$group'."
  if [ "$group" = root ] || id -Gn | tr ' ' '\n' | grep -q -x -F "$group"; then
    fault kfd-access "$cause Joining that group will not help: the file's permissions are wrong."
    fix "sudo chgrp render ${denied% *} && sudo chmod g+rw ${denied% *} && sudo usermod -aG render $user"
  elif id -Gn "$user" | tr ' ' '\n' | grep -q -x -F "$group"; then
    fault kfd-access "$cause You have joined it, but this login is older than that."
    fix "newgrp $group   # or log out and in again"
  else
    fault kfd-access "$cause"
    fix "sudo usermod -aG $group $user   # then log out and in again"
  fi
}

# hides_all NAME VALUE: runtimes read the list only up to its first entry that is no device.
hides_all() {
  first=${2%%,*}
  case $1:$first in
    HIP_LESSONS_CPU_DEVICES:*) [ "$first" = 0 ] ;;
    *:GPU-* | *:MIG-*) [ "$(probed devices)" = 0 ] && [ -z "$(surveyed denied)" ] ;;
    *: | *:*[!0-9]*) true ;;
    *) [ "$first" -ge "$visible" ] ;;
  esac
}

# check_hidden_devices NAME...
check_hidden_devices() {
  [ "$kernel" != verified ] && [ -z "$(probed device)" ] || return 0
  visible=$(surveyed "$backend" | grep -c .)
  for name; do
    setting=$(surveyed variable | grep "^$name=" | sed -n 1p)
    [ -n "$setting" ] || continue
    if hides_all "$name" "${setting#*=}"; then
      fault hidden-devices "$name='${setting#*=}' hides every device." \
        "$([ "$backend" = cpu ] || echo "It could choose among $visible, numbered from 0.")"
      fix "unset $name"
      [ -z "$LAUNCHER" ] || other_fix "echo 'LAUNCHER += --gpus=1' >> site.mk   # if the launcher set it"
    elif [ "$name" = ROCR_VISIBLE_DEVICES ]; then
      # The other variables number the devices that this one has left.
      visible=$(echo "${setting#*=}" | awk -F , '{ print NF }')
    fi
  done
}

check_driver_version() {
  [ "$kernel" != verified ] || return 0
  supported=$(surveyed driver-cuda | sed -n 1p)
  if [ "$backend" = nvidia ] && [ -n "$supported" ] && [ -n "$cuda_version" ]; then
    # Within one major version, only code that the driver must compile itself is refused.
    if older_than "$supported" "${cuda_version%%.*}.0" || probed error | grep -q UnsupportedPtx; then
      fault old-driver "The driver, $(surveyed driver), serves CUDA up to $supported, but the" \
        "toolkit is CUDA $cuda_version."
      fix "export CUDA_HOME=/usr/local/cuda-$supported && make clean   # a toolkit no newer than the driver"
      other_fix "$(install_command nvidia-driver akmod-nvidia)   # one for CUDA $cuda_version, then reboot"
      return
    fi
  fi
  probed error | grep -q InsufficientDriver || return 0
  fault old-driver "The runtime says that the GPU's driver is older than the toolkit."
  if [ "$backend" = amd ]; then
    fix "sudo amdgpu-install --usecase=dkms   # the driver for HIP $hip_version, then reboot"
    other_fix "export ROCM_PATH=/path/to/an/older/rocm && make clean"
  else
    fix "export CUDA_HOME=/path/to/an/older/cuda && make clean"
  fi
}

# Prints "NUMBER ARCH KIND" for each device: the runtime's list, or else the driver's.
list_devices() { probed device | grep . || surveyed "$backend" | awk '{ print NR - 1, $1 }'; }

# The driver's architectures, which no override changes, if they are in the runtime's order.
hardware_archs() {
  surveyed variable | grep -q -E '^([A-Z]*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL)=' && return
  [ "$(surveyed amd-hardware | grep -c .)" -eq "$(list_devices | grep -c .)" ] || return
  [ "$backend" != amd ] || surveyed amd-hardware | tr '\n' ' '
}

# Succeeds if it has a finding. Before ROCm 6.2 no device calls itself integrated, hence the list.
check_integrated_first() {
  discrete=$(list_devices | awk -v hardware="$(hardware_archs)" '
    { arch = split(hardware, real, " ") ? real[NR] : $2 }
    { integrated = $3 == "integrated" || arch ~ /^gfx(902|909|90c|103[3567]|1103|115.)(:|$)/ }
    NR == 1 && !integrated { exit }
    !integrated { sub(/:.*/, "", $2); print $1, $2; exit }')
  [ -n "$discrete" ] || return 1
  if [ "$kernel" = failed ]; then severity=fault; else severity=warning; fi
  $severity integrated-first "Device 0, which the lessons take, is the processor's integrated GPU" \
    "(${node_archs%%,*}). The discrete one is device ${discrete% *} (${discrete#* })."
  if [ "$backend" = amd ]; then name=HIP_VISIBLE_DEVICES; else name=CUDA_VISIBLE_DEVICES; fi
  fix "export $name=${discrete% *} && make BACKEND=$backend ARCH=${discrete#* }"
}

# runs_on BUILT GPU: AMD code fits one architecture. NVIDIA code also fits later ones.
runs_on() {
  for arch in $(echo "$1" | tr , ' '); do
    case $arch in
      "$2" | "$2":* | "$2"[af]) return ;;
      sm_*[0-9]) [ "${arch#sm_}" -le "${2#sm_}" ] 2>/dev/null && return ;;
    esac
  done
  return 1
}

check_architecture() {
  gpu=${node_archs%%,*}
  [ -n "$gpu" ] || return 0
  actual="the GPU is $gpu"
  if first_override "$gpu"; then actual="$override_name makes ROCm treat the GPU as $gpu"; fi
  if [ "$kernel" != verified ] && ! runs_on "$archs" "$gpu"; then
    fault wrong-arch "The lessons are set to be built for $archs, but $actual."
  elif [ -n "$built_archs" ] && [ "$built_archs" != "$archs" ] && ! runs_on "$built_archs" "$gpu"; then
    fault wrong-arch "The lessons in build/$backend are built for $built_archs, but $actual."
  else
    return 0
  fi
  fix "make BACKEND=$backend ARCH=$gpu$([ ! -f "$checkout/site.mk" ] || echo "   # and set ARCH so in site.mk")"
}

# Linux allows 8 MiB by default, and many drivers pin past the limit, so only trying is proof.
check_locked_memory() {
  limits=$(surveyed locked | sed -n 1p)
  soft=${limits% *} hard=${limits#* }
  case $soft in '' | *[!0-9]*) return ;; esac
  if probed error | grep -q '^hipHostMalloc' && [ "$soft" -lt 1048576 ]; then
    fault locked-memory "Pinning 64 MiB failed, and the limit on locked memory is $soft KiB." \
      "The lessons pin up to 1 GiB."
  elif [ "$soft" -lt 8192 ]; then
    warning locked-memory "The limit on locked memory is only $soft KiB. Some GPU drivers and MPI" \
      "networks count pinned memory against it, and the lessons pin up to 1 GiB."
  else
    return
  fi
  if [ "$hard" = unlimited ] || [ "$hard" -ge 1048576 ]; then
    fix "ulimit -l $hard"
  else
    fix "echo '$(id -un) - memlock unlimited' | sudo tee /etc/security/limits.d/memlock.conf   # then log in again"
  fi
  case $LAUNCHER in
    srun*) other_fix "echo 'LAUNCHER += --propagate=NONE' >> site.mk   # srun copies this node's limit" ;;
  esac
}
