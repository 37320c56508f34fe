# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What a test script starts with. It runs in an empty folder; docs/testing.md lists its environment.

set -u

# check NAME COMMAND...: passes if the command succeeds.
check() {
    local name=$1
    shift
    if "$@"; then
        printf '\nPASS: %s\n' "$name"
    else
        printf '\nFAIL: %s\n' "$name"
    fi
}

# expect NAME STATUS REGEXP COMMAND...: passes if the command ends with that status and prints a
# match. An empty REGEXP matches anything. What it printed is left in ./output.
expect() {
    local name=$1 expected=$2 pattern=$3 status=0
    shift 3
    "$@" >output 2>&1 || status=$?
    if [ "$status" = "$expected" ] && { [ -z "$pattern" ] || grep -aqE -- "$pattern" output; }; then
        echo "PASS: $name"
    else
        sed 's/^/    /' output
        printf '\nFAIL: %s (status %s)\n' "$name" "$status"
    fi
}

unsupported() {
    echo "UNSUPPORTED: $1"
}

# inject PASS FAULT [SETTING...]: prints the compiler flags that plant a fault.
inject() {
    local pass=$1 fault=$2
    shift 2
    printf -- '-fplugin=%s' "$INJECTOR"
    printf -- ' -fplugin-arg-inject-%s' "pass=$pass" "fault=$fault" "$@"
}
