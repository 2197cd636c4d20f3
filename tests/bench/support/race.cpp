#include "bench/support/race.hpp"

#include <cmath>

namespace bench {
namespace {

/// Two boxes may be hit at once, as where a path starts inside both. From inside, the normal is a convention.
bool alike(const Hit& ours, const Hit& theirs) {
    const float gap = std::abs(ours.t - theirs.t);
    if (ours.rock != theirs.rock) return gap < 1e-4F;
    return gap < 0.01F && (ours.t == 0 || glm::dot(ours.normal, theirs.normal) > 0.99F);
}

/// How many paths the two sides differ on. With `skip_inside`, those that start inside a box do not count.
std::size_t differences(const Hits& ours, const Hits& theirs, bool skip_inside) {
    std::size_t count = 0;
    auto other = theirs.begin();
    for (const Hit& hit : ours) {
        for (; other != theirs.end() && other->path < hit.path; ++other) ++count;
        const bool both = other != theirs.end() && other->path == hit.path;
        const bool skipped = skip_inside && hit.t == 0;
        if (!skipped && !(both && alike(hit, *other))) ++count;
        if (both) ++other;
    }
    return count + static_cast<std::size_t>(theirs.end() - other);
}

} // namespace

void next_frame(World& world, const Hits& hits) {
    world.move_rocks();
    world.move_bullets(hits);
}

void run_in(World& world, Player& ours) {
    constexpr int with_bullets = 30;
    std::vector<Path> bullets = std::exchange(world.paths, {});
    for (int frame = race_frames; frame > 0; --frame) {
        if (frame == with_bullets) world.paths.swap(bullets);
        next_frame(world, ours.hits());
        ours.play(world);
    }
}

std::optional<Times> race(benchmark::State& state, World& world, const Round& round, int rounds, Player& ours,
                          const NamedPeer& theirs) {
    if (!theirs.peer) {
        fail(state, "THWACK_BENCH_PEER matches none of a row's set-ups");
        return std::nullopt;
    }
    // The peers work in float, so they may differ on the odd path that grazes.
    const std::size_t grazes = 1 + world.paths.size() / 2000;
    const bool skip_inside = !round.sight_lines && !theirs.peer->sees_from_inside();

    Times times;
    Hits our_hits = ours.hits();
    Hits their_hits(world.paths.size());
    for (int i = 0; i < rounds; ++i) {
        round.prepare(world, our_hits);
        if (i % 2 == 0) timed(times.thwack, [&] { ours.play(world); });
        timed(times.peer, [&] { round.play(*theirs.peer, world, their_hits); });
        if (i % 2 == 1) timed(times.thwack, [&] { ours.play(world); });

        our_hits = ours.hits();
        std::size_t count = 0;
        if (!ours.follows_motion()) {
            count = differences(our_hits, their_hits, skip_inside);
        } else if (i == 0 || i == rounds - 1) {
            // Motion changes which paths hit, but not about how many. The full check would cool the caches.
            count = differences(ours.still_hits(world), their_hits, skip_inside);
        } else if (2 * our_hits.size() + 16 < their_hits.size()) {
            count = their_hits.size() - our_hits.size();
        }
        if (count > grazes) {
            fail(state, "thwack and " + theirs.name + " differ on " + std::to_string(count) + " paths in round " +
                            std::to_string(i + 1));
            return std::nullopt;
        }
    }
    return times;
}

} // namespace bench
