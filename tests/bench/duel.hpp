#pragma once

// The benchmarks' harness. A row is a Google Benchmark that does one job with thwack and with a peer, turn about,
// so that both meet the same machine. main.cpp prints the rows as one table.
//
//     void wedge(benchmark::State& state) {
//         const auto enemies = make_crowd();
//         bench::duel(state, {.job = "Wedge, 10,000 enemies", .peer = "the spec's formula", .target = 20},
//                     [&] { return count_with_thwack(enemies); }, [&] { return count_by_formula(enemies); });
//     }
//     BENCH_ROW(wedge, 200);
//
// `./run bench` builds every row. To build one file by hand, from the root of the tree:
//
//     g++ -std=c++20 -O2 -DNDEBUG -Iinclude -Itests tests/bench/main.cpp tests/bench/wedge_bench.cpp -lbenchmark
//
// For the peers add `-lembree3`, or `-isystem /usr/include/bullet -lBulletCollision -lLinearMath`,
// or `-isystem /usr/include/eigen3 -lfcl -lccd`.

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

/// Registers `function` to be called once, for that many rounds. `->Arg(n)` and the like may follow.
#define BENCH_ROW(function, rounds) BENCHMARK(function)->Iterations(rounds)

namespace bench {

/// How the rounds' times become one.
enum class Average {
    mean,   ///< For rounds that differ, where a rare slow one must count.
    median, ///< For rounds that repeat the same work, where a slow one is noise.
};

struct Duel {
    std::string job;
    std::string peer;
    double target = 1; ///< The least that the peer's time over thwack's should be; 0 for none.
    double calls = 1;  ///< How many calls a round makes, to show the time of one.
    Average average = Average::mean;
};

/// A figure with an upper limit and no peer.
struct Bound {
    std::string job;
    double value = 0;
    double limit = 0;
    std::string unit;
};

/// The seconds that each side took in each round.
struct Times {
    std::vector<double> thwack, peer;
};

/// Adds a line to the table, for a row that does its own timing. A row may report several lines.
void report(benchmark::State& state, const Duel& duel, double thwack_seconds, double peer_seconds);
void report(benchmark::State& state, const Duel& duel, const Times& times);
void report(benchmark::State& state, const Bound& bound);

/// Marks the row as wrong, which makes the program exit with 1.
void fail(benchmark::State& state, const std::string& why);

/// Calls `work`, adds its time to `seconds`, and gives its answer.
template <class Work>
auto timed(std::vector<double>& seconds, Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    benchmark::ClobberMemory();
    auto answer = work();
    benchmark::DoNotOptimize(std::as_const(answer)); // With g++, the overload that may write can corrupt the value.
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    return answer;
}

struct Nothing {
    void operator()() const {}
};

/// Each round calls `prepare()`, untimed, then times `thwack()` and `peer()`, which take turns to go first.
/// The row fails unless `agree(thwack's answer, the peer's)`, which is untimed too.
template <class Thwack, class Peer, class Prepare = Nothing, class Agree = std::equal_to<>>
Times duel(benchmark::State& state, const Duel& row, Thwack&& thwack, Peer&& peer, Prepare&& prepare = {},
           Agree&& agree = {}) {
    Times times;
    for ([[maybe_unused]] auto round : state) {
        prepare();
        std::optional<decltype(timed(times.peer, peer))> theirs;
        if (times.peer.size() % 2 == 1) theirs.emplace(timed(times.peer, peer));
        const auto ours = timed(times.thwack, thwack);
        if (!theirs) theirs.emplace(timed(times.peer, peer));

        if (!agree(ours, *theirs)) {
            fail(state, row.job + ": thwack and " + row.peer + " differ in round " + std::to_string(times.peer.size()));
            return times;
        }
    }
    report(state, row, times);
    return times;
}

} // namespace bench
