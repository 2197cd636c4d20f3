// Rejects most enemies in SIMD, a block at a time, so that the exact test of a wedge or a blade sees only a few.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/geometry/detail/wedge_kernel.hpp"
#include "thwack/simd/vectors.hpp"

#include <algorithm>
#include <span> // For the iterator concepts: <iterator> would bring in the streams.

namespace thwack::detail::inline THWACK_ISA {

/// Enemies in a block. It is the same at every SIMD width, because a callback can observe how far ahead they are read.
inline constexpr std::size_t block_size = 64;

using BlockMask = std::uint64_t; ///< Bit i stands for enemy i of a block.

template <Scalar T, GameStruct E>
THWACK_INLINE SimdVec2<T> centers_of(const E* enemies) noexcept {
    return SimdVec2<T>::gather([=](std::size_t i) { return detail::circle_of<T>(enemies[i]).center; });
}

template <Scalar T, GameStruct E>
THWACK_INLINE Simd<T> radii_of(const E* enemies) noexcept {
    return Simd<T>::gather([=](std::size_t i) { return detail::circle_of<T>(enemies[i]).radius; });
}

/// A superset of the enemies of a block that a wedge covers. With h for half the sweep, an enemy that lies `ahead`
/// along the bisector and `aside` from it passes if
///
///     max(aside * cos(h) - ahead * sin(h), -ahead, ahead - reach) <= radius + blade_size
///
/// A wide wedge is taken as a thin one that is as thick as the whole disc. Lengths are quartered, so none overflows.
template <Scalar T, GameStruct E>
THWACK_NOINLINE BlockMask near_wedge(const WedgeShape<T>& wedge, Vec2<T> bisector, const E* block,
                                     std::size_t count) noexcept {
    using S = Simd<T>;
    if (wedge.extent > longest_squared<T>) return ~BlockMask{0};
    constexpr auto margin = static_cast<T>(1e-5); // Relative; far above the rounding error of either test.
    constexpr T scale = (1 - margin) / 4;
    const bool is_narrow = wedge.edge.x > wedge.edge.y;
    const auto pivot = SimdVec2<T>::splat(wedge.pivot), backward = SimdVec2<T>::splat(bisector * -scale);
    const auto across = SimdVec2<T>::splat(bisector * (is_narrow ? wedge.edge.x * scale : scale));
    const S sine = is_narrow ? wedge.edge.y : 0, rim = wedge.reach / -4;
    const S growth = (wedge.blade_size + wedge.reach * (is_narrow ? margin : 1)) / 4 + shortest_squared<T>;
    BlockMask mask = 0;
    THWACK_UNROLL
    for (std::size_t i = (count + S::width - 1) / S::width * S::width; i > 0; i -= S::width) {
        const SimdVec2<T> offset = detail::centers_of<T>(block + i - S::width) - pivot;
        const S behind = detail::dot(backward, offset), aside = detail::abs(detail::cross(across, offset));
        const S size = detail::radii_of<T>(block + i - S::width) * (T{1} / 4) + growth;
        mask = mask << S::width | (larger(larger(behind, rim - behind), aside + behind * sine) <= size).bits();
    }
    return mask;
}

/// The enemies of a block to look at: the candidates, or all if the game must be told of every invalid one.
THWACK_INLINE EachBit to_visit([[maybe_unused]] BlockMask candidates, std::size_t count) noexcept {
#ifdef THWACK_ON_INVALID
    candidates = ~BlockMask{0};
#endif
    return {candidates & ~BlockMask{0} >> (block_size - count)};
}

/// Calls `visit(index of the first, enemies, count, element_at)` for each block of a range, until it returns false.
/// `enemies` is the game's own array, or else copies made by `read(enemy, copy)` and padded to a whole register. A
/// range that can be read only once has blocks of one.
template <std::default_initializable Copy, Range R, ElementFunction<R> P, class Read, class Visit>
void for_each_block(R& range, P& projection, Read read, Visit visit) {
    std::array<Copy, block_size + simd_width<float>> copies;
    const auto copy = [&](std::size_t i, auto&& element) THWACK_INLINE_LAMBDA {
        copies[i] = {};
        detail::visit_entity(element, projection,
                             [&](const auto& enemy) THWACK_INLINE_LAMBDA { read(enemy, copies[i]); });
    };
    std::size_t index = 0;
    const auto visit_copies = [&](std::size_t count, auto element_at) {
        std::fill_n(&copies[count], simd_width<float>, Copy{});
        return visit(std::exchange(index, index + count), copies.data(), count, element_at);
    };

    auto next = detail::first_of(range);
    auto last = detail::end_of(range);
    using I = decltype(next);
    if constexpr (std::contiguous_iterator<I> && std::sized_sentinel_for<decltype(last), I> &&
                  std::same_as<P, std::identity> && std::same_as<std::remove_cv_t<ElementOf<R>>, EntityOf<R, P>>) {
        for (constexpr std::ptrdiff_t whole = block_size; last - next >= whole; next += whole, index += block_size) {
            auto* const block = std::to_address(next);
            if (!visit(index, block, block_size, [block](std::size_t i) -> auto& { return block[i]; })) return;
        }
    }
    if constexpr (MultiPass<R>) {
        // Each iterator is kept, since a callback may change which elements a filtered view holds.
        for (std::array<std::optional<I>, block_size> held; next != last;) {
            std::size_t count = 0;
            for (; count < block_size && next != last; ++count, ++next) copy(count, *held[count].emplace(next));
            if (!visit_copies(count, [&](std::size_t i) -> decltype(auto) { return **held[i]; })) return;
        }
    } else {
        for (; next != last; ++next) {
            auto&& element = *next;
            copy(0, element);
            if (!visit_copies(1, [&](std::size_t) -> auto& { return element; })) return;
        }
    }
}

} // namespace thwack::detail::inline THWACK_ISA
