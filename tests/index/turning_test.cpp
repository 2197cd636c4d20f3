// An index in float takes a short cut for a solid that turns a little in a tick. One in double does not.
#include "thwack/index/shape_index.hpp"

#include "geometry/awkward_boxes.hpp"
#include "support/test.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <array>
#include <string_view>

namespace turning_test {

using box_oracle::any_offset, box_oracle::any_touch, box_oracle::Point, box_oracle::Real, box_oracle::rounded,
    box_oracle::Solid, box_oracle::wide;

template <class T>
struct Drifter {
    thwack::BasicShape<T> shape;
    thwack::Vec3<T> velocity, spin;
};

Drifter<float> any_drifter(test::Dice& dice, double size, double dt) {
    const glm::vec3 center = dice.in_cube<float>(size * (dice.one_in(2) ? 1 : dice.scale(1, 1e5)));
    const auto side = [&] { return dice.scale<float>(size * (dice.one_in(6) ? 1e-3 : 0.3), size); };
    const glm::vec3 half{side(), side(), side()};
    const glm::quat orientation = dice.orientation<float>() * (dice.one_in(4) ? dice.between<float>(0.5, 2) : 1);
    Drifter<float> drifter{thwack::Box{center, half, orientation}, glm::vec3(0), glm::vec3(0)};
    if (dice.one_in(3))
        drifter.shape = thwack::RoundedBox{center, half, orientation, std::min({half.x, half.y, half.z}) / 2};
    if (dice.one_in(8)) drifter.shape = thwack::Capsule{center, center + half, side()};
    const bool slides = !dice.one_in(4), turns = !slides || !dice.one_in(6);
    if (slides) drifter.velocity = dice.in_cube<float>(size * dice.scale(1e-3, 30) / dt);
    if (turns) drifter.spin = dice.in_cube<float>(dice.scale(1e-4, 0.12) / dt);
    return drifter;
}

/// The core of a drifter at a time from 0 to 1.
Solid core_at(const Drifter<float>& drifter, Real dt, Real t) {
    Solid core = box_oracle::solid(drifter.shape.core());
    core.center = core.center + wide(drifter.velocity) * (dt * (t - 1));
    const Point turn = wide(drifter.spin) * (dt * (t - 1));
    if (const Real angle = length(turn); angle > 0) {
        const Point v = turn * (std::sin(angle / 2) / angle);
        const auto [vector, scalar] = core.rotation;
        core.rotation = {vector * std::cos(angle / 2) + v * scalar + cross(v, vector),
                         scalar * std::cos(angle / 2) - dot(v, vector)};
    }
    return core;
}

/// It passes by a face, an edge or a corner, often along the surface, and sometimes starts there or further in.
thwack::SweptSphere any_path(test::Dice& dice, const Drifter<float>& drifter, double size, Real dt) {
    const Real t = dice.one_in(5) ? 0 : dice.between<Real>(0, 1);
    const float radius = dice.one_in(2) ? 0 : dice.scale<float>(size / 100, size);
    const Solid core = core_at(drifter, dt, t);
    auto touch = any_touch(dice, core.half);
    if (dice.one_in(2))
        touch = {{touch.point.x * 0.9L, core.half.y, touch.point.z * dice.between<Real>(0, 1)}, {0, 1, 0}};
    const Point local =
        t == 0 && dice.one_in(2)
            ? touch.point * dice.between<Real>(0, 1)
            : touch.point + touch.normal * (wide(radius + drifter.shape.radius()) + any_offset(dice, size));
    Point heading = wide(dice.direction());
    heading = heading - touch.normal * (dot(heading, touch.normal) + dice.scale<Real>(dice.one_in(2) ? 1e-6 : 0.1, 3));
    const Point travel =
        core.rotation.apply(heading) * dice.scale<Real>(size / 30, size * 30) + wide(drifter.velocity) * dt;
    return {rounded<float>(core.world(local) - travel * t), rounded<float>(core.world(local) + travel * (1 - t)),
            radius};
}

/// What is wrong with the hit in float. Counts the hits that are not just the double's, rounded.
std::string_view fault_in_float(test::Dice& dice, std::size_t& short_cuts) {
    const double size = dice.scale(1e-2, 1e4);
    const auto dt = dice.scale<float>(1.0 / 240, 0.1);
    const Drifter<float> drifter = any_drifter(dice, size, static_cast<double>(dt));
    const thwack::SweptSphere path = any_path(dice, drifter, size, wide(dt));
    const auto& [center, half, q] = drifter.shape.core();
    const auto rounding = static_cast<double>(drifter.shape.radius());
    const thwack::BasicRoundedBox<double> twin{center, glm::dvec3(half) + rounding, glm::dquat(q), rounding};

    thwack::ShapeIndex in_float;
    thwack::BasicShapeIndex<double> in_double;
    in_float.update(std::array{drifter});
    in_double.update(std::array{Drifter<double>{twin, drifter.velocity, drifter.spin}});
    const auto hit = in_float.first_hit(path, dt);
    const auto exact = in_double.first_hit(path, dt);
    if (hit.has_value() != exact.has_value()) return "one hits, and the other misses";
    if (!hit) return "";
    if (hit->started_inside != exact->started_inside) return "only one starts inside";
    if (hit->t != static_cast<float>(exact->t) || hit->normal != glm::vec3(exact->normal)) ++short_cuts;

    const Real t = wide(hit->t), radius = wide(path.radius) + wide(rounding);
    const Solid first = core_at(drifter, wide(dt), 0), then = core_at(drifter, wide(dt), t);
    const Solid last = core_at(drifter, wide(dt), 1);
    const Point ball = mix(wide(path.from), wide(path.to), t), normal = wide(hit->normal);
    const Real span =
        length(wide(path.from) - first.center) + length(last.center - first.center) + length(last.half) + radius;
    const Real tolerance = 1e-6L * span, in_place = tolerance + 0x1p-23L * length(last.center);
    if (length(then.rotation.undo(normal) -
               core_at(drifter, wide(dt), wide(exact->t)).rotation.undo(wide(exact->normal))) > 1e-6L)
        return "the normal is wrong";
    if (!hit->started_inside && std::abs(then.distance(ball) - radius) > tolerance) return "they do not touch at t";
    const Point contact = hit->started_inside ? ball : ball - normal * wide(path.radius);
    return length(last.world(then.local(contact)) - wide(hit->point)) > in_place ? "the point is wrong" : "";
}

TEST_CASE("a float hit on a solid that turns a little is the double one, to float's accuracy", "[index][property]") {
    const std::size_t count = test::trials(5'000, 1'000'000);
    std::size_t short_cuts = 0, faults = 0;
    for (std::size_t seed = 0; seed < count && faults < 10; ++seed) {
        test::Dice dice(seed);
        if (const std::string_view fault = fault_in_float(dice, short_cuts); !fault.empty()) {
            ++faults;
            FAIL_CHECK("seed " << seed << ": " << fault);
        }
    }
    if (faults == 0) CHECK(short_cuts > count / 20);
}

} // namespace turning_test
