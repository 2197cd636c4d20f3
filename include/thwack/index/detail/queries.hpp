// The searches that an index's queries are made of: the broad phase offers candidates, and the narrow phase tests each.
#pragma once

#include "thwack/broadphase/search.hpp"
#include "thwack/index/detail/narrow_phase.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// The earliest hit so far.
template <Scalar T>
struct Earliest {
    BasicHit<T> hit{.t = 2};
    std::uint32_t index = no_index;

    [[nodiscard]] bool found() const noexcept { return index != no_index; }

    /// A tie goes to the lower index.
    THWACK_INLINE void consider(const Cast<T>& cast, std::uint32_t i) {
        BasicHit<T> other;
        if (i == index || !cast.test(cast, i, other) || other.t > hit.t || (other.t == hit.t && i > index)) return;
        hit = lowered<3>(other);
        index = i;
    }
};

template <int N, Scalar T>
[[nodiscard]] THWACK_INLINE BasicIndexedHit<T, N> indexed(const IndexData<T>& index, std::uint32_t i,
                                                          const BasicHit<T>& hit) noexcept {
    return {lowered<N>(hit), i, index.records[i].id};
}

/// Searches the broad phase along a valid cast, nearest first, and no further than the earliest hit so far.
template <Scalar T>
THWACK_NOINLINE void search_earliest(const Cast<T>& cast, Earliest<T>& best) {
    const auto& [from, to, radius] = cast.path;
    search<Order::nearest_first>(cast.index->broad_phase, from, to, search_radius(*cast.index, radius, cast.rewind),
                                 [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
                                     best.consider(cast, i);
                                     limits.max_fraction = smaller(static_cast<double>(best.hit.t), 1);
                                 });
}

/// The earliest hit of a valid cast: among its candidates if they are enough, and otherwise by a search.
template <Scalar T>
[[nodiscard]] THWACK_INLINE Earliest<T> earliest(const Cast<T>& cast) {
    Earliest<T> best;
    const auto& [links, first, max_fraction] = cast.candidates;
    for (std::uint32_t link = first; link != 0; link = links[link].next) best.consider(cast, links[link].index);

    // A hit cuts a batch's search short. If that solid is worn away or not accepted, the path must be searched again.
    if (links != nullptr && (max_fraction == 1 || static_cast<float>(best.hit.t) + fraction_error < max_fraction))
        [[likely]]
        return best;
    for (std::uint32_t i = 0; i < cast.count; ++i) best.consider(cast, i);
    if (cast.index != nullptr) search_earliest(cast, best);
    return best;
}

/// The earliest hit of a path on the shapes where they end the tick. An invalid path has none.
template <Scalar T>
[[nodiscard]] THWACK_INLINE Earliest<T> earliest(const IndexData<T>& index, const BasicSweptSphere<T>& path,
                                                 const Filter& filter) {
    // Most short paths need only one bucket, so that much is inlined. It also shows that the path is valid.
    Earliest<T> best;
    if (index.broad_phase.tree.leaf_count == 0) {
        if (auto point = point_query(index.broad_phase, path.from, path.to, path.radius);
            point && point->bucket->overflow == 0) {
            unsigned lanes = point->filter(*point->bucket);
            if (lanes == 0) return best;
            for (const Cast<T> cast = cast_of<3>(index, path, {}, filter); lanes != 0; lanes &= lanes - 1)
                best.consider(cast, proxy_in(*point->bucket, static_cast<std::size_t>(std::countr_zero(lanes))));
            return best;
        }
    }
    if (check_input(path.validity(), "first_hit")) search_earliest(cast_of<3>(index, path, {}, filter), best);
    return best;
}

/// Whether a valid path touches any shape that it sees.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool is_blocked(const IndexData<T>& index, const BasicSweptSphere<T>& path,
                                              const Filter& filter) {
    bool blocked = false;
    search_inline<Order::any>(index.broad_phase, path.from, path.to, path.radius,
                              [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
                                  if (!sees(index, i, filter) || !blocks(index, i, path)) return;
                                  blocked = true;
                                  limits.max_fraction = -1;
                              });
    return blocked;
}

/// A bit set in two levels. A word is cleared when it is first used, so a set with few members is cheap.
class IndexSet {
public:
    static constexpr std::uint32_t capacity = 1U << 17U;

    void insert(std::uint32_t i) noexcept {
        const std::uint32_t word = i / 64;
        if ((in_use_[word / 64] >> word % 64 & 1U) == 0) words_[word] = 0;
        in_use_[word / 64] |= std::uint64_t{1} << word % 64;
        words_[word] |= std::uint64_t{1} << i % 64;
    }

    /// In ascending order.
    template <std::invocable<std::uint32_t> Visit>
    void for_each(Visit visit) const {
        for (std::uint32_t group = 0; group < in_use_.size(); ++group) {
            for (std::uint64_t words = in_use_[group]; words != 0; words &= words - 1) {
                const std::uint32_t word = group * 64 + static_cast<std::uint32_t>(std::countr_zero(words));
                for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
                    visit(word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits)));
            }
        }
    }

private:
    std::array<std::uint64_t, capacity / 64 / 64> in_use_{};
    std::array<std::uint64_t, capacity / 64> words_;
};

/// Calls `visit(i)` once for each live element that a valid path may touch, in ascending order. Returns whether those
/// were so many that it is as quick to visit every element.
template <Scalar T, std::invocable<std::uint32_t> Visit>
THWACK_NOINLINE bool for_each_near(const IndexData<T>& index, const BasicSweptSphere<T>& path, Visit visit) {
    const auto visit_live = [&](std::uint32_t i) {
        if (is_live(index, i)) visit(i);
    };
    std::size_t offers = 0;
    for (std::uint32_t first = 0; first != no_index;) {
        IndexSet set; // NOLINT(*-member-init)
        std::uint32_t next = no_index;
        const std::size_t too_many = index.records.size() / 2 + 256;
        search<Order::any>(index.broad_phase, path.from, path.to, path.radius,
                           [&](std::uint32_t i, SearchLimits& limits) {
                               if (i >= first && i - first < IndexSet::capacity) set.insert(i - first);
                               if (i >= first + IndexSet::capacity) next = smaller(next, i);
                               if (++offers > too_many) limits.max_fraction = -1;
                           });
        if (offers > too_many) {
            for (std::uint32_t i = first; i < index.records.size(); ++i) visit_live(i);
            return true;
        }
        set.for_each([&](std::uint32_t member) { visit_live(first + member); });
        first = next;
    }
    return false;
}

} // namespace thwack::detail::inline THWACK_ISA
