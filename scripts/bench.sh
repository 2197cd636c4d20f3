#!/usr/bin/env bash
# ./run bench [filter]: builds the benchmarks, and runs the rows that match under each set of flags.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need_peers
if ! embree4=$(conda_prefix embree=4); then
    say "going on without Embree 4, so a row's peer may not be Embree's fastest"
    embree4=
fi
entt_dir=
if entt=$(entt_prefix); then
    entt_dir=$(dirname "$(find "$entt" -name EnTTConfig.cmake)")
else
    say "going on without EnTT, and its rows"
fi
configure bench -DTHWACK_EMBREE4_PREFIX="$embree4" -DEnTT_DIR="$entt_dir"

programs=(bench)
if has_avx2; then programs+=(bench_avx2); fi
cmake --build "$root/build/bench" --parallel "$jobs" --target "${programs[@]}" >&2
for program in "${programs[@]}"; do
    "$root/build/bench/bin/$program" --benchmark_filter="${1:-.}"
done
