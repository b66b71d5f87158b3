#!/bin/sh
# Tests the CPU backend's environment variables. Usage: environment.sh LEAVES_WORK CONFORMANCE
program=$1
failures=0

# expect SETTING STATUS TEXT...: the program ends with STATUS, and prints every TEXT.
expect() {
  setting=$1 expected=$2
  shift 2
  output=$(env "HIP_LESSONS_CPU_$setting" "$program" 2>&1)
  status=$?
  for text; do
    case $status:$output in
      "$expected":*"$text"*) ;;
      *)
        printf '%s: expected status %s and "%s", got %s:\n%s\n' \
          "$setting" "$expected" "$text" "$status" "$output"
        failures=$((failures + 1))
        ;;
    esac
  done
}

expect FAULT= 0 'hipSuccess, right' 'launch: hipSuccess' 'at exit: hipErrorNotReady'
expect WAVEFRONT=32 0 'wavefront 32'
expect DEVICES=0 0 'download: hipErrorNoDevice' 'launch: hipErrorNoDevice'
expect FAULT=count 0 ' 1 downloads; first from each place: 1' ' calls; first from each place: 1 2'
expect FAULT=call:1 0 'failing call 1, hipMemcpyFromSymbol' 'download: hipErrorUnknown'
expect FAULT=call:3 0 'failing call 3, hipLaunchKernel' 'right' 'launch: hipErrorUnknown'
expect FAULT=download:1 0 'corrupting download 1' 'hipSuccess, wrong'
expect FAULT=download:all 0 'corrupting every download' 'hipSuccess, wrong'
expect FAULT=download:2 0 'hipSuccess, right'
for setting in DEVICES=-1 DEVICES=17 DEVICES=two DEVICES=99999999999999999999 WAVEFRONT=48 \
  FAULT=call FAULT=call:0 FAULT=call:all FAULT=upload:1 LIKE=rocm LIKE=rocm5 WORKERS=0 WORKERS=17; do
  expect "$setting" 2 "HIP_LESSONS_CPU_$setting is not valid: expected"
done
program=$2
expect DEVICES=0 77 'no usable device'
[ "$failures" -eq 0 ]
