// Seeded random values that are the same on every platform, for tests and benchmarks.
#pragma once

#include "thwack/core/vector.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace test {

/// Make one for each case, from a seed that the test captures, so that a failure can be replayed alone.
/// Draw in separate statements or in braces: the order of a function's arguments is the compiler's choice.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    /// SplitMix64.
    std::uint64_t bits() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
        return z ^ (z >> 31U);
    }

    std::size_t below(std::size_t count) { return static_cast<std::size_t>(bits() % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }

    template <class T = double>
    T between(double low, double high) {
        return static_cast<T>(low + (high - low) * (static_cast<double>(bits() >> 11U) * 0x1p-53));
    }

    /// As likely in one octave as in another. It uses libm, so its last bits may vary by platform.
    template <class T = double>
    T scale(double low, double high) {
        return static_cast<T>(std::exp(between(std::log(low), std::log(high))));
    }

    template <class T = double>
    thwack::Vec2<T> in_square(double half) {
        return {between<T>(-half, half), between<T>(-half, half)};
    }

    template <class T = double>
    thwack::Vec3<T> in_cube(double half) {
        return {between<T>(-half, half), between<T>(-half, half), between<T>(-half, half)};
    }

    template <class T = double>
    thwack::Vec3<T> direction() {
        for (;;) {
            const auto v = in_cube(1);
            const double length = thwack::detail::length(v);
            if (length > 0.01 && length <= 1) return thwack::Vec3<T>(v / length);
        }
    }

    /// A uniform unit quaternion.
    template <class T = double>
    thwack::Quat<T> orientation() {
        for (;;) {
            const auto v = in_cube(1);
            const double w = between(-1, 1);
            const double length = std::sqrt(thwack::detail::length_squared(v) + w * w);
            if (length <= 0.01 || length > 1) continue;
            const thwack::Vec3<T> unit(v / length);
            return thwack::detail::make_quat(unit.x, unit.y, unit.z, static_cast<T>(w / length));
        }
    }

private:
    std::uint64_t state_;
};

} // namespace test
