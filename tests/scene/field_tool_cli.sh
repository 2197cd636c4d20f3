#!/usr/bin/env bash
# Drives the field tool, whose path is the argument, as a designer would.
set -euo pipefail
tool=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scenes=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../examples/scenes" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$scenes/belt.json" .

fail() {
    echo "FAILED at line ${BASH_LINENO[1]}: $*" >&2
    cat out err >&2
    exit 1
}

# exits STATUS ARGUMENTS...: runs the tool, keeping what it prints in the files `out`, `err` and `progress`.
exits() {
    local status=0
    "$tool" "${@:2}" >out 2>progress || status=$?
    sed -E '/^[a-z ]*(: [0-9]+ %|[.]{3})$/d' progress >err
    [[ $status == "$1" ]] || fail "exit status $status, not $1"
}
has() { grep -qE -- "$2" "$1" || fail "$1 lacks $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has $2"; }
same() { [[ $1 == "$2" ]] || fail "'$1' is not '$2'"; }
field() { printf '{"%s": {"components": {"AsteroidField": {%s}}}}' "$1" "$2"; }

exits 0 --help
has out '^usage: field_tool'
exits 2
has err 'name a scene'
exits 2 --bogus belt.json
has err 'unknown option "--bogus"'
exits 2 belt.json --svg
exits 2 belt.json --svg a --bake ./a
exits 2 belt.json --svg a --svg b
has err '--svg is given twice'
exits 2 belt.json --bake=a --bake a
exits 2 belt.json --bake ./belt.json
has err 'overwrite the scene itself'

# The report, from a file and from standard input.
exits 0 belt.json
has out '^"Belt": placed [0-9]+ rocks of 110, around 2 exclusions and 1 obstacle$'
has out 'slot [0-9]+, radius [0-9.]+: [0-9]+ tries refused by rocks, [0-9]+ by obstacles, [0-9]+ by exclusions'
has out '1 of them placed by hand'
same "$(cat err)" ""
cp out report
exits 0 - <belt.json
same "$(cat out)" "$(cat report)"
field Belt '"cuont": 3, "exclusions": [{"r": 5000}]' | exits 0 -
has err '^warning: .*"cuont".*"count"'
has out 'dropped 36: rocks refused 0 % of their tries, and exclusions 100 %'
has out 'shrink or move the exclusions'

# An exclusion that refuses a few tries of most dropped slots is not what dropped them.
field Belt '"count": 110, "exclusions": [{"r": 500}]' | exits 0 -
has out 'dropped 51: rocks refused 88 % of their tries, and exclusions 12 %'
has out 'raise shellRange'

# Obstacles are told apart from the field's own rocks.
two_fields() { printf '{"A": {"components": {"AsteroidField": {%s}}}, "B": {"components": {"AsteroidField": {%s}}}}' "$@"; }
huge='"count": 1, "minRadius": 1e5, "maxRadius": 1e5'
two_fields "$huge" '' | exits 0 -
has out '^"B": placed 0 rocks of 36, around 0 exclusions and 1 obstacle$'
has out 'dropped 36: rocks refused 0 % of their tries, obstacles 100 %, and exclusions 0 %'
has out ': 0 tries refused by rocks, 50 by obstacles, 0 by exclusions'
has out 'move the shell clear'
two_fields "$huge" '"count": 1, "avoidFields": []' | exits 0 -
has out '^"B": placed 1 rock of 1'

# A moved shell is drawn around its rocks: alone it is the same picture, and beside another it is to one side.
field Belt '' | exits 0 - --svg centred.svg
field Belt '"shellCenter": {"x": 4096}' | exits 0 - --svg moved.svg
same "$(grep 'class="shell"' moved.svg)" "$(grep 'class="shell"' centred.svg)"
two_fields '"count": 0' '"count": 0, "shellCenter": {"x": 1440}' | exits 0 - --svg moved.svg
has moved.svg 'class="shell" cx="-183.5" cy="0.0" rx="71.4"'
has moved.svg 'class="shell" cx="183.5" cy="0.0" rx="71.4"'

# The baked scene holds the same rocks, and the picture shows each of them twice.
exits 0 --all belt.json --bake baked.json --svg=belt.svg
same "$(grep -cE '^  "(Belt|Slick)\.|^    slot' out)" 122
rocks=$(grep ': radius' out)
same "$(grep -c 'class="rock"' belt.svg)" "$((2 * $(grep -c '"Asteroid"' baked.json)))"
same "$(grep -c 'class="exclusion"' belt.svg)" 6
exits 0 --all baked.json
same "$(grep ': radius' out)" "$rocks"
exits 0 belt.json --bake -
same "$(cat out)" "$(cat baked.json)"
same "$(cat err)" "$(cat report)"

# A distant entity is named below the picture, and does not shrink it.
lacks belt.svg 'Outside the view'
sed '1s/{/{"Sun": {"components": {"Transform6DOF": {"x": 150000}}},/' belt.json | exits 0 - --svg sun.svg
same "$(grep 'class=' sun.svg)" "$(grep 'class=' belt.svg)"
has sun.svg '>Outside the view: Sun\.<'

# Names stay text.
field '</title><script>&\u001b' '"count": 1' | exits 0 - --svg names.svg
lacks names.svg "<script|$(printf '\033')"
has names.svg '&#60;script&#62;&#38;'
lacks out "$(printf '\033')"
for arguments in $'no\033[2J.json' $'belt.json --svg no\033[2J/belt.svg'; do
    read -ra words <<<"$arguments"
    exits 1 "${words[@]}"
    has err '"no\\u001b\[2J'
    lacks err $'\033'
done

# A failure gives the cause, and leaves old files as they were and no new ones.
echo old >kept
before=$(ls)
field Belt '"count": -1' | exits 1 - --bake kept
has err '^field_tool: standard input: "Belt": AsteroidField: count must be'
field Belt '"count": 10000000' | exits 1 - --bake kept
has err '256 MiB'
exits 1 missing.json --svg kept
has err 'missing.json: cannot open it'
exits 1 . --svg kept
exits 1 belt.json --bake kept --svg missing/belt.svg
has err 'cannot write missing/belt.svg'
exits 1 belt.json --bake kept --svg .
exits 1 belt.json --bake - --svg missing/belt.svg
same "$(cat out)" ""
# shellcheck disable=SC2094 # That is the mistake to be caught.
exits 1 - --bake belt.json <belt.json
has err 'belt.json holds the scene itself'
same "$(cat belt.json)" "$(cat "$scenes/belt.json")"
# This report is longer than a pipe holds.
field Belt '"count": 5000, "gap": 1e9, "maxAttempts": 1' | "$tool" - --all --bake kept 2>err | head -1 >out || true
has err 'cannot write the report'
(
    ulimit -f 8
    exits 1 belt.json --bake kept
    has err 'cannot write kept'
)
if [[ -w /dev/full ]]; then
    exits 1 belt.json --bake kept --svg /dev/full
    has err 'cannot write /dev/full'
fi
# A sanitizer needs more address space than this to start, and not every system has the limit.
if (ulimit -v 300000 && "$tool" --help) &>/dev/null && [[ $OSTYPE == linux* ]]; then
    (
        ulimit -v 300000
        field Belt '"count": 10000000' | exits 1 - --svg kept
        has err '^field_tool: out of memory$'
    )
fi
same "$(cat kept)" old
same "$(ls)" "$before"

# Writing through a link changes what it names.
ln -s kept link
exits 0 belt.json --bake link
same "$(cat kept)" "$(cat baked.json)"

# await COMMAND...: waits up to a minute for it to succeed.
await() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.1
    done
    kill -KILL "$pid"
    fail "gave up on $*"
}
# stop SIGNAL STATUS: interrupts the job in the background.
stop() {
    local status=0
    kill "-$1" "$pid"
    wait "$pid" 2>/dev/null || status=$?
    same "$status" "$2"
}
set -m # Otherwise a job in the background ignores Ctrl-C.

# An interrupt removes the temporary. The tool has written it, and waits for someone to read the pipe.
mkfifo unread
reset=(env) # The test itself may have been started with Ctrl-C ignored.
if env --default-signal=INT true 2>/dev/null; then reset+=(--default-signal=INT); fi
before=$(ls)
for signal in INT:130 TERM:143; do
    "${reset[@]}" "$tool" belt.json --bake kept --svg unread >out 2>err &
    pid=$!
    await test -e kept.part0
    stop "${signal%:*}" "${signal#*:}"
    same "$(ls)" "$before"
done

# A few slots with many attempts show progress too. These take many seconds.
field Belt '"count": 100000, "maxAttempts": 10000, "gap": 1e9' >slow.json
"$tool" slow.json >out 2>err &
pid=$!
await grep -qE '^laying out: [0-9]+ %$' err
stop TERM 143
