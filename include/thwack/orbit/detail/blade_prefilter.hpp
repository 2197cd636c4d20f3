// Rejects most of a block of enemies in SIMD, for every kind of blade and both timings. No finite input overflows it.
//
// Let an enemy be d from the pivot, and let s be its radius plus blade_size, grown to contain its path. It must touch
// the ring that the blades turn in. With h for half of a wedge's sweep, its bearing must also be within h + asin(s / d)
// of the wedge's bisector. The cosine of that sum, times d, gives a right-hand side that all the blades share:
//
//     dot(bisector, offset) >= cos(h) * sqrt(d^2 - s^2) - sin(h) * s
#pragma once

#include "thwack/geometry/detail/wedge_prefilter.hpp"
#include "thwack/orbit/detail/time_of_impact.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// An enemy's velocity, or half of its move from `previous_position`. Halves cannot overflow.
template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE Vec2<T> pace_of(const E& enemy) noexcept {
    if constexpr (HasPreviousPosition<E>) {
        return detail::circle_of<T>(enemy).center / T{2} - detail::point_from<2, T>(enemy.previous_position) / T{2};
    } else {
        return detail::travel_of<2, T>(enemy, 1);
    }
}

template <Scalar T>
class BladePrefilter {
public:
    /// An enemy's path is `seconds` times its pace less the ship's.
    BladePrefilter(const WedgeShape<T>& wedge, const BladeShape& blade, const Vec2<double>& ship_pace,
                   double seconds) noexcept {
        const double pace = length_bound(ship_pace);
        const double extent = static_cast<double>(wedge.extent) + pace * seconds;
        if (larger(extent, pace) > max_extent) return;
        wedge_ = wedge;
        ship_pace_ = Vec2<T>(ship_pace);
        hole_ = blade.hole > 0 ? static_cast<T>(smaller(blade.hole, max_extent)) + wedge.blade_size : 0;
        seconds_ =
            seconds > 0
                ? static_cast<T>(clamped(seconds * (1 + static_cast<double>(margin)), min_seconds, largest<double>))
                : 0;
        growth_ = wedge.blade_size + (wedge.reach + wedge.blade_size) * margin +
                  static_cast<T>(extent) * 8 * epsilon<T> + shortest_squared<T>;
        if (blade.is_spoke && wedge.edge.x > 0) behind_ = growth_ - wedge.blade_size;
    }

    /// Reads a block, and says whether any of its enemies touches the ring.
    template <GameStruct E>
    [[nodiscard]] THWACK_NOINLINE bool read(const E* block, std::size_t count) noexcept {
        const auto pivot = SimdVec2<T>::splat(wedge_.pivot), ship_pace = SimdVec2<T>::splat(ship_pace_);
        const S hole = S::splat(hole_), reach = S::splat(wedge_.reach - wedge_.blade_size), growth = S::splat(growth_);
        const bool follows = seconds_ > 0;
        const S seconds = S::splat(seconds_),
                fastest = S::splat(max_size / larger(seconds_, static_cast<T>(min_seconds)));
        const auto bounded = [](S s) { return smaller(larger(s, S::splat(-max_size / 2)), S::splat(max_size / 2)); };
        Group* kept = groups_.data();
        BlockMask in_ring = 0;
        for (std::size_t i = 0; i < count; i += S::width) {
            const auto [x, y] = detail::centers_of<T>(block + i) - pivot;
            const SimdVec2<T> offset{bounded(x), bounded(y)};
            S travel = S::splat(0);
            if (follows) { // A path is no longer than |x| + |y|.
                const auto pace = [=](std::size_t j) { return detail::pace_of<T>(block[i + j]); };
                const SimdVec2<T> v = SimdVec2<T>::gather(pace) - ship_pace;
                travel = (smaller(detail::abs(v.x), fastest) + smaller(detail::abs(v.y), fastest)) * seconds;
            }
            const S radius = smaller(detail::abs(detail::radii_of<T>(block + i)), S::splat(max_size));
            const S size = radius * S::splat(1 + margin) + growth + travel;
            const S squared = detail::dot(offset, offset), inner = larger(hole - size, S::splat(0)),
                    outer = reach + size;
            const unsigned touching = ((inner * inner <= squared) & (squared <= outer * outer)).bits();
            *kept = {offset, size, travel, i};
            kept += touching != 0 ? 1 : 0;
            in_ring |= BlockMask{touching} << i;
        }
        in_ring_ = in_ring;
        count_ = static_cast<std::size_t>(kept - groups_.data());

        // The formula fails if d <= s, or if the sum is over half a turn: h is obtuse, and d * sin(h) <= s. Such an
        // enemy passes unless it stays behind a spoke. One whose offset was bounded has lost its bearing, and always
        // passes.
        const S cosine = S::splat(wedge_.edge.x - rounding), sine = S::splat(wedge_.edge.y + rounding);
        const S near_pivot = S::splat(wedge_.edge.x > 0 ? 1 : square(wedge_.edge.y));
        for (Group& group : std::span(groups_.data(), count_)) {
            const S squared = detail::dot(group.offset, group.offset), s = group.limit;
            const S limit = cosine * detail::sqrt(larger(squared - s * s, S::splat(0))) - sine * s;
            const S behind = S::splat(behind_) + group.travel + group.travel + squared * S::splat(4 / max_size);
            group.limit = select(squared * near_pivot <= s * s, limit - behind, limit);
        }
        return in_ring != 0;
    }

    /// The enemies of the latest block that may touch the wedge about `bisector`.
    [[nodiscard]] THWACK_INLINE BlockMask swept_by(const Vec2<T>& bisector) const noexcept {
        const auto axis = SimdVec2<T>::splat(bisector);
        BlockMask mask = 0;
        THWACK_UNROLL
        for (std::size_t g = 0; g < count_; ++g) {
            const Group& group = groups_[g];
            mask |= BlockMask{(group.limit <= detail::dot(axis, group.offset)).bits()} << group.first;
        }
        return mask & in_ring_;
    }

private:
    using S = Simd<T>;
    static constexpr T max_size = 2 * longest_squared<T>; ///< An enemy this large always passes.
    static constexpr double max_extent = 1e14;            ///< With a longer length in the swing, every enemy passes.
    static constexpr double min_seconds = 1e-19;          ///< `max_size` over this is still a float.
    static constexpr T margin = static_cast<T>(3e-4);     ///< Of reach + s. It exceeds every tolerance of a contact.
    static constexpr T rounding = static_cast<T>(2e-6);   ///< Of d + s. It exceeds the error of the test's two sides.

    /// A register of enemies, at least one of which touches the ring.
    struct Group {
        SimdVec2<T> offset;
        S limit;           ///< s, and then the right-hand side.
        S travel;          ///< A bound on the length of its path.
        std::size_t first; ///< The index of its first enemy in the block.
    };

    WedgeShape<T> wedge_{{0, 0}, {0, 0}, 0, 0};
    Vec2<T> ship_pace_{0, 0};
    T hole_ = 0, seconds_ = 0, growth_ = max_size;
    T behind_ = max_size; ///< How far behind the pivot a still enemy's centre may be. A spoke has a square end there.
    BlockMask in_ring_ = 0;
    std::size_t count_ = 0;
    std::array<Group, block_size / S::width> groups_;
};

} // namespace thwack::detail::inline THWACK_ISA
