#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# No record is lost in silence, and a report is clean only if the rebuild was whole.
# shellcheck disable=SC2016 # The build's shell expands the commands.
. "$TESTSUITE/lib/rebuilds.sh"

caught "a build that removes the log" '$BAD; rm -r log'
check "its evidence is whole" test -s log/*/evidence/*/source.i
tool run --log=log -- sh -c 'rm -r log; $SOUND' 2>/dev/null
expect "a build that removes earlier logs" 2 'log that a build removed' report log

MIRVERIFY=disable=store tool run --log=own --package=fig -- sh -c '$SOUND; exit 3' 2>/dev/null
check "run writes a record of its own" python3 -c '
import glob, json
run = [r for r in map(json.loads, open(glob.glob("own/*/run.jsonl")[0])) if r["record"] == "run"][0]
assert [run[k] for k in ("package", "status", "compiles", "checked", "records")] == ["fig", 3, 1, 2, 2]
assert "disable=store" in run["settings"]'
expect "a failed build" 2 '^  fig: 1 failed build: .* status 3' report own
check "is told what to do" grep -q 'What to do: mend the build' output
check "and is not called clean" lacks 'no findings'
check "nor in JSON" holds 'r["verdict"] == "incomplete" and r["incomplete"][0]["package"] == "fig"' own
after_build "a compile with errors leaves it whole" 0 '^no findings' 'echo nonsense | $CC -xc - || :'
echo 'int numbers[50000] = {[0 ... 49999] = 1};' >large.c
after_build "so does a probe whose assembler closes the pipe" 0 '2 compiles, 1 of them with errors' \
    '$CC -pipe -Wa,--no-such-option -c large.c || :'
mkdir temporary
TMPDIR=$PWD/temporary after_build "a run that is killed" 2 '1 unfinished run' '$BAD; kill -KILL $PPID'
after_build "an interrupted build that claims success" 2 'interrupted' \
    'trap "exit 0" TERM; kill $PPID; while :; do sleep 0.1; done'
after_build "a compiler that is killed" 2 'unfinished compile: waits.c' '
    mkfifo never.h; echo "#include \"never.h\"" >waits.c
    $CC -S waits.c -wrapper "sh,-c,echo \$\$ >pid; exec \"\$@\",sh" & exec 3>never.h
    kill -KILL $(cat pid); wait'
after_build "records that cannot be written" 2 '[0-9] lost records' '(ulimit -f 0; $BAD)'

tool run --log=whole --package=apple -- sh -c "$SOUND" 2>/dev/null
tool run --log=bad --package=pear -- sh -c '$SOUND; $BAD' 2>/dev/null
expect "one whole run" 0 '^no findings' report whole

# damaged NAME REGEXP SHELL-COMMAND: the command harms a copy of pear's log, in its run's folder.
damaged() {
    rm -rf all && mkdir all && cp -r whole all && cp -r bad all/pear
    (cd all/pear/run-* && sh -c "$3")
    expect "$1" 2 "$2" report all
}
damaged "a finding's line is removed" 'pear: 1 lost record' 'sed -i /\"finding\"/d ./*.jsonl'
damaged "a compile's lines are removed" 'pear: 3 lost records' 'sed -i /bad.c/d ./*.jsonl'
damaged "only the run's own file is collected" 'pear: 5 lost records' 'find . -type f ! -name run.jsonl -delete'
damaged "only the evidence is collected" 'path with no logs: all/pear/run-' 'rm ./*.jsonl'
damaged "the files are empty" 'path with no logs: all/pear/run-' 'truncate -s 0 ./*.jsonl'
damaged "the files are compressed" 'unreadable log: all/pear' 'gzip ./*.jsonl'
damaged "a package's folder is empty" 'path with no logs: all/pear' 'rm -r "$PWD"'
rmdir all/pear && ln -s unmounted all/pear
expect "a package's folder is a broken link" 2 'unreadable log: all/pear' report all
rm all/pear && tar cf all/pear.tar bad
expect "a package's archive is not unpacked" 2 'unreadable log: all/pear.tar' report all
cp -r bad all/pear
expect "or stays beside its contents" 1 '^1 bug in 1 finding(; [0-9]|$)' report all
mkdir empty
expect "a named folder with no logs" 2 'path with no logs: empty' report whole empty
expect "a compile's file without its run's" 2 'unfinished run' report whole/*/*-*.jsonl
expect "findings outrank it" 1 '^1 bug in 1 finding; the logs are incomplete' report bad empty

$SOUND "$LOAD" -fplugin-arg-mirverify-log=relative
mkdir -p sub/deeper
env -C sub/deeper MIRVERIFY='quiet log=relative' sh -c '$BAD $LOAD'
expect "a relative log, and a compile in a subfolder" 2 'log in a subfolder: .*/sub/deeper/relative' report relative
expect "which can be named too" 1 '^1 bug in 1 finding(; [0-9]|$)' report relative sub/deeper/relative
mv sub/deeper sub/archived
expect "a log that was moved there is another build's" 0 '^no findings' report relative

# In a mount namespace of its own, on a file system with room for so many inodes.
on_small_disk() {
    rm -rf disk && mkdir disk
    TMPDIR=$PWD/temporary unshare -Urm sh -c "mount -t tmpfs -o nr_inodes=$1 none disk; $2
        $MIRVERIFY_TOOL report disk/log"
}
export RUN="$MIRVERIFY_TOOL run --log=disk/log --" LOG="$LOAD -fplugin-arg-mirverify-quiet -fplugin-arg-mirverify-log=$PWD/disk/log"
export FILL='i=0; while touch disk/$i 2>/dev/null; do i=$((i + 1)); done' FREEZE='mount -o remount,ro disk'
if unshare -Urm mount -t tmpfs none empty 2>/dev/null; then
    for harm in FILL FREEZE; do
        expect "$harm before a run" 2 'logs are incomplete' on_small_disk 20 "\$RUN \$SOUND; eval \"\$$harm\"; \$RUN \$BAD"
        remove_marks
        expect "whose records are kept" 1 '^1 bug' report "$(sed -n 's/.*the records are in //p' output)"
        expect "$harm during a run" 2 'logs are incomplete' on_small_disk 20 "\$RUN sh -c \"\$SOUND; \$$harm; \$BAD\""
        remove_marks
    done
    expect "a read-only log, with no run" 2 'could not be written' on_small_disk 20 '$SOUND $LOG; $FREEZE; $BAD $LOG'
    remove_marks
    expect "a log out of inodes, with no run" 2 'logs are incomplete' on_small_disk 20 '$SOUND $LOG; eval "$FILL"; $BAD $LOG'
    remove_marks
    after_build "a sandbox with its own /tmp" 2 'out of reach' \
        'unshare -Urm python3 -c "import os, ctypes
ctypes.CDLL(None).mount(b\"none\", os.environ[\"LD_PRELOAD\"].rsplit(\"/\", 1)[0].encode(), b\"tmpfs\", 0, None)
os.execv(\"/bin/sh\", [\"sh\", \"-c\", os.environ[\"BAD\"]])"'
    echo 'int clock_gettime(int clock, long *now) { return now[0] = now[1] = 0; }' |
        cc -shared -fPIC -xc - -o stopped.so
    for command in "$SOUND" "$BAD"; do
        # shellcheck disable=SC2086 # A list of words.
        MIRVERIFY="quiet log=$PWD/twins" LD_PRELOAD=$PWD/stopped.so unshare -Urpf $command "$LOAD"
    done
    check "containers with a stopped clock keep their compiles apart" holds 'r["coverage"]["compiles"] == 2' twins
else
    unsupported "a log that is read-only or out of inodes"
fi

if [ "$(id -u)" != 0 ] || [ -n "$PLANTED" ]; then
    unsupported "a step that is run as another user"
    exit
fi
export NOBODY='setpriv --reuid=65534 --regid=65534 --clear-groups'
chmod 755 . && mkdir public && cp -r "$MIRVERIFY_TOOL" "${MIRVERIFY_PLUGIN%/*}"/{mirverify*.so,parts} public
chmod -R a+rX public bad.c two.c
MIRVERIFY_TOOL=$PWD/public/mirverify
caught "a step that is run as another user" '$NOBODY env -i $BAD'
check "has evidence" test -s log/*/evidence/*/source.i
$SOUND "$LOAD" "-fplugin-arg-mirverify-log=$PWD/roots"
MIRVERIFY="quiet log=$PWD/roots" $NOBODY sh -c "$BAD -fplugin=public/mirverify.so"
expect "and one with no run" 2 'could not be written' report roots
remove_marks
chmod 700 public
after_build "another user who cannot read the plugin" 2 'out of reach' '$NOBODY $BAD'
chmod 755 public
after_build "a step that changes only its effective user" 2 'it changes its user' 'setpriv --euid=65534 env $BAD'
cp "$(command -v env)" public/privileged && chmod u+s public/privileged
after_build "a set-user-ID program" 2 'privileged: it changes its user' '$NOBODY public/privileged $BAD'
