// The proportions that a rock's mesh and its hitbox share.
#pragma once

#include "thwack/core/integer_maths.hpp"
#include "thwack/core/vector.hpp"

namespace thwack {

/// The scale of a rock along each of its local axes, from its mesh seed. For x, y and z in turn, with u uniform:
///
///     factor  = 0.6 + 0.8 u
///     stretch = factor / (the mean of the three factors)
///
/// The rock's half extents are radius * stretch if a field laid it out. The result is rounded to float
/// even when `T` is double, and is the same on every platform and in every release.
template <Scalar T = float>
[[nodiscard]] THWACK_API Vec3<T> asteroid_stretch(std::uint64_t seed) noexcept {
    detail::Random random{seed};
    // 3 + 4 u is five times the factor. The five cancels in the division by the mean.
    const auto draw = [&] { return 3 * detail::fixed_one + 4 * detail::draw_fraction(random); };
    const std::int64_t x = draw();
    const std::int64_t y = draw();
    const std::int64_t z = draw();
    const auto over_mean = [sum = x + y + z](std::int64_t factor) {
        constexpr int bits = 28; // The most fraction bits for which the dividend fits in 64 bits.
        return static_cast<T>(detail::to_float((3 * factor << bits) / sum, detail::soft_scaled(1, -bits)));
    };
    return {over_mean(x), over_mean(y), over_mean(z)};
}

} // namespace thwack
