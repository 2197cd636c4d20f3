// Random boxes and paths that lean toward the hard cases: flat, huge, tiny, far off, long, grazing.
#pragma once

#include "geometry/box_oracle.hpp"
#include "support/dice.hpp"

namespace box_oracle {

template <class T>
thwack::Quat<T> any_quaternion(test::Dice& dice) {
    auto q = dice.orientation<T>();
    if (dice.one_in(4)) { // No turn, quarter turns and the like, and zero.
        for (T* part : {&q.x, &q.y, &q.z, &q.w}) *part = static_cast<T>(dice.below(3)) - 1;
    }
    return dice.one_in(4) ? q * dice.scale<T>(1e-30, 1e30) : q;
}

template <class T>
thwack::BasicBox<T> any_box(test::Dice& dice, double size) {
    const auto side = [&] { return dice.one_in(12) ? 0 : dice.scale<T>(size * (dice.one_in(6) ? 1e-6 : 0.3), size); };
    return {dice.in_cube<T>(size * dice.scale(0.1, 1e5)), {side(), side(), side()}, any_quaternion<T>(dice)};
}

template <class T>
T any_radius(test::Dice& dice, double size) {
    return dice.scale<T>(size * (dice.one_in(4) ? 1e-18 : 0.05), size * (dice.one_in(10) ? 1e3 : 2));
}

/// A point of a face, an edge or a corner, and a normal there, in the box's frame.
struct Touch {
    Point point, normal;
};

inline Touch any_touch(test::Dice& dice, const Point& half) {
    Touch touch{half, magnitudes(wide(dice.direction()))};
    const std::size_t outer_axes = 1 + dice.below(7);
    std::size_t bit = 1;
    for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
        const Real side = dice.one_in(2) ? 1 : -1;
        touch.point.*axis *= (outer_axes & bit) != 0 ? side : dice.between<Real>(-1, 1);
        touch.normal.*axis *= (outer_axes & bit) != 0 ? side : 0;
        bit *= 2;
    }
    return {touch.point, unit(touch.normal)};
}

/// A length of either sign, as often a hair's breadth as a fair share of `size`.
inline Real any_offset(test::Dice& dice, double size) {
    const Real side = dice.one_in(2) ? 1 : -1;
    return side * dice.scale<Real>(size * (dice.one_in(2) ? 1e-14 : 0.01), size);
}

/// A path of a sphere that passes close by the surface, half of the time along it.
template <class T>
thwack::BasicSweptSphere<T> any_path(test::Dice& dice, const Solid& box, double size, T radius) {
    const Touch touch = any_touch(dice, box.half);
    const Point through = touch.point + touch.normal * (wide(radius) + any_offset(dice, size));
    Point heading = wide(dice.direction());
    if (dice.one_in(2)) heading = heading - touch.normal * dot(heading, touch.normal);
    if (dice.one_in(8)) heading.y = 0;
    const auto run = [&] { return dice.one_in(12) ? 0 : dice.scale<Real>(size, size * (dice.one_in(4) ? 1e9 : 5)); };
    return {rounded<T>(box.world(through - heading * run())), rounded<T>(box.world(through + heading * run())), radius};
}

} // namespace box_oracle
