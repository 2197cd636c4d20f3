// Rejects most enemies in SIMD, a block at a time, so that the exact test of a wedge or a blade sees only a few.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/geometry/detail/wedge_kernel.hpp"
#include "thwack/simd/vectors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span> // For the iterator concepts: <iterator> would bring in the streams.

namespace thwack::detail::inline THWACK_ISA {

/// Enemies in a block. It is the same at every SIMD width, because a callback can observe how far ahead they are read.
inline constexpr std::size_t block_size = 64;

/// Bit i stands for enemy i of a block.
using BlockMask = std::uint64_t;

/// Two tests that every enemy within its radius + `blade_size` of a wedge passes. No finite input overflows them.
template <Scalar T>
class WedgePrefilter {
public:
    using S = Simd<T>;
    static constexpr T max_size = 2 * longest_squared<T>;        ///< A circle this large passes both tests.
    static constexpr T max_extent = longest_squared<T> / 10'000; ///< A larger wedge lets every enemy pass.
    static constexpr T margin = static_cast<T>(3e-4);            ///< Of reach + size. It exceeds every tolerance.

    /// One enemy in each lane.
    struct Circles {
        SimdVec2<T> offset; ///< From the pivot.
        S size;             ///< The radius, `blade_size` and the margins.
    };

    /// Coordinates up to `extent` may have been rounded, which the margins allow for.
    WedgePrefilter(const WedgeShape<T>& wedge, double extent) noexcept {
        if (extent > static_cast<double>(max_extent)) return;
        constexpr auto shortest = static_cast<T>(1e-18); // The square of a shorter length underflows in float.
        pivot_ = wedge.pivot;
        edge_ = wedge.edge;
        reach_ = wedge.reach - wedge.blade_size;
        growth_ =
            wedge.blade_size * (1 + margin) + wedge.reach * margin + static_cast<T>(extent) * 8 * epsilon<T> + shortest;
    }

    template <GameStruct E>
    [[nodiscard]] THWACK_INLINE Circles read(const E* enemies) const noexcept {
        const auto center = [=](std::size_t i) { return detail::circle_of<T>(enemies[i]).center; };
        const S radius = S::gather([=](std::size_t i) { return detail::circle_of<T>(enemies[i]).radius; });
        const auto [x, y] = SimdVec2<T>::gather(center) - SimdVec2<T>::splat(pivot_);
        const auto bounded = [](S s) { return smaller(larger(s, S::splat(-max_size / 2)), S::splat(max_size / 2)); };
        const S size = smaller(detail::abs(radius), S::splat(max_size)) * S::splat(1 + margin) + S::splat(growth_);
        return {{bounded(x), bounded(y)}, size};
    }

    /// distance - radius <= reach
    [[nodiscard]] THWACK_INLINE SimdMask<T> in_reach(const Circles& circles) const noexcept {
        const S limit = S::splat(reach_) + circles.size;
        return detail::dot(circles.offset, circles.offset) <= limit * limit;
    }

    /// No further than `size` across the nearer edge, or behind the pivot. All pass if the sweep is over half a turn.
    [[nodiscard]] THWACK_INLINE SimdMask<T> has_bearing(const Circles& circles, Vec2<T> bisector) const noexcept {
        const Vec2<T> backward = edge_.x > 0 ? -bisector : Vec2<T>(0);
        const S behind = detail::dot(SimdVec2<T>::splat(backward), circles.offset);
        const S aside = detail::abs(detail::cross(SimdVec2<T>::splat(backward * edge_.x), circles.offset));
        return larger(aside + behind * S::splat(edge_.y), behind) <= circles.size;
    }

    /// The enemies of a block that pass both tests for one wedge.
    template <GameStruct E>
    [[nodiscard]] THWACK_NOINLINE BlockMask candidates(const E* block, std::size_t count, Vec2<T> bisector) const {
        BlockMask mask = 0;
        for (std::size_t i = 0; i < count; i += S::width) {
            const Circles circles = read(block + i);
            mask |= BlockMask{(in_reach(circles) & has_bearing(circles, bisector)).bits()} << i;
        }
        return mask;
    }

private:
    Vec2<T> pivot_{0, 0}, edge_{0, 0};
    T reach_ = 0, growth_ = max_size;
};

/// Steps an iterator, and says whether its copies stay behind. One that has no category, such as that of Unreal's
/// `TArray`, is tried; the copies of a one-pass iterator move with it.
template <std::destructible I>
[[nodiscard]] bool step_leaves_copies(I& next) {
    if constexpr (
        std::copy_constructible<I> && !requires { typename I::iterator_category; } && requires { next != next; }) {
        const I copy = next;
        const bool was_equal = !(copy != next);
        ++next;
        return was_equal && copy != next;
    } else {
        ++next;
        return false;
    }
}

/// Takes a range a block at a time, or an element at a time if it can be read only once. `filter(enemies, count)` gives
/// a block's candidates, from the game's own array or from copies made by `read(enemy)`, padded to a whole register.
/// `visit(index, index in the block, element)` is called for each in order, until it returns false. Under
/// THWACK_ON_INVALID it is called for the others too, since the game must be told of every invalid enemy.
template <Range R, ElementFunction<R> P, class Read, class Filter, class Visit>
void for_each_candidate(R& range, P& projection, Read read, Filter filter, Visit visit) {
    using Copy = std::invoke_result_t<Read, const EntityOf<R, P>&>;
    std::array<Copy, block_size + simd_width<float>> copies;
    const auto copy = [&](std::size_t i, auto&& element) THWACK_INLINE_LAMBDA {
        copies[i] = {};
        detail::visit_entity(element, projection,
                             [&](const auto& enemy) THWACK_INLINE_LAMBDA { copies[i] = read(enemy); });
    };
    std::size_t index = 0;
    const auto run = [&](const auto* enemies, std::size_t count, auto element_at) {
        if (count < block_size) std::fill_n(&copies[count], simd_width<float>, Copy{});
        BlockMask mask = filter(enemies, count);
#ifdef THWACK_ON_INVALID
        mask = ~BlockMask{0};
#endif
        for (mask &= ~BlockMask{0} >> (block_size - count); mask != 0; mask &= mask - 1) {
            const auto i = static_cast<std::size_t>(std::countr_zero(mask));
            auto&& element = element_at(i);
            if (!visit(index + i, i, element)) return false;
        }
        index += count;
        return true;
    };

    auto next = detail::first_of(range);
    auto last = detail::end_of(range);
    using I = decltype(next);
    if constexpr (!std::forward_iterator<I>) {
        for (bool multi_pass = false; !multi_pass && next != last; multi_pass = detail::step_leaves_copies(next)) {
            auto&& element = *next;
            copy(0, element);
            if (!run(copies.data(), 1, [&](std::size_t) -> auto& { return element; })) return;
        }
    } else if constexpr (std::contiguous_iterator<I> && std::sized_sentinel_for<decltype(last), I> &&
                         std::same_as<P, std::identity> && std::same_as<std::iter_value_t<I>, EntityOf<R, P>>) {
        for (constexpr std::ptrdiff_t whole = block_size; last - next >= whole; next += whole) {
            auto* const block = std::to_address(next);
            if (!run(block, block_size, [block](std::size_t i) -> auto& { return block[i]; })) return;
        }
    }
    if constexpr (std::copy_constructible<I>) {
        for (std::array<std::optional<I>, block_size> held; next != last;) {
            std::size_t count = 0;
            for (; count < block_size && next != last; ++count, ++next) copy(count, *held[count].emplace(next));
            if (!run(copies.data(), count, [&](std::size_t i) -> decltype(auto) { return **held[i]; })) return;
        }
    }
}

} // namespace thwack::detail::inline THWACK_ISA
