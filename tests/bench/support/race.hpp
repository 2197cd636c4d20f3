// Plays a world's rounds with thwack and with a peer, turn about, and checks that they find the same hits.
#pragma once

#include "bench/duel.hpp"
#include "bench/support/trial.hpp"

namespace bench {

/// thwack's side of a race.
class Player {
public:
    virtual ~Player() = default;

    /// One round. This alone is timed.
    virtual void play(const World& world) = 0;

    /// What the latest round found.
    [[nodiscard]] virtual Hits hits() const = 0;

    /// For a player that follows the rocks' motion, which no peer does: the hits on the rocks where they stand.
    [[nodiscard]] virtual Hits still_hits(const World& /*world*/) const { return hits(); }
    [[nodiscard]] virtual bool follows_motion() const { return false; }
};

/// Moves the rocks and the bullets.
void next_frame(World& world, const Hits& hits);

/// Plays untimed frames, until the index is moving bounds and the bullets are hitting at their steady rates.
void run_in(World& world, Player& ours);

/// Gives each round's times, or fails the row and gives none.
std::optional<Times> race(benchmark::State& state, World& world, const Round& round, int rounds, Player& ours,
                          const NamedPeer& theirs);

} // namespace bench
