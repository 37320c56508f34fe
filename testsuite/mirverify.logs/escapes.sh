#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Every compile under `run` is checked or counted, however the build starts it.
# shellcheck disable=SC2016 # The build's shell expands the commands.
. "$TESTSUITE/lib/rebuilds.sh"

export FOLDER
FOLDER=$(dirname "$("$CC" -print-prog-name=cc1)")
caught "env -i" "env -i $BAD"
caught "env -i, and then a shell and make" "printf 'all:\n\t@$BAD\n' >Makefile; env -i /bin/sh -c make"
caught "COMPILER_PATH" 'COMPILER_PATH=/usr/bin $BAD'
caught "GCC_EXEC_PREFIX" 'GCC_EXEC_PREFIX=$FOLDER/../../ $BAD'
for settings in '' disable=all 'log=elsewhere function=none' 'meant for another program'; do
    caught "MIRVERIFY='$settings'" "MIRVERIFY='$settings' $BAD"
done
caught "-B at the compiler's own folder" '$BAD -B$FOLDER/'
mkdir prefix && ln -s "${CC%/*}"/../* prefix
caught "-no-canonical-prefixes" "$PWD/prefix/bin/${CC##*/} ${BAD#* } -no-canonical-prefixes"
caught "LD_PRELOAD" 'LD_PRELOAD=libm.so.6 $BAD'
caught "-wrapper" '$BAD -wrapper env,-i'
caught "-E as the argument of an option" '$BAD -MD -MF /dev/null -MT -E'
caught "a log of the build's own" '$BAD $LOAD -fplugin-arg-mirverify-log=own'
expect "which gets the finding too" 1 '^1 bug in 1 finding' report own
mkdir partless && cp "$MIRVERIFY_PLUGIN" partless
caught "another copy of the plugin, with no part" '$BAD -fplugin=partless/mirverify.so'
caught "a run inside the run" "$MIRVERIFY_TOOL run --log=inner -- $BAD"
expect "which has the finding too" 1 '^1 bug in 1 finding' report inner log

# Like conda's, this driver is not where it was configured to be.
mkdir -p moved/bin && cp "$(readlink -f "$CC")" moved/bin/gcc
ln -s "$FOLDER/../../.." moved/lib
if moved/bin/gcc -S two.c 2>/dev/null; then
    printf 'all:\n\t%s\n' "$PWD/moved/bin/gcc ${BAD#* }" >moved/Makefile
    caught "a moved driver, named in a build file" 'make -s -C moved'
fi
proper="$BAD_FLAGS $PLANTED -nostdinc -quiet bad.c -o /dev/null"
caught "the compiler proper, with no driver" "$FOLDER/cc1 $proper"
ln -s "$FOLDER/cc1" renamed
caught "under another name" "./renamed $proper"
mkdir script && printf '#!/bin/sh\nexec %s/cc1 "$@"\n' "$FOLDER" >script/cc1 && chmod +x script/cc1
caught "behind a script named cc1" '$BAD -Bscript/'
loader=$(readelf -l "$FOLDER/cc1" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
caught "through the dynamic loader" "$loader --library-path /usr/lib $FOLDER/cc1 $proper"

cc -D_GNU_SOURCE "$HERE/inputs/starter.c" -o starter
for way in execv execvp execl execlp execle execvpe fexecve execveat posix_spawn posix_spawnp system popen; do
    caught "$way, in an empty environment" "./starter $way \"\$BAD -DQUOTE='q'\""
done
# trusting GLOB SHELL-COMMAND: the report of a sound compile and the command, run with --trust=GLOB.
trusting() {
    rm -rf log
    tool run --log=log --trust=other "--trust=$1" -- sh -ec "$SOUND; $2" 2>/dev/null
    report "${@:3}" log
}
echo 'int main(int c, char **v) { return c > 1 && START; }' >small.c
if cc -static -s -include unistd.h '-DSTART=execve(v[1], v + 1, 0)' small.c -o static 2>/dev/null; then
    after_build "a static program that drops the environment" 2 'static: it is static' './static $BAD'
    cc -D_GNU_SOURCE -static "$HERE/inputs/starter.c" -o static
    expect "one that passes it on, and is trusted" 1 '^1 bug in 1 finding; narrowed by .*--trust=sta\*' \
        trusting 'sta*' './static inherit "$BAD"'
    check "is not counted" lacks 'unchecked compile'
    expect "trust fails --strict" 2 'narrowed settings' trusting static ./static --strict
    cc -static -DSTART=0 small.c -o idle
    after_build "one that can start nothing is not counted" 0 '^no findings' ./idle
fi
# Like a dynamically linked Go program, it has the linker's note and Go's own way to start others.
cc -DSTART=0 small.c -xassembler - -o go-like <<'END'
.section .note.go.buildid, "a", %note
.balign 4
.long 4, 0, 4
.ascii "Go\0\0"
.section .note.GNU-stack, "", %progbits
.data
.ascii "syscall.forkExec"
END
after_build "a Go program" 2 'go-like: it is static or written in Go' ./go-like
cp "$(type -P true)" sccache
after_build "a client of a compile server" 2 'sccache: it may hand compiles to a server' './sccache $BAD'
echo 'void gcc_jit_context_compile(void) {}' | cc -shared -fPIC -xc - -o jit.so
after_build "a program with libgccjit" 2 'may compile with libgccjit' 'LD_PRELOAD=./jit.so /bin/true'
cp "$(type -P env)" qemu-any
after_build "a driver under an emulator" 2 'gcc.*: it is for another machine' './qemu-any $BAD'
echo '#!/bin/sh -e
$BAD' >qemu-build && chmod +x qemu-build
caught "a script that is named like an emulator" ./qemu-build
if command -v ccache >/dev/null; then
    cached="env -i PATH=$PATH CCACHE_DIR=$PWD/cache ccache $CC $BAD_FLAGS $PLANTED -c bad.c"
    $cached
    caught "a warm cache, in an empty environment" "$cached"
    caught "and with CCACHE_NODISABLE" "${cached/ ccache / CCACHE_DISABLE=1 CCACHE_NODISABLE=1 ccache }"
    mkdir masked && cp "$(command -v ccache)" "masked/${CC##*/}"
    cached="env -i PATH=${CC%/*}:$PATH CCACHE_DIR=$PWD/cache masked/${CC##*/} $BAD_FLAGS $PLANTED -c bad.c"
    $cached
    caught "and under the driver's name" "$cached"
else
    unsupported "a warm cache"
fi

mkfifo go finished
run sh -c '$SOUND; (read -r _ <go; $BAD; echo "$LD_PRELOAD" >finished) >/dev/null 2>&1 &' 2>/dev/null
echo >go && read -r library <finished
expect "a compile that starts after the command has ended" 1 '^1 bug in 1 finding' report log
case $library in */mirverify-*/*/*) rm -r "${library%/*/*}" ;; esac

mkdir imitation && echo 'int main(void) { return 0; }' >imitation/cc1.c
cc imitation/cc1.c -o imitation/cc1
after_build "a compiler without plugins" 2 'imitation/cc1: it cannot load the plugin' '$BAD -Bimitation/'
expect "is counted even if trusted" 2 'it cannot load the plugin' trusting '*' '$BAD -Bimitation/'
after_build "is not counted when it only preprocesses" 0 '^no findings' '$CC -Bimitation/ -E two.c'
if cc -static imitation/cc1.c -o imitation/cc1 2>/dev/null; then
    after_build "a static compiler" 2 'imitation/cc1: it cannot load the plugin' '$BAD -Bimitation/'
fi
after_build "more of them than have names" 2 '70 unchecked compiles' \
    'for i in $(seq 70); do imitation/cc1; done'
mkdir temporary
TMPDIR=$PWD/temporary after_build "a build that empties TMPDIR" 2 'out of reach' 'rm -r temporary/*; $BAD'

if ! cc -m32 -nostdlib -DSTARTS "$HERE/inputs/narrow.c" /usr/lib32/libc.so.6 -o narrow 2>/dev/null; then
    unsupported "a 32-bit program"
else
    after_build "a 32-bit program that starts others" 2 'narrow: it is for another machine' ./narrow
fi
