// The wedge test in the spec's own trigonometry, as an oracle. It shares no code with the library.
#pragma once

#include "thwack/geometry/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace test {

inline constexpr long double full_turn = 6.283185307179586476925286766559L;

template <class T>
long double wide(T value) {
    return static_cast<long double>(value);
}

/// How far a bearing is outside the angles from `start` through `sweep`, in radians. Negative inside.
inline long double angle_outside(long double bearing, long double start, long double sweep) {
    if (std::abs(sweep) >= full_turn) return -full_turn;
    return std::abs(std::remainder(bearing - start - sweep / 2, full_turn)) - std::abs(sweep) / 2;
}

/// The spec's two checks on an enemy at (x, y) from the pivot, with lengths grown by `give` times its distance and
/// angles by `give` radians. A true answer lies between those for a small negative and a small positive `give`.
inline bool spec_hits(long double x, long double y, long double radius, long double reach, long double start,
                      long double sweep, long double blade_size, long double give) {
    const long double distance = std::sqrt(x * x + y * y);
    if (distance == 0) return true;
    if (distance - radius > reach + give * distance) return false;
    const long double tolerance = std::asin(std::clamp((radius + blade_size) / distance + give, 0.0L, 1.0L));
    return angle_outside(std::atan2(y, x), start, sweep) <= tolerance + give;
}

template <class T>
bool spec_hits(const thwack::BasicWedge<T>& wedge, const thwack::BasicCircle<T>& enemy, long double give) {
    return spec_hits(wide(enemy.center.x) - wide(wedge.pivot.x), wide(enemy.center.y) - wide(wedge.pivot.y),
                     wide(enemy.radius), wide(wedge.reach), wide(wedge.start), wide(wedge.sweep),
                     wide(wedge.blade_size), give);
}

/// The point at a bearing and a distance from the origin.
template <class T>
thwack::Vec2<T> polar(double bearing, double distance) {
    return {static_cast<T>(distance * std::cos(bearing)), static_cast<T>(distance * std::sin(bearing))};
}

} // namespace test
