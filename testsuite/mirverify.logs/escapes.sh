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
if cc -D_GNU_SOURCE -static "$HERE/inputs/starter.c" -o static 2>/dev/null; then
    caught "a static program" './static inherit "$BAD"'
fi
if command -v ccache >/dev/null; then
    cached="env -i PATH=$PATH CCACHE_DIR=$PWD/cache ccache $CC $BAD_FLAGS $PLANTED -c bad.c"
    $cached
    caught "a warm cache, in an empty environment" "$cached"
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
