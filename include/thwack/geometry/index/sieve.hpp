// Tests a query against a line's spheres. Each sieve gives a bit for every sphere that it keeps.
//
// The two quick ones work in 16-bit fixed point, which wraps every four cells as the packed spheres do. They take the
// query to have no radius, since a sphere's own includes the filing margin.
#pragma once

#include "thwack/core/lanes_shorts.hpp"
#include "thwack/geometry/index/grid.hpp"

#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// Rounding the squares down can only keep more.
[[nodiscard]] THWACK_INLINE unsigned within_radius(const CellLine& line, Shorts x, Shorts y, Shorts z) noexcept {
    const Shorts radius = Shorts::high_bytes(line.spheres[3]);
    return (x.times_high(x))
        .plus_saturated(y.times_high(y))
        .plus_saturated(z.times_high(z))
        .below(radius.times_high(radius));
}

/// Keeps the spheres that hold a point of the cell.
struct PointSieve {
    Cell point; ///< In fixed point.

    [[nodiscard]] THWACK_INLINE Shorts offsets(const CellLine& line, std::size_t axis) const noexcept {
        return Shorts::high_bytes(line.spheres[axis]) - Shorts::all(point[axis]);
    }

    [[nodiscard]] THWACK_INLINE unsigned operator()(const CellLine& line) const noexcept {
        return within_radius(line, offsets(line, 0), offsets(line, 1), offsets(line, 2));
    }
};

/// A unit vector, times 2¹⁵ - 1. `times_high` by one of its components gives half of the product.
struct FixedDirection {
    Shorts x, y, z;

    explicit FixedDirection(const Vec3d& unit) noexcept : x(fixed(unit.x)), y(fixed(unit.y)), z(fixed(unit.z)) {}
    [[nodiscard]] static Shorts fixed(double part) noexcept {
        return Shorts::all(static_cast<std::int64_t>(part * 32767));
    }
};

/// Keeps the spheres that touch the chord which a path cuts through the cell.
struct ChordSieve {
    PointSieve middle;
    const FixedDirection& direction;
    std::int64_t quarter; ///< Of the chord's length, in fixed point.

    [[nodiscard]] THWACK_INLINE unsigned operator()(const CellLine& line) const noexcept {
        const Shorts x = middle.offsets(line, 0);
        const Shorts y = middle.offsets(line, 1);
        const Shorts z = middle.offsets(line, 2);
        const Shorts limit = Shorts::all(quarter);
        const Shorts half_along = (x.times_high(direction.x) + y.times_high(direction.y) + z.times_high(direction.z))
                                      .within(Shorts::all(0) - limit, limit);
        const Shorts along = half_along + half_along;
        const Shorts twice = along + along;
        return within_radius(line, x - twice.times_high(direction.x), y - twice.times_high(direction.y),
                             z - twice.times_high(direction.z));
    }
};

/// Keeps the spheres that touch a capsule of any size, given in cells.
struct CapsuleSieve {
    Vec3d from, travel;
    double radius;
    Cell cell{}; ///< The one being searched.

    [[nodiscard]] unsigned operator()(const CellLine& line) const noexcept {
        const double per_length_squared = 1 / larger(length_squared(travel), negligible);
        unsigned kept = 0;
        for (std::uint32_t lane = 0; lane < line.count; ++lane) {
            const PackedSphere sphere = sphere_in(line, lane);
            const auto unpacked = [&](std::size_t axis) {
                const auto from_middle = static_cast<std::int8_t>(sphere[axis] - (cell[axis] * 64 + 32));
                return face_of(cell[axis]) + 0.5 + from_middle / steps_per_cell;
            };
            const Vec3d offset = Vec3d(unpacked(0), unpacked(1), unpacked(2)) - from;
            const Vec3d gap = offset - travel * clamped(detail::dot(offset, travel) * per_length_squared, 0, 1);
            kept |= static_cast<unsigned>(length_squared(gap) <= square(sphere[3] / steps_per_cell + radius)) << lane;
        }
        return kept;
    }
};

template <class S>
concept Sieve = std::is_invocable_r_v<unsigned, const S&, const CellLine&>;

} // namespace thwack::detail::inline THWACK_ISA
