# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2016
# A tool with a mistake in the source of one pass blames that pass.
. "$TESTSUITE/lib/script.sh"

compile() {
    cc -std=c11 -D_GNU_SOURCE -I"$TOP" -w "$@"
}

# An archive, so that the linker takes the broken pass in place of the sound one.
archive=$PWD/sound.a
(
    cd "$TOP" || exit
    sources=(core/*/*.c targets/*.c plugin/log/*.c tools/{lower,session,system,warnings}.c
        tools/solver/*.c)
    cd "$COMMON" && ar qcs "$archive" "${sources[@]/%.c/.o}"
)
cat >main.c <<'END'
int lower_command(int argc, char **argv);
int usage_error(const char *format, ...) { return 2; }
int main(int argc, char **argv) { return lower_command(argc, argv); }
END

# broken PASS FILE CHECK SED-SCRIPT
broken() {
    sed "$4" "$TOP/core/passes/$2" >broken.c
    rm -f lower
    compile main.c broken.c sound.a -lcjson -lm -o lower
    expect "$1: $3" 1 "warning: pass '$1' .*\[mirverify:($3)\]" \
        ./lower --passes=ssa,legalize,phi-elim,two-address "$HERE/inputs/sum.mir"
}

compile main.c sound.a -lcjson -lm -o lower
expect "the sound passes" 0 '^end$' \
    ./lower --passes=ssa,legalize,phi-elim,two-address "$HERE/inputs/sum.mir"

broken ssa ssa.c single-def 's/number_taken = true/number_taken = false/'
broken ssa ssa.c 'branch|result' 's/|| !mir_live_in(build->liveness, join, reg)/|| true/'
broken legalize legalize.c artifact 's/else if (!mir_step_artifact(work))/else if (false)/'
broken legalize legalize_arithmetic.c result 's/adds ? MIR_OP_ADD : MIR_OP_SUB/MIR_OP_SUB/'
broken phi-elim phi_elim.c jump-mid-block 's/i == terminator &&/i == block->item_count \&\&/'
broken phi-elim phi_elim.c 'branch|result' 's/values_on(at, edge)\[i\]/values_on(at, 0)[i]/'
broken two-address two_address.c tied-operand 's/if (!is_open(insn, i))/if (true)/'
broken two-address two_address.c 'branch|result' \
    's/change.new_use, change.old_use/change.new_use, mir_const(editor->pool, 0)/'
