// The proportions that a rock's mesh and its hitbox share.
#pragma once

#include "thwack/core/random.hpp"
#include "thwack/core/soft_float.hpp"
#include "thwack/core/vector.hpp"

#include <cstdint>

namespace thwack::inline THWACK_ISA {

/// How far the rock with this mesh seed is stretched along each of its own axes: three factors drawn from 0.6 to 1.4,
/// then divided by their mean. Its half extents are its radius times these, so scale its mesh by them too.
/// The factors are floats in either precision, and the same on every platform and in every release.
template <Scalar T = float>
[[nodiscard]] Vec3<T> asteroid_stretch(std::uint64_t seed) noexcept {
    detail::Random random{seed};
    // In fifths, 0.6 + 0.8 u is 3 + 4 u.
    const auto draw = [&] { return 3 * detail::fixed_one + 4 * detail::draw_fraction(random); };
    const std::int64_t x = draw();
    const std::int64_t y = draw();
    const std::int64_t z = draw();
    const auto over_mean = [sum = x + y + z](std::int64_t factor) {
        constexpr int bits = 28; // The most for which the dividend fits.
        return static_cast<T>(detail::to_float((3 * factor << bits) / sum, detail::soft_scaled(1, -bits)));
    };
    return {over_mean(x), over_mean(y), over_mean(z)};
}

} // namespace thwack::inline THWACK_ISA
