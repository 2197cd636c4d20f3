// Enter and exit events, from who touches whom in each tick: for triggers, auras, pickups and piercing shots.
#pragma once

#include "thwack/combat/detail/pair_table.hpp"
#include "thwack/core/reaction.hpp"

namespace thwack {

/// The pairs of ids that touch in this tick, or touched in the last. It is plain data, so a copy is a rollback. It
/// allocates only when it holds more pairs than ever before.
class Contacts {
public:
    /// Says that two ids touch in this tick. Returns true if they have just met: they did not touch in the last tick,
    /// nor yet in this one. The pair (a, b) is not the pair (b, a), and `no_id` touches nothing.
    THWACK_API bool touch(RequiredId a, RequiredId b) {
        return detail::check_input(detail::rule<"an id", " is no_id">(a != no_id && b != no_id), "touch") &&
               table_.set({a, b, 0}) == parted;
    }

    /// Calls `on_exit(a, b)` for each pair that touched in the last tick and not in this one, in the order that they
    /// met. Then the next tick begins. `Reaction::stop` leaves the remaining exits for the end of that tick.
    template <Callback F>
    THWACK_API void end_tick(F&& on_exit) {
        static_assert(detail::Takes<F, std::uint64_t, std::uint64_t>,
                      "thwack: write end_tick's callback as [](std::uint64_t a, std::uint64_t b) {}");
        detail::Tally exits;
        for (std::size_t i = 0; i < size() && !exits.stopped; ++i) {
            const auto [a, b, tick] = table_.begin()[i];
            if (tick == 0) continue;
            table_.set({a, b, parted});
            exits.report(on_exit, a, b);
        }
        table_.filter([](PairCooldown& pair) { return std::exchange(pair.time, -1) != parted; });
    }

    /// Begins the next tick, for a game that needs no exits.
    THWACK_API void end_tick() noexcept {
        table_.filter([](PairCooldown& pair) { return std::exchange(pair.time, -1) == 0; });
    }

    /// How many pairs have met, and have not had their exit.
    [[nodiscard]] THWACK_API std::size_t size() const noexcept { return table_.size(); }
    /// Pair `i`, for i < size(). To restore a save from between ticks, `touch` each in order, and then `end_tick`.
    [[nodiscard]] THWACK_API std::pair<std::uint64_t, std::uint64_t> operator[](std::size_t i) const noexcept {
        return {table_.begin()[i].attacker, table_.begin()[i].target};
    }

    /// Forgets every pair with no exit, and keeps the storage.
    THWACK_API void clear() noexcept { table_.clear(); }
    /// Makes room for this many pairs, at 64 bytes each.
    THWACK_API void reserve(std::size_t pairs) { table_.make_room(pairs); }

    THWACK_INLINE friend bool operator==(const Contacts&, const Contacts&) = default;

private:
    friend detail::PairTable;
    static constexpr double parted = detail::PairTable::long_ago;

    detail::PairTable table_; ///< A pair's time is 0 if it has touched in this tick, and else -1 until it has `parted`.
};

} // namespace thwack
