# SPDX-License-Identifier: GPL-3.0-or-later
# The linter of the tree's layers accepts a sound tree, and names each kind of fault.
. "$TESTSUITE/lib/script.sh"

# write_source FILE [HEADER...]: writes a source that includes the headers.
write_source() {
    mkdir -p "tree/${1%/*}"
    echo '/* SPDX-License-Identifier: GPL-3.0-or-later */' >"tree/$1"
    for header in "${@:2}"; do
        echo "#include \"$header\"" >>"tree/$1"
    done
}

sound_tree() {
    rm -rf tree
    write_source core/support/arena.h
    write_source core/ir/expr.h core/support/arena.h
    write_source core/ir/insn.h core/ir/expr.h
    write_source core/ir/insn.c core/ir/insn.h
    write_source core/terms/term.h core/support/arena.h
    write_source targets/targets.h core/ir/insn.h
}

lint=(python3 -B "$TESTSUITE/drivers/layers.py" tree)

# refuses NAME REGEXP FILE [HEADER...]
refuses() {
    sound_tree
    write_source "${@:3}"
    expect "$1" 1 "$2" "${lint[@]}"
}

sound_tree
expect "a sound tree" 0 '' "${lint[@]}"
refuses "a higher layer" 'core/ir may not include core/terms' core/ir/notes.h core/terms/term.h
refuses "RTL among the terms" 'core/terms may not include core/ir' core/terms/a.h core/ir/expr.h
refuses "targets in the core" 'core/ may not include targets/' core/ir/notes.h targets/targets.h
refuses "a folder in no layer" 'core/misc is in no layer' core/misc/things.h
refuses "a circle" 'in a circle: .*core/ir/expr' core/ir/expr.h core/ir/insn.h

sound_tree
echo 'strcmp(name, "aarch64")' >>tree/core/ir/insn.c
expect "a target's name" 1 'core/ names a target' "${lint[@]}"
echo >tree/core/ir/expr.h
expect "no licence" 1 'no SPDX line' "${lint[@]}"
