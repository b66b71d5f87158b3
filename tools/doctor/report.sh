# shellcheck shell=sh
# The report: facts as they are found, then each finding with its fix. It is plain text, so that
# it can be sent by email. A fault stops the lessons; a warning affects only a part of the course.

faults=0 warnings=0 findings=''

heading() { printf '\n%s\n' "$1"; }

# fact LABEL VALUE
fact() { printf '  %-15s %s\n' "$1" "$2"; }

add_to_findings() {
  findings="$findings$1
"
}

# finding TITLE CAUSE
finding() {
  add_to_findings "
$1
$(printf '%s\n' "$2" | fold -s -w 76 | sed 's/ *$//; s/^/  /')"
}

# fault NAME CAUSE...
fault() {
  faults=$((faults + 1)) title="FAULT [$1]"
  shift
  finding "$title" "$*"
}

# warning NAME CAUSE...
warning() {
  warnings=$((warnings + 1)) title="WARNING [$1]"
  shift
  finding "$title" "$*"
}

# fix COMMAND: a command that fixes the latest finding. It is never wrapped, so that it can be pasted.
fix() { add_to_findings "  Fix: $*"; }
other_fix() { add_to_findings "    or: $*"; }

# quote FILE: the start of another program's message, as evidence for the latest finding.
quote() {
  [ -s "$1" ] || return 0
  add_to_findings "$(sed -n '/./p' "$1" | sed -n '1,8s/^/  | /p' | cut -c 1-200)"
}

finish_report() {
  printf '%s\n' "$findings"
  echo "Faults: $faults. Warnings: $warnings."
  if [ "$faults" -gt 0 ]; then
    echo "Fix the first fault and run the doctor again, or send this whole report to your instructor."
    exit 1
  fi
  echo "This machine is ready. Next: make run"
}
