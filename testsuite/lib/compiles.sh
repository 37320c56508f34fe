# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# For the scripts that test the plugin's settings and logs on one small program, two.c.
. "$TESTSUITE/lib/script.sh"

export LC_ALL=C
unset MIRVERIFY
cp "$TESTSUITE/mirverify.plugin/inputs/two.c" .

# DRIVER is the compiler's command, which in a build tree has options. GCC is one word for it.
read -ra DRIVER <<<"$GCC"
if [ ${#DRIVER[@]} -gt 1 ]; then
    printf '#!/bin/sh\nexec %s "$@"\n' "$GCC" >driver && chmod +x driver
    GCC=$PWD/driver
fi

# The compile stops after this fault, which is in the function 'second'.
read -ra FAULT <<<"$(inject cprop_hardreg no-pseudo function=second)"

# compile [WORD...]: compiles $SOURCE, or two.c. A word is an option if it begins with '-', stands for
# the planted fault if it is FAULT, and is otherwise a setting of the plugin.
compile() {
    local word options=()
    for word; do
        case $word in
        -*) options+=("$word") ;;
        FAULT) options+=("${FAULT[@]}") ;;
        *) options+=("-fplugin-arg-mirverify-$word") ;;
        esac
    done
    "$GCC" -O2 -S "${SOURCE:-two.c}" -o two.s "-fplugin=$MIRVERIFY_PLUGIN" "${options[@]}"
}

# silent COMMAND...: succeeds if the command does, and prints nothing.
silent() {
    "$@" >output 2>&1 && [ ! -s output ]
}

# lacks REGEXP [FILE]
lacks() {
    [ -f "${2:-output}" ] && ! grep -aqE -- "$1" "${2:-output}"
}

# holds EXPRESSION ARGUMENT...: whether a Python expression is true of `r`, the JSON report.
holds() {
    local expression=$1
    shift
    "$MIRVERIFY_TOOL" report --format=json "$@" | python3 -c '
import json, sys
r = json.loads(sys.stdin.buffer.read().decode())
sys.exit(0 if eval(sys.argv[1]) else json.dumps(r)[:3000])' "$expression"
}
