// Stops one attacker from hitting one target on every tick: for swords, auras and piercing shots.
#pragma once

#include "thwack/combat/detail/pair_table.hpp"

namespace thwack {

#pragma push_macro("forever")
#undef forever
/// A cooldown that never ends, so that a pair hits once. Where Qt's macro hides this name, write `FLT_MAX`.
inline constexpr float forever = detail::largest<float>;
#pragma pop_macro("forever")

/// Whether an attacker must still skip a target: age - last_hit < contact_cooldown, all in seconds. The cooldown is
/// shortened by one part in a million, so that rounding cannot add a tick to it.
template <Number A, Number H, Number C>
[[nodiscard]] THWACK_API constexpr bool is_cooling(A age, H last_hit, C contact_cooldown) noexcept {
    return static_cast<double>(age) - static_cast<double>(last_hit) <
           static_cast<double>(contact_cooldown) * (1 - detail::cooldown_tolerance);
}

/// The latest hit of each pair of attacker and target that is still cooling down. It is plain data, so a copy is a
/// rollback. It allocates only when it holds more pairs than ever before.
///
/// `now` is the game's clock in seconds, best kept in a double. It may step backward, since one tick's hits are not in
/// order of time, but a pair that has been forgotten is not brought back. Call `clear` when the clock restarts.
class HitCooldowns {
public:
    /// With no cooldown, every hit is allowed.
    HitCooldowns() = default;

    /// Takes the cooldown in seconds, or `forever`. An invalid one allows no hit.
    THWACK_API explicit HitCooldowns(Number auto seconds) noexcept : cooldown_(static_cast<double>(seconds)) {}

    /// For `why_invalid`.
    [[nodiscard]] THWACK_INLINE auto validity() const noexcept { return detail::non_negative<"cooldown">(cooldown_); }

    /// Records a hit and returns true, unless the pair is cooling. The pair (a, b) is not the pair (b, a). It takes
    /// amortised constant time, and forgets the pairs that have cooled. An invalid `now`, or `no_id`, is no hit.
    THWACK_API bool try_hit(RequiredId attacker, RequiredId target, Number auto now) {
        const PairCooldown hit{attacker, target, static_cast<double>(now)};
        if (!detail::check_input(validity() & validity_of(hit), "try_hit")) return false;
        forget_expired(hit.time);
        if (thwack::is_cooling(now, table_.time_of(attacker, target), cooldown_)) return false;
        table_.set(hit);
        return true;
    }

    /// Whether `try_hit` would return false. It changes nothing.
    [[nodiscard]] THWACK_API bool is_cooling(RequiredId attacker, RequiredId target, Number auto now) const noexcept {
        const PairCooldown hit{attacker, target, static_cast<double>(now)};
        return !detail::check_input(validity() & validity_of(hit), "is_cooling") ||
               thwack::is_cooling(now, table_.time_of(attacker, target), cooldown_);
    }

    /// Sets a pair's latest hit, cooling or not. Recording each saved pair in order restores a save.
    THWACK_API void record(const PairCooldown& hit) {
        if (detail::check_input(validity_of(hit), "record")) table_.set(hit);
    }

    /// Forgets one attacker's hits, as its next attack begins. It takes one pass over the pairs.
    THWACK_API void forget(RequiredId attacker) noexcept {
        if (!detail::check_input(detail::rule<"attacker", " is no_id">(attacker != no_id), "forget")) return;
        table_.filter([attacker](const PairCooldown& hit) { return hit.attacker != attacker; });
    }

    /// Forgets every pair, and keeps the storage.
    THWACK_API void clear() noexcept { table_.clear(); }
    /// Makes room for this many pairs, at 64 bytes each.
    THWACK_API void reserve(std::size_t pairs) { table_.make_room(pairs); }

    /// The seconds before one attacker may hit one target again.
    [[nodiscard]] THWACK_API double cooldown() const noexcept { return cooldown_; }
    /// Changes the cooldown, for the pairs that it holds too.
    THWACK_API void set_cooldown(Number auto seconds) noexcept { cooldown_ = static_cast<double>(seconds); }

    /// How many pairs it holds.
    [[nodiscard]] THWACK_API std::size_t size() const noexcept { return table_.size(); }
    /// Whether it holds no pair.
    [[nodiscard]] THWACK_API bool empty() const noexcept { return size() == 0; }
    /// Pair `i`, for i < size(). If time has only run forward, the oldest is first.
    [[nodiscard]] THWACK_API const PairCooldown& operator[](std::size_t i) const noexcept { return begin()[i]; }
    /// The first pair.
    [[nodiscard]] THWACK_API const PairCooldown* begin() const noexcept { return table_.begin(); }
    /// Just past the last pair.
    [[nodiscard]] THWACK_API const PairCooldown* end() const noexcept { return table_.end(); }

    THWACK_INLINE friend bool operator==(const HitCooldowns&, const HitCooldowns&) = default;

private:
    friend detail::PairTable;

    [[nodiscard]] THWACK_INLINE static detail::Validity validity_of(const PairCooldown& hit) noexcept {
        return detail::rule<"attacker", " is no_id">(hit.attacker != no_id) &
               detail::rule<"target", " is no_id">(hit.target != no_id) & detail::number<"the time">(hit.time);
    }

    THWACK_API void forget_expired(double now) {
        while (!empty() && !thwack::is_cooling(now, begin()->time, cooldown_)) table_.pop_front();

        // After the clock has run backward, a hit from the future would keep all those behind it. It goes to the back.
        if (empty() || begin()->time <= now) return;
        const PairCooldown future = *begin();
        table_.pop_front();
        table_.set(future);
    }

    double cooldown_ = 0;
    detail::PairTable table_;
};

} // namespace thwack
