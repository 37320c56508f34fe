#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# An installation that has no part for the compiler builds one: under `run`, and by `prepare`.
# shellcheck disable=SC2016 # Inner shells and make expand the commands.
. "$TESTSUITE/lib/rebuilds.sh"

if [ ${#DRIVER[@]} -gt 1 ]; then
    unsupported "parts on demand, for a driver that needs options"
    exit
fi

make -s -C "$TOP" -o all GCC="$GCC" BUILD="$BUILD" prefix="$PWD/staged" install >output
mv staged "the prefix"
home="$PWD/the prefix/lib/mirverify"
mv "$home/parts" installed-parts
export MIRVERIFY_TOOL=$home/mirverify MIRVERIFY_PLUGIN=$home/mirverify.so
unset MIRVERIFY_CACHE
export XDG_CACHE_HOME="$PWD/my cache" MIRVERIFY_CXX=$PWD/host-compiler
cache=$XDG_CACHE_HOME/mirverify/parts

# The host's compiler notes what it inherits. It makes one real part, quickly, and then copies it.
cat >host-compiler <<END
#!/bin/sh
{ env; ls -l /proc/self/fd/; } >>$PWD/inherited
echo noise >&2
pwd >>$PWD/builds
[ ! -f $PWD/broken ] || { echo 'x.cc:1:1: error: broken on purpose'; exit 1; }
[ ! -f $PWD/interrupted ] || kill 0
for last; do :; done
[ ! -f $PWD/real.so ] || exec cp $PWD/real.so "\$last"
exec g++ "\$@" -O0
END
chmod +x host-compiler

# built N: the number of builds since the last call. Each has a folder of its own.
built() {
    touch builds
    [ "$(sort -u builds | wc -l)" = "$1" ] && rm builds
}

expect "outside run, nothing is built" 0 "no part.*'mirverify prepare DRIVER'" compile
expect "preprocessing needs no part" 0 '' run "$CC" -E two.c
check "so far there is no cache" test ! -e "$XDG_CACHE_HOME"

printf 'all: 1 2 3 4\n1 2 3:\n\t+@HOME=/none XDG_CACHE_HOME= $(SOUND)\n4:\n\t+@env -i $(BAD)\n' >Makefile
touch broken
expect "a build that fails" 0 'nothing was checked.* 4 unchecked compiles' run make -j4
check "is silent" test "$(wc -l <output)" = 1
check "and is tried once" built 1
expect "the report gives its cause" 2 '4 unchecked compiles: .*does not build: .*broken on purpose' report log
check "and its output is kept" grep -q 'broken on purpose' "$(sed -n 's/.*What to do: see \(.*\), and try.*/\1/p' output)"
expect "prepare gives it too" 2 'has no part: .*broken on purpose' tool prepare "$CC"
mv broken interrupted
setsid -w "$MIRVERIFY_TOOL" run --log=log -- "$CC" -S two.c 2>output
flock "$cache"/*.lock ls "$cache" >left
check "an interrupted build leaves no folder, part or failure" lacks '\.(work\..*|so|failed)$' left
rm interrupted builds

expect "the next run builds the part" 0 '^mirverify: 1 bug in 1 finding; 4 compiles;' \
    run sh -c 'CXXFLAGS=-Dof-the-build make -j4 FLAG=of-the-build 7>of-the-build'
check "silently" test "$(wc -l <output)" = 1
check "once for four parallel compiles" built 1
check "with no variable or descriptor of the user's build" lacks 'LD_PRELOAD|of-the-build' inherited
check "and leaves only the part, its link and the lock" test "$(find "$cache" -mindepth 1 | wc -l)" = 3
part=$(find "$cache" -type f -name '*.so')
cp "$part" real.so
readelf -d real.so >needed
check "the part needs only libc" lacks 'NEEDED.*lib(stdc|gcc)' needed

expect "a later run finds it" 0 ' 2 functions checked' run "$CC" -S two.c
expect "so does a compile outside run" 0 ' 2 functions checked' compile stats
[ -z "$GXX" ] || expect "another front end shares it" 0 ' 2 functions checked' run "$GXX" -S -xc++ two.c
! command -v fakeroot >/dev/null || expect "under fakeroot" 0 ' 2 functions checked' run fakeroot "$CC" -S two.c
mkdir "$home/parts"
for each in installed-parts/*.so; do echo junk >"$home/parts/${each##*/}"; done
expect "it replaces an installed part that does not load" 0 ' 2 functions checked' compile stats
rm -r "$home/parts"
check "none of these builds it again" built 0

for path in "$part" "$cache" "$XDG_CACHE_HOME"; do
    chmod g+w "$path"
    expect "a cache that others can write (${path##*[./]})" 0 'not trusted: other users can write' compile
    chmod g-w "$path"
done
if chown 65534 "$cache" 2>/dev/null; then
    expect "or that another user owns" 0 'not trusted: .* belongs to another user' compile
    chown "$(id -u)" "$cache"
fi
chmod 1777 "$cache"
expect "prepare refuses such a cache" 2 'other users can write' tool prepare "$CC"
expect "run does without it" 0 ' 4 functions checked.*parts are not cached: other users' run sh -c '$SOUND; $SOUND'
check "and builds once" built 1
chmod 700 "$cache"
XDG_CACHE_HOME='' HOME=/dev/null expect "a home that cannot be written" 0 \
    ' 2 functions checked.*parts are not cached: cannot write' run "$CC" -S two.c

rm -r "$cache" builds
expect "prepare" 0 "has a part in $cache" tool prepare "$CC"
expect "serves a compile outside run" 0 ' 2 functions checked' compile stats
expect "prepare inside a run is not followed" 0 '; 0 compiles;' run "$MIRVERIFY_TOOL" prepare "$CC"
check "prepare builds once" built 1
expect "no compiler" 2 "no compiler 'none'" tool prepare none
expect "not GCC" 2 "'true' is not GCC" tool prepare true
expect "no argument" 2 'no compiler was given' tool prepare

# Copies of cc1 stand for other compilers.
mkdir -p objects/gcc source/{gcc,include,libcpp/include} lib/gcc-cross/x86_64-linux-gnu/1
cp "$("$CC" -print-prog-name=cc1)" objects/gcc
if [ "$(head -c 4 objects/gcc/cc1)" != $'\177ELF' ] || ! "$CC" -Bobjects/gcc/ -S two.c; then
    unsupported "a copy of cc1"
    exit
fi
touch -d 2001-01-01 objects/gcc/cc1
ln objects/gcc/cc1 lib/gcc-cross/x86_64-linux-gnu/1
run lib/gcc-cross/*/1/cc1 -quiet -nostdinc two.c 2>/dev/null
expect "no headers" 2 'What to do: install gcc-[0-9]+-plugin-dev-x86-64-linux-gnu\.' report log
expect "headers that only the driver knows of" 0 ' 2 functions checked' run "$CC" -Blib/gcc-cross/x86_64-linux-gnu/1/ -S two.c

printf 'srcdir = ../../source/gcc\ntarget_noncanonical:=%s\n' "$TARGET" >objects/gcc/Makefile
touch objects/gcc/plugin-version.h source/gcc/rtl.h
# rebuilt DATE: relinks the compiler in the build tree, and compiles with it.
rebuilt() {
    touch -d "$1" objects/*gcc/cc1
    run "$CC" -B objects/*gcc/ -S two.c 2>&1 | grep -q ' 2 functions checked'
}
check "a build tree" eval 'rebuilt 2002-01-01 && built 1'
mv objects/gcc objects/prev-gcc
check "keeps its part when it is renamed and relinked" eval 'rebuilt 2003-01-01 && built 0'
echo '/* Changed. */' >source/gcc/rtl.h
check "and gets another when a header has changed" eval 'rebuilt 2004-01-01 && built 1'

printf '#!/bin/sh\nexec %s -B%s/objects/prev-gcc/ "$@"\n' "$CC" "$PWD" >upgraded && chmod +x upgraded
rm -r "$cache"
expect "prepare --system" 0 "has a part in $home/cache" tool prepare --system ./upgraded
GCC=./upgraded expect "serves with no cache of the user's" 0 ' 2 functions checked' compile stats
touch -h -d 2004-01-01 "$home"/cache/*.so
touch objects/prev-gcc/cc1 && echo '/* New. */' >source/gcc/new.h
GCC=./upgraded expect "until the compiler is upgraded" 0 'no part' compile
expect "prepare --refresh" 0 'has a part' tool prepare --refresh
GCC=./upgraded expect "mends that" 0 ' 2 functions checked' compile stats
check "and removes the old part" test "$(find "$home/cache" -name '*.so' | wc -l)" = 2
mv installed-parts "$home/parts"
expect "a compiler that has an installed part needs no other" 0 "has a part in $home/parts" tool prepare "$CC"
