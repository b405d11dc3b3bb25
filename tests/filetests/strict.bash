# Runs ahead of each file's `RUN:` lines, so that every command in them counts.
#
# `set -e` overlooks a command before `&&`, after `!`, or in a substitution that is an argument. So
# the last status is also tested before each command, and when a subshell ends. A subshell may be
# unable to fail its parent, so a failure also leaves the file $FAILED behind.
set -euo pipefail -o functrace -o errtrace

require_success() {
  if (($1 != 0)); then
    trap - DEBUG ERR EXIT
    : >"$FAILED"
    exit "$1"
  fi
}

# Each trap hides its own trace. A subshell does not inherit the one for its exit.
trap '{ require_success $?; } 2>/dev/null' ERR
trap '{ require_success $?; trap "{ require_success \$?; } 2>/dev/null" EXIT; } 2>/dev/null' DEBUG
set -x
