// A queue of pairs of ids, each with a time, that can be searched in constant time.
//
// The queue is a window that slides along an array. Each hash chain runs from newer pairs to older ones, so a search
// stops where it leaves the window, and popping unlinks nothing. Deflate's window is searched in the same way (RFC
// 1951, section 4). At the end of the array, the window moves back to the start and is linked again.
#pragma once

#include "thwack/core/scalar.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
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

/// One that was moved from is empty.
class PairTable {
public:
    static constexpr double long_ago = -1e100; ///< The time of a pair that is not held: before any cooldown began.

    /// The table of a `HitCooldowns` or a `Contacts`.
    [[nodiscard]] THWACK_API static auto& of(auto& owner) noexcept { return owner.table_; }

    [[nodiscard]] THWACK_API std::size_t size() const noexcept { return pairs_.empty() ? 0 : end_ - front_; }
    [[nodiscard]] THWACK_API const PairCooldown* end() const noexcept { return begin() + size(); }
    [[nodiscard]] THWACK_API const PairCooldown* begin() const noexcept {
        return pairs_.empty() ? nullptr : pairs_.data() + front_;
    }

    [[nodiscard]] THWACK_INLINE double time_of(std::uint64_t a, std::uint64_t b) const noexcept {
        return pairs_.empty() ? long_ago : pairs_[find(a, b)].time;
    }

    /// Sets a pair's time, and returns its previous one. A new pair goes to the back.
    THWACK_API double set(PairCooldown pair) {
        const std::size_t i = pairs_.empty() ? 0 : find(pair.attacker, pair.target);
        if (i != 0) return std::exchange(pairs_[i].time, pair.time);
        if (2 * size() == pairs_.size()) reserve(size() + 1);
        if (end_ == pairs_.size()) filter([](PairCooldown&) { return true; });
        link(pair);
        return long_ago;
    }

    /// Undoes a `set`, given the time that it returned. That takes constant time if nothing was added since.
    THWACK_API void restore(PairCooldown pair) {
        if (pair.time != long_ago) return static_cast<void>(set(pair));
        const auto is_pair = [=](const PairCooldown& p) {
            return p.attacker == pair.attacker && p.target == pair.target;
        };
        if (size() == 0 || !is_pair(end()[-1])) return erase_if(is_pair);
        links_[bucket(pair.attacker, pair.target)] = links_[pairs_.size() + --end_];
    }

    THWACK_API void pop_front() noexcept { ++front_; }
    THWACK_API void clear() noexcept { front_ = end_; }

    /// Removes the pairs that match. That is quick if they are all at the front.
    template <std::predicate<const PairCooldown&> F>
    THWACK_API void erase_if(F matches) noexcept {
        while (size() > 0 && matches(*begin())) pop_front();
        if (std::any_of(begin(), end(), matches)) filter([&](PairCooldown& pair) { return !matches(pair); });
    }

    /// Keeps the pairs for which `keep(pair)`, in order. It may change their times.
    template <std::predicate<PairCooldown&> F>
    THWACK_API void filter(F keep) noexcept {
        const std::size_t first = front_, last = front_ + size();
        std::fill_n(links_.begin(), pairs_.size(), 0);
        front_ = end_ = 1;
        for (std::size_t i = first; i < last; ++i) {
            if (keep(pairs_[i])) link(pairs_[i]);
        }
    }

    THWACK_API void reserve(std::size_t count) {
        if (count <= pairs_.size() / 2) return;
        const std::size_t length = 2 * std::bit_ceil(clamped(count, 16, pairs_.max_size()));
        if (pairs_.empty()) clear();
        links_.resize(2 * length);
        pairs_.resize(length, {.time = long_ago});
        filter([](PairCooldown&) { return true; });
    }

    THWACK_INLINE friend bool operator==(const PairTable& a, const PairTable& b) noexcept {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    /// Each multiplication carries low bits up and each shift brings high bits down, so counters, pointers and handles
    /// with a generation on top all spread evenly.
    [[nodiscard]] THWACK_INLINE std::size_t bucket(std::uint64_t a, std::uint64_t b) const noexcept {
        const auto mix = [](std::uint64_t bits) { return (bits ^ bits >> 32U) * 0x9e3779b97f4a7c15; }; // 2^64 / phi
        return static_cast<std::size_t>(mix(mix(mix(a) + b)) >> 32U) & (pairs_.size() - 1);
    }

    /// The pair's index in the array, or 0. It branches on a collision alone, as whether a pair is held is a coin toss.
    [[nodiscard]] THWACK_INLINE std::size_t find(std::uint64_t a, std::uint64_t b) const noexcept {
        for (std::size_t i = links_[bucket(a, b)];; i = links_[pairs_.size() + i]) {
            const std::uint64_t in_window = 0 - std::uint64_t{i >= front_};
            const std::uint64_t difference = (pairs_[i].attacker ^ a) | (pairs_[i].target ^ b);
            if ((difference & in_window) == 0) return i & static_cast<std::size_t>(in_window);
        }
    }

    THWACK_INLINE void link(PairCooldown pair) noexcept {
        std::uint32_t& head = links_[bucket(pair.attacker, pair.target)];
        links_[pairs_.size() + end_] = std::exchange(head, static_cast<std::uint32_t>(end_));
        pairs_[end_++] = pair;
    }

    std::vector<PairCooldown> pairs_;  ///< A power of two long, and at most half full. Index 0 stands for no pair.
    std::vector<std::uint32_t> links_; ///< The newest index in each bucket, and then the next index in each chain.
    std::size_t front_ = 1, end_ = 1;
};

} // namespace detail
} // namespace thwack
