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
    sed '/^[a-z ]*: [0-9]* %$/d' progress >err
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
has out '^"Belt": placed [0-9]+ rocks of 110, around 2 exclusions$'
has out 'slot [0-9]+, radius [0-9.]+: [0-9]+ tries refused by rocks, [0-9]+ by exclusions'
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

# The baked scene holds the same rocks, and the picture shows each of them twice.
exits 0 --all belt.json --bake baked.json --svg=belt.svg
same "$(grep -cE '^  "Belt\.|^    slot' out)" 110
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
same "$(cat kept)" old
same "$(ls)" "$before"

# Writing through a link changes what it names.
ln -s kept link
exits 0 belt.json --bake link
same "$(cat kept)" "$(cat baked.json)"

# Progress goes by time: this scene arrives over a second after the tool asks for it.
mkfifo slow
{
    sleep 1.1
    field Belt '"count": 10000, "gap": 1e9, "maxAttempts": 1'
} >slow &
exits 0 slow
has progress '^laying out: [0-9]{1,2} %$'
has progress '^laying out: 100 %$'
