// The spec's wedge test, with no trigonometry for each enemy.
//
// A wedge is symmetric about its bisector, so mirroring the enemy onto one side leaves one edge to test. An enemy at
// distance d from the pivot and an angle a outside that edge lies d*cos(a) along the edge and d*sin(a) across it.
// The spec's a <= asin(min(1, size / d)) is therefore: across < 0, or else along >= 0 and across <= size.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

inline constexpr int default_tip_extension = 20; ///< The spec's TIP_EXTENSION, in pixels.

/// Radians added to each side of a wedge. It exceeds the test's rounding error, so the edges always count as inside
/// and there is no gap between one tick's wedge and the next.
template <Scalar T>
inline constexpr double angular_slack = std::same_as<T, float> ? 0x1p-20 : 0x1p-46;

/// The range of lengths that are squared in float. Shorter ones underflow, and 300 of the longest still add up.
template <Scalar T>
inline constexpr T shortest_squared = static_cast<T>(1e-18);
template <Scalar T>
inline constexpr T longest_squared = static_cast<T>(1e18);

/// angle mod 2*pi, which is never negative.
inline double wrap_angle(double angle) noexcept {
    const double rest = std::fmod(angle, two_pi);
    return rest < 0 ? rest + two_pi : rest;
}

/// `v` in the frame whose x axis is the unit vector `axis`: (dot(axis, v), cross(axis, v)).
inline Vec2d to_local(const Vec2d& axis, const Vec2d& v) noexcept {
    return {unfused(axis.x * v.x) + unfused(axis.y * v.y), unfused(axis.x * v.y) - unfused(axis.y * v.x)};
}

/// The inverse of `to_local`.
inline Vec2d to_world(const Vec2d& axis, const Vec2d& v) noexcept {
    return to_local({axis.x, -axis.y}, v);
}

/// Reads an enemy. As in every call, its `shape` comes first.
template <Scalar T, GameStruct E>
THWACK_INLINE constexpr BasicCircle<T> circle_of(const E& enemy) noexcept {
    if constexpr (HasShape<E>) {
        return detail::circle_of<T>(enemy.shape);
    } else if constexpr (HintsAtHalfExtents<E> || HintsAtHeight<E> || PathLike<E> || OneIn<E, 2, BasicShape>) {
        static_assert(never<E>, "thwack: a blade hits circles, and this struct has another shape or size; pass a "
                                "projection that returns a Circle or a Target");
        return {};
    } else {
        return {detail::position_of<2, T>(enemy), detail::radius_of<T>(enemy)};
    }
}

/// Reads a pivot: the centre of its `shape`, or else its position.
template <Scalar T, GameStruct E>
THWACK_INLINE constexpr Vec2<T> pivot_of(const E& entity) noexcept {
    if constexpr (HasShape<E>) return Vec2<T>(detail::solid_of<2, T>(entity).core.center);
    if constexpr (!HasShape<E>) return detail::position_of<2, T>(entity);
}

/// The frame of a wedge with a given sweep. Its x axis is the wedge's bisector.
template <Scalar T>
struct WedgeFrame {
    Vec2d start_edge;
    Vec2d edge{0, 0}; ///< cos_sin(|sweep| / 2 + angular_slack). For a whole disc it is zero, so every bearing passes.

    explicit WedgeFrame(T sweep) noexcept : start_edge(cos_sin(to_double(sweep) / -2)) {
        constexpr double slack = angular_slack<T>;
        if (std::abs(to_double(sweep)) / 2 + slack >= pi) return;
        edge = to_local(Vec2d{1 - slack * slack / 2, -slack}, {start_edge.x, std::abs(start_edge.y)});
    }

    /// cos_sin(start + sweep / 2), found by rotation because the sum would lose precision when `start` is large.
    [[nodiscard]] Vec2d bisector(T start) const noexcept { return to_local(start_edge, cos_sin(to_double(start))); }
};

/// A valid wedge, but for its direction. All the blades of a swing share one.
template <Scalar T>
struct WedgeShape {
    Vec2<T> pivot;
    Vec2<T> edge; ///< `WedgeFrame::edge`.
    T reach, blade_size;
    T extent = larger(larger(std::abs(pivot.x), std::abs(pivot.y)), larger(reach, blade_size));

    /// Whether the wedge about `bisector` hits a valid enemy. Lengths that float cannot square are tested in double.
    [[nodiscard]] THWACK_INLINE bool covers(const Vec2<T>& bisector, const BasicCircle<T>& enemy) const noexcept {
        const T most = larger(larger(std::abs(enemy.center.x), std::abs(enemy.center.y)), larger(enemy.radius, extent));
        return most <= longest_squared<T> ? covers_in<T>(bisector, enemy) : covers_in<double>(bisector, enemy);
    }

    template <Scalar U>
    [[nodiscard]] THWACK_INLINE bool covers_in(Vec2<T> bisector, const BasicCircle<T>& enemy) const noexcept {
        const Vec2<U> offset = Vec2<U>(enemy.center) - Vec2<U>(pivot), axis(bisector);
        const Vec2<U> mirrored{dot(axis, offset), std::abs(cross(axis, offset))};
        const U along = dot(Vec2<U>(edge), mirrored), across = cross(Vec2<U>(edge), mirrored);
        const auto radius = static_cast<U>(enemy.radius);
        return detail::length_squared(offset) <= square(static_cast<U>(reach) + radius) &&
               across <= radius + static_cast<U>(blade_size) && (along >= 0 || across < 0);
    }
};

// Most enemies are rejected in SIMD, a block at a time, so that the exact test of a wedge or a blade sees only a few.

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
THWACK_NOINLINE BlockMask near_wedge(const WedgeShape<T>& wedge, Vec2<T> bisector, const E* block, std::size_t count) {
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
        const S behind = dot(backward, offset), aside = abs(cross(across, offset));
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
    return {count < block_size ? candidates & ((BlockMask{1} << count) - 1) : candidates};
}

/// Calls `visit(index of the first, enemies, count, element_at)` for each block of a range, until it returns false.
/// `enemies` is the game's own array, or else copies made by `read(enemy, copy)` and padded to a whole register. A
/// range that can be read only once has blocks of one.
template <DefaultConstructible Copy, Range R, ElementFunction<R> P, class Read, class Visit>
void for_each_block(R& range, P& projection, Read read, Visit visit) {
    std::array<Copy, block_size + simd_width<float>> copies;
    const auto copy = [&](std::size_t i, auto&& element) THWACK_INLINE_LAMBDA {
        copies[i] = {};
        detail::visit_entity(element, projection, [&](auto& enemy) THWACK_INLINE_LAMBDA { read(enemy, copies[i]); });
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
