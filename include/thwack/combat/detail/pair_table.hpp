// A queue of pairs of ids, each with a time, that can be searched in constant time.
//
// The queue is a window that slides along an array. Each hash chain runs from newer pairs to older ones, so a search
// stops where it leaves the window, and popping unlinks nothing. Deflate's window is searched in the same way (RFC
// 1951, section 4). At the end of the array, the window moves back to the start and is linked again.
#pragma once

#include "thwack/core/id.hpp"
#include "thwack/core/validity.hpp"

#include <vector>

namespace thwack {

/// One attacker's latest hit on one target. It has no padding, so its bytes may be hashed or sent.
struct PairCooldown {
    std::uint64_t attacker = 0; ///< The attacker's id. In a swing it is the blade, from 0.
    std::uint64_t target = 0;   ///< The target's id.
    double time = 0;            ///< When the hit happened, in seconds.

    THWACK_INLINE friend bool operator==(const PairCooldown&, const PairCooldown&) = default;
};

namespace detail {

inline constexpr double cooldown_tolerance = 1e-6; ///< Of a cooldown. One of a whole number of ticks then ends on time.

/// One that was moved from is empty.
class PairTable {
public:
    static constexpr double long_ago = -1e100; ///< The time of a pair that is not held: before any cooldown began.

    /// The table of a `HitCooldowns` or a `Contacts`.
    THWACK_API static auto& of(auto& owner) noexcept { return owner.table_; }

    [[nodiscard]] THWACK_API std::size_t size() const noexcept { return pairs_.empty() ? 0 : end_ - front_; }
    [[nodiscard]] THWACK_API auto begin() const noexcept { return pairs_.data() + (pairs_.empty() ? 0 : front_); }
    [[nodiscard]] THWACK_API auto end() const noexcept { return begin() + size(); }

    [[nodiscard]] THWACK_INLINE double time_of(std::uint64_t a, std::uint64_t b) const noexcept {
        return pairs_.empty() ? long_ago : pairs_[find(a, b)].time;
    }

    /// Sets a pair's time, and returns its previous one. A new pair goes to the back.
    THWACK_INLINE double set(PairCooldown pair) {
        const std::size_t i = pairs_.empty() ? 0 : find(pair.attacker, pair.target);
        if (i != 0) return std::exchange(pairs_[i].time, pair.time);
        if (2 * size() == pairs_.size() || end_ == pairs_.size()) make_room(size() + 1);
        link(end_++, pair);
        return long_ago;
    }

    /// Undoes a `set`, given the time that it returned. That takes constant time if nothing was added since.
    THWACK_API void restore(PairCooldown pair) {
        if (pair.time != long_ago) return static_cast<void>(set(pair));
        const auto differs = [=](const auto& p) { return p.attacker != pair.attacker || p.target != pair.target; };
        if (size() == 0 || differs(end()[-1])) return filter(differs);
        links_[bucket(pair.attacker, pair.target)] = links_[pairs_.size() + --end_];
    }

    THWACK_API void pop_front() noexcept { ++front_; }
    THWACK_API void clear() noexcept { front_ = end_; }

    /// Keeps the pairs for which `keep(pair)`, in order, and moves them to the start. It may change their times.
    THWACK_API void filter(Returns<bool, PairCooldown&> auto keep) noexcept {
        std::fill_n(links_.begin(), pairs_.size(), 0);
        std::size_t kept = 1;
        for (std::size_t i = front_, last = front_ + size(); i < last; ++i)
            if (keep(pairs_[i])) link(kept++, pairs_[i]);
        front_ = 1;
        end_ = kept;
    }

    /// Makes room for `count` pairs, and moves the window to the start.
    THWACK_NOINLINE THWACK_API void make_room(std::size_t count) {
        if (count > pairs_.size() / 2) {
            const std::size_t length = 2 * std::bit_ceil(clamped(count, 16, pairs_.max_size()));
            if (pairs_.empty()) front_ = end_ = 1;
            links_.resize(2 * length);
            pairs_.resize(length);
            pairs_[0].time = long_ago;
            shift_ = static_cast<unsigned short>(64 - std::countr_zero(length));
        }
        filter([](PairCooldown&) { return true; });
    }

    THWACK_INLINE friend bool operator==(const PairTable& a, const PairTable& b) noexcept {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    /// Multiply-shift hashing (Knuth, TAOCP vol. 3, 6.4). The second multiplier is 2^64 over the golden ratio.
    [[nodiscard]] THWACK_INLINE std::size_t bucket(std::uint64_t a, std::uint64_t b) const noexcept {
        return static_cast<std::size_t>((a * 0x6a09e667f3bcc909 + b * 0x9e3779b97f4a7c15) >> shift_);
    }

    /// The pair's index in the array, or 0. It branches on a collision alone, as whether a pair is held is a coin toss.
    [[nodiscard]] THWACK_INLINE std::size_t find(std::uint64_t a, std::uint64_t b) const noexcept {
        const auto in_window = [this](std::size_t i) { return i & (0 - std::size_t{i >= front_}); };
        for (std::size_t i = in_window(links_[bucket(a, b)]);; i = in_window(links_[pairs_.size() + i]))
            if (smaller((pairs_[i].attacker ^ a) | (pairs_[i].target ^ b), i) == 0) return i;
    }

    THWACK_INLINE void link(std::size_t i, PairCooldown pair) noexcept {
        std::uint32_t& head = links_[bucket(pair.attacker, pair.target)];
        links_[pairs_.size() + i] = std::exchange(head, static_cast<std::uint32_t>(i));
        pairs_[i] = pair;
    }

    std::vector<PairCooldown> pairs_;  ///< A power of two long, and at most half full. Index 0 stands for no pair.
    std::vector<std::uint32_t> links_; ///< The newest index in each bucket, and then the next index in each chain.
    std::size_t front_ = 1, end_ = 1;
    unsigned short shift_ = 0; ///< 64 - log2(buckets).
};

} // namespace detail
} // namespace thwack
