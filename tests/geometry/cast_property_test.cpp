#include "support/test.hpp"

#include "geometry/awkward_boxes.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/sweep_sample.hpp"
#include "thwack/index/detail/narrow_phase.hpp"

#include <optional>
#include <string_view>

namespace box_oracle {
namespace {

/// What is wrong with an answer; empty if nothing. One assertion a case would be slower than the oracle.
using Fault = std::string_view;

/// Runs `fault_in(dice, hits)` for each seed. Both hits and misses must be common, or the cases prove little.
template <class F>
void try_seeds(std::size_t count, F fault_in) {
    std::size_t hits = 0;
    for (std::size_t seed = 0; seed < count; ++seed) {
        test::Dice dice(seed);
        if (const Fault fault = fault_in(dice, hits); !fault.empty()) FAIL("seed " << seed << ": " << fault);
    }
    CHECK(hits > count / 5);
    CHECK(hits < count - count / 20);
}

/// A cast's question, with the box's centre as the origin so that the oracle keeps its own precision.
struct Flight {
    Point origin, from, to;
    Real radius;
    Solid first, last;
    Real tolerance; ///< Of the verdict, as the manual states it.
    Real blur;      ///< Of the hit's place, likewise.
    Real turning;   ///< The part of both that only a turning box has.
    bool is_still;

    template <class T>
    Flight(const thwack::BasicSweptSphere<T>& path, const thwack::Swept<thwack::BasicBox<T>>& box)
        : origin(wide(box.from.center)), from(wide(path.from) - origin), to(wide(path.to) - wide(box.to.center)),
          radius(wide(path.radius)), first(solid(box.from)), last(solid(box.to)), is_still(box.from == box.to) {
        const Real reach = std::max(length(first.half), length(last.half)) + radius;
        const bool turns = box.from.orientation != box.to.orientation || box.from.half_extents != box.to.half_extents;
        turning = turns ? 2.4e-10L * reach : 0;
        tolerance = 1e-14L * (length(from) + reach) + turning;
        blur = sizeof(T) == sizeof(float) && box.from == box.to ? 1e-6L * (length(from) + reach) : tolerance;
    }

    [[nodiscard]] Real gap(Real t) const {
        const Solid box = mix(first, last, t);
        return signed_distance(box.half, box.rotation.undo(mix(from, to, t))) - radius;
    }
};

template <class T>
Fault fault_in_hit(const Flight& flight, const thwack::BasicHit<T>& hit, const thwack::Vec3<T>& start) {
    constexpr Real ulp = static_cast<Real>(std::numeric_limits<T>::epsilon());
    const Real t = wide(hit.t);
    const Point point = wide(hit.point), normal = wide(hit.normal);
    if (!(t >= 0 && t <= 1)) return "t is out of range";
    if (!(std::abs(length(normal) - 1) <= 8 * ulp)) return "the normal is not unit";

    // What rounding t, the point and the normal to T can move.
    const Solid box = mix(flight.first, flight.last, t);
    const Real size = length(flight.first.half) + length(flight.last.half) + flight.radius;
    const Real in_time = flight.blur + ulp * t * (length(flight.to - flight.from) + 4 * size);
    const Real slide = length(flight.last.center - flight.origin);
    const Real in_place = 4 * ulp * (length(point) + length(box.center) + 4 * size + slide) + flight.turning;
    const Solid& last = flight.last;
    if (hit.started_inside) {
        if (flight.gap(0) > flight.tolerance) return "it did not start inside";
        const bool is_start = flight.is_still ? hit.point == start
                                              : length(point - last.world(flight.first.local(wide(start)))) <= in_place;
        return t == 0 && is_start ? "" : "a hit from inside is not at the start";
    }
    if (flight.gap(0) < -flight.tolerance) return "it started inside";
    if (std::abs(flight.gap(t)) > in_time) return "they do not touch at t";

    // The point has moved on with the box, and stretched with it, to the end of the tick.
    if (std::abs(last.distance(point)) > in_place + flight.tolerance) return "the point is off the surface";
    if (last.overhang(point, last.rotation.apply(box.rotation.undo(normal))) > in_place + 2 * flight.tolerance)
        return "the normal is not one at the point";
    const Point contact = box.rotation.undo(mix(flight.from, flight.to, t) - normal * flight.radius);
    const Real stretch = length(box.half) > 0 ? length(last.half) / length(box.half) : 1;
    if (length(point - last.world(contact * stretch)) > (2 * in_time + in_place) * std::max(stretch, 1.0L))
        return "the point is off the path";
    return "";
}

/// For a box that does not turn, where the gap has one dip.
template <class T>
Fault fault_in_straight_cast(const thwack::BasicSweptSphere<T>& path, const thwack::Swept<thwack::BasicBox<T>>& box,
                             const std::optional<thwack::BasicHit<T>>& hit) {
    const Flight flight(path, box);
    const Point from = flight.first.rotation.undo(flight.from), to = flight.first.rotation.undo(flight.to);
    const auto least_gap = [&](Real until) {
        return clearance(flight.first.half, from, mix(from, to, until)) - flight.radius;
    };
    if (!hit) return least_gap(1) < -flight.tolerance ? "a contact was missed" : "";

    // A long way past the box, the search's own steps would be too coarse.
    const Real past = 2 * (length(from) + length(flight.first.half) + flight.radius);
    if (least_gap(std::min(1.0L, past / length(to - from))) > flight.tolerance) return "there is no contact";
    const Real before = wide(hit->t) * (1 - wide(std::numeric_limits<T>::epsilon()));
    if (before > 0 && least_gap(before) < -flight.blur) return "an earlier contact was missed";
    return fault_in_hit(flight, *hit, path.from);
}

/// The route that an index takes, with input that it has already validated.
template <class T>
std::optional<thwack::BasicHit<T>> unchecked_cast(const thwack::BasicSweptSphere<T>& path,
                                                  const thwack::BasicBox<T>& box) {
    thwack::BasicHit<T> hit;
    return thwack::detail::find_hit(path, thwack::detail::solid_from(box), hit) ? std::optional(hit) : std::nullopt;
}

/// A box with a turn of any size, now and then about one of its own axes, so that a face stays in its plane.
template <class T>
thwack::Swept<thwack::BasicBox<T>> any_turning_box(test::Dice& dice, double size) {
    const auto from = any_box<T>(dice, size);
    auto to = from;
    if (!dice.one_in(3)) to.center += dice.in_cube<T>(size * dice.scale(0.01, 100));
    if (dice.one_in(8)) to.half_extents *= dice.between<T>(0, 2);
    const Real angle = dice.one_in(2) ? dice.between<Real>(0, 6) : dice.scale<Real>(1e-9, 3);
    const Point axis = (dice.one_in(3) ? Point{0, 1, 0} : wide(dice.direction())) * std::sin(angle / 2);
    const auto [vector, scalar] = solid(from).rotation;
    const auto v = rounded<T>(axis * scalar + vector * std::cos(angle / 2) + cross(vector, axis));
    to.orientation =
        thwack::detail::make_quat(v.x, v.y, v.z, static_cast<T>(scalar * std::cos(angle / 2) - dot(vector, axis)));
    return {from, to};
}

/// A path that at time `t` is next to the surface, half of the time moving along it or with it.
template <class T>
thwack::BasicSweptSphere<T> any_brush(test::Dice& dice, const thwack::Swept<thwack::BasicBox<T>>& box, double size,
                                      Real t) {
    const T radius = dice.one_in(2) ? 0 : any_radius<T>(dice, size);
    const auto pose = [&](Real when) { return mix(solid(box.from), solid(box.to), when); };
    const Touch touch = any_touch(dice, pose(t).half);
    const Point local = touch.point + touch.normal * (wide(radius) + any_offset(dice, size));
    Point drift = wide(dice.direction()) * dice.scale<Real>(size * 1e-3, size * (dice.one_in(4) ? 1e7 : 10));
    if (dice.one_in(2)) drift = drift - touch.normal * dot(drift, touch.normal);
    const Point velocity =
        (pose(t + 1e-5L).world(local) - pose(t - 1e-5L).world(local)) * 5e4L + pose(t).rotation.apply(drift);
    const Point through = pose(t).world(local);
    return {rounded<T>(through - velocity * t), rounded<T>(through + velocity * (1 - t)), radius};
}

TEMPLATE_TEST_CASE("a segment's cast agrees with a search in long double", "[cast][property]", float, double) {
    try_seeds(test::trials(6'000, 2'500'000), [](test::Dice& dice, std::size_t& hits) -> Fault {
        const double size = dice.scale(1e-3, 1e6);
        const auto box = any_box<TestType>(dice, size);
        const auto path = any_path<TestType>(dice, solid(box), size, 0);
        const thwack::BasicSegment<TestType> segment{path.from, path.to};
        const auto hit = thwack::cast(segment, box);
        if (hit) ++hits;
        thwack::detail::Record<TestType> record;
        record.set(thwack::detail::solid_from(box));
        if (thwack::detail::blocks(record, {path.from, path.to, 0}) != hit.has_value()) return "a sight line disagrees";
        if (unchecked_cast(path, box) != hit) return "the unchecked kernel disagrees";
        return fault_in_straight_cast(path, {box, box}, hit);
    });
}

TEMPLATE_TEST_CASE("a sphere's cast agrees with a search in long double", "[cast][property]", float, double) {
    try_seeds(test::trials(6'000, 2'000'000), [](test::Dice& dice, std::size_t& hits) {
        const double size = dice.scale(1e-3, 1e6);
        const auto box = any_box<TestType>(dice, size);
        const auto path = any_path(dice, solid(box), size, any_radius<TestType>(dice, size));
        const auto hit = thwack::cast(path, box);
        if (hit) ++hits;
        if (unchecked_cast(path, box) != hit) return Fault("the unchecked kernel disagrees");
        return fault_in_straight_cast(path, {box, box}, hit);
    });
}

TEMPLATE_TEST_CASE("a cast at a sliding box agrees with a search in long double", "[cast][property]", float, double) {
    try_seeds(test::trials(2'000, 400'000), [](test::Dice& dice, std::size_t& hits) {
        const double size = dice.scale(1e-3, 1e6);
        auto box = any_turning_box<TestType>(dice, size);
        box.to = {box.to.center, box.from.half_extents, box.from.orientation};
        const auto path = any_brush(dice, box, size, dice.between<Real>(0, 1));
        const auto hit = thwack::cast(path, box);
        if (hit) ++hits;
        return fault_in_straight_cast(path, box, hit);
    });
}

TEMPLATE_TEST_CASE("a cast at a turning box misses no contact and invents none", "[cast][property]", float, double) {
    try_seeds(test::trials(1'500, 200'000), [](test::Dice& dice, std::size_t& hits) -> Fault {
        const double size = dice.scale(1e-3, 1e6);
        const auto box = any_turning_box<TestType>(dice, size);
        const Real brush_time = dice.between<Real>(0, 1);
        const auto path = any_brush(dice, box, size, brush_time);
        const auto hit = thwack::cast(path, box);
        if (hit) ++hits;

        // Samples over the whole tick, and ever closer about the brush. Only rounding excuses a missed contact.
        const Flight flight(path, box);
        const Real rounding = (hit ? flight.blur : flight.tolerance) - flight.turning;
        const Real clear_until = hit ? wide(hit->t) * (1 - wide(std::numeric_limits<TestType>::epsilon())) : 1;
        const auto missed = [&](Real t) { return t >= 0 && t < clear_until && flight.gap(t) < -rounding; };
        Real aside = 1;
        for (int i = 0; i < 48; ++i) {
            aside /= 2;
            if (missed(i / 48.0L) || missed(brush_time - aside) || missed(brush_time + aside))
                return "a contact was missed";
        }
        return hit ? fault_in_hit(flight, *hit, path.from) : "";
    });
}

TEMPLATE_TEST_CASE("sweep_sample agrees with testing each point in turn", "[cast][property]", float, double) {
    try_seeds(test::trials(4'000, 500'000), [](test::Dice& dice, std::size_t& hits) -> Fault {
        const double size = dice.scale(1e-3, 1e6);
        const auto box = any_box<TestType>(dice, size);
        const auto path = any_path<TestType>(dice, solid(box), size, 0);
        const int steps = 1 + static_cast<int>(dice.below(dice.one_in(50) ? 1024 : 24));
        const auto hit = thwack::sweep_sample({path.from, path.to}, box, steps);
        const auto exact = thwack::cast(path, box);
        if (exact) ++hits;
        if (hit && !(exact && length(wide(exact->normal) - wide(hit->normal)) < 1e-6L)) return "cast disagrees";

        const Flight flight(path, {box, box});
        const Point from = flight.first.rotation.undo(flight.from), to = flight.first.rotation.undo(flight.to);
        for (int i = 0; i <= steps; ++i) {
            const Real gap = signed_distance(flight.first.half, mix(from, to, wide(i) / steps));
            if (hit && std::lround(wide(hit->t) * steps) == i) return gap > flight.tolerance ? "it is outside" : "";
            if (gap < -flight.tolerance) return "a point inside was passed over";
        }
        return hit ? "t is no sample's" : "";
    });
}

TEMPLATE_TEST_CASE("no shot slips through a flat box between one tick and the next", "[cast][property]", float,
                   double) {
    for (std::size_t seed = 0; seed < test::trials(2'000, 200'000); ++seed) {
        test::Dice dice(seed);
        const thwack::BasicBox<TestType> plate{dice.in_cube<TestType>(9), {9, 0, 9}, dice.orientation<TestType>()};
        const auto at_height = [&](Real y) {
            return rounded<TestType>(solid(plate).world({dice.between<Real>(-5, 5), y, dice.between<Real>(-5, 5)}));
        };
        const auto before = at_height(7), on = at_height(0), after = at_height(-7);
        if (!thwack::cast({before, on}, plate) && !thwack::cast({on, after}, plate)) FAIL("seed " << seed);
    }
}

} // namespace
} // namespace box_oracle
