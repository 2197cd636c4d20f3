#include "support/test.hpp"

#include "geometry/solid_oracle.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"
#include "thwack/geometry/sector.hpp"

#include <numbers>
#include <string_view>

namespace box_oracle {
namespace {

constexpr Rotation unturned{{0, 0, 0}, 1};

/// Runs `fault_in(dice, hits)`, which says what is wrong, for each seed. Hits and misses must both be common.
void try_solids(std::size_t count, std::string_view (*fault_in)(test::Dice&, std::size_t&)) {
    std::size_t hits = 0, faults = 0;
    for (std::size_t seed = 0; seed < count && faults < 5; ++seed) {
        test::Dice dice(seed);
        if (const std::string_view fault = fault_in(dice, hits); !fault.empty()) {
            ++faults;
            FAIL_CHECK("seed " << seed << ": " << fault);
        }
    }
    if (faults > 0) return;
    CHECK(hits > count / 5);
    CHECK(hits < count - count / 20);
}

template <int N, class T>
using PathIn = std::conditional_t<N == 2, thwack::BasicSweptCircle<T>, thwack::BasicSweptSphere<T>>;

/// What is wrong with a point and a normal that should be on a body's surface.
template <class T>
std::string_view fault_on_surface(const Body& body, const Point& point, const Point& normal, Real tolerance) {
    if (!(std::abs(length(normal) - 1) <= tolerance_for<T>(1))) return "the normal is not unit";
    if (!(std::abs(body.distance(point)) <= tolerance)) return "the point is off the surface";
    if (body.reach(normal) - dot(normal, point - body.core.center) > 2 * tolerance)
        return "the normal is not one there";
    return "";
}

template <class T, class Found>
std::string_view fault_in_answer(const Body& a, const Body& b, const std::optional<Found>& found, bool overlapping,
                                 Real gap, Real tolerance) {
    if (!found) return "there is no answer";
    const Real distance = wide(found->distance);
    const Point point = wide(found->point), normal = wide(found->normal);
    if (overlapping != (distance <= 0)) return "overlaps disagrees";
    if (!(std::abs(distance - gap) <= tolerance)) return "the distance is wrong";
    if (std::abs(distance - gap_along(a, b, normal)) > tolerance) return "the normal is not the shortest way";
    if (std::abs(a.distance(point + normal * distance)) > 2 * tolerance) return "the point is not the nearest";
    return fault_on_surface<T>(b, point, normal, tolerance);
}

/// Two `Capsule`s, which `separation` reads by another route than it does two `Shape`s.
template <class T>
std::string_view fault_between_capsules(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    const auto any_capsule = [&](const Rotation& like) {
        Body body = any_body(dice, size, like, false);
        body.kind = Kind::capsule;
        body.core.half.y = body.core.half.z = 0;
        return body;
    };
    Body b = any_capsule(unturned);
    const auto second = capsule_from<T>(b);
    Body a = any_capsule(b.core.rotation);
    place_beside(dice, a, b, size, false);
    const auto first = capsule_from<T>(a);
    const bool overlapping = thwack::overlaps(first, second);
    if (overlapping) ++hits;
    return fault_in_answer<T>(a, b, thwack::separation(first, second), overlapping, gap_between(a, b, false),
                              tolerance_for<T>(a.size() + b.size() + length(a.core.center) + length(b.core.center)));
}

template <int N, class T>
std::string_view fault_in_separation(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    Body b = any_body(dice, size, unturned, N == 2);
    const auto second = shape_from<N, T>(b);
    Body a = any_body(dice, size * (dice.one_in(5) ? dice.scale(1e-4, 1e4) : 1), b.core.rotation, N == 2);
    place_beside(dice, a, b, size, N == 2);
    const auto first = shape_from<N, T>(a);
    const Real tolerance = tolerance_for<T>(a.size() + b.size() + length(a.core.center) + length(b.core.center));

    const bool overlapping = thwack::overlaps(first, second);
    if (overlapping) ++hits;
    if (a.kind != Kind::box && thwack::overlaps(second, first) != overlapping) return "the order matters";

    const auto query = rounded_to<N, T>(a.core.center);
    const Point closest = wide(thwack::closest_point(second, query));
    if (!(b.distance(closest) <= tolerance)) return "the closest point is outside";
    if (length(closest - wide(query)) > std::max(b.distance(wide(query)), 0.0L) + tolerance)
        return "there is a closer point";
    return fault_in_answer<T>(a, b, thwack::separation(first, second), overlapping, gap_between(a, b, N == 2),
                              tolerance);
}

/// A path that passes close by a body, half of the time along its surface.
template <int N, class T>
PathIn<N, T> any_path_by(test::Dice& dice, const Body& body, double size) {
    Body ball{Kind::sphere, {{0, 0, 0}, {0, 0, 0}, unturned}, dice.one_in(2) ? 0 : wide(any_radius<T>(dice, size))};
    const Point n = place_beside(dice, ball, body, size, N == 2);
    Point heading = any_direction(dice, N == 2);
    if (dice.one_in(2)) heading = heading - n * dot(heading, n);
    const auto run = [&] { return dice.one_in(12) ? 0 : dice.scale<Real>(size, size * (dice.one_in(4) ? 1e7 : 5)); };
    return {rounded_to<N, T>(ball.core.center - heading * run()), rounded_to<N, T>(ball.core.center + heading * run()),
            static_cast<T>(ball.radius)};
}

template <int N, class T>
std::string_view fault_in_path_cast(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    Body body = any_body(dice, size, unturned, N == 2);
    const auto shape = shape_from<N, T>(body);
    const auto path = any_path_by<N, T>(dice, body, size);
    const Point from = wide(path.from), to = wide(path.to);
    const Real radius = wide(path.radius), near_span = length(body.core.center) + body.size() + radius;
    const Real tolerance = tolerance_for<T>(near_span + length(from));
    const auto gap = [&](Real t) { return body.distance(mix(from, to, t)) - radius; };

    // Hit or miss is decided in double, so in float only the shape's own rounding counts, however long the shot.
    const Real verdict = tolerance_for<T>(near_span) + tolerance_for<double>(length(from));
    const Real end = std::min(1.0L, 2 * (length(from) + near_span) / std::max(length(to - from), 1e-99L));
    const auto hit = thwack::cast(path, shape);

    // Each round narrows the search to 0.62 of itself, and it goes on until that is a 16th of the verdict's margin.
    const auto least_until = [&](Real t) {
        const Real ratio = 16 * length(to - from) * t / verdict;
        return lowest(gap, 0, t, ratio > 1 ? static_cast<int>(std::log(ratio) / 0.48L) + 1 : 0);
    };
    if (!hit) return least_until(end) < -verdict ? "a contact was missed" : "";
    ++hits;
    if (gap(wide(hit->t)) > verdict && least_until(end) > verdict) return "there is no contact";
    if (hit->started_inside) return gap(0) <= verdict && hit->t == 0 && hit->point == path.from ? "" : "not inside";
    if (std::abs(gap(wide(hit->t))) > tolerance) return "they do not touch at t";
    if (least_until(wide(hit->t)) < -tolerance) return "an earlier contact was missed";
    if (length(wide(hit->point) + wide(hit->normal) * radius - mix(from, to, wide(hit->t))) > 2 * tolerance)
        return "the point is off the path";
    return fault_on_surface<T>(body, wide(hit->point), wide(hit->normal), tolerance);
}

/// The solid may be far larger than the path and its coordinates, as a planet or a floor is.
template <int N, class T>
std::string_view fault_in_ricochet(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    Body body = any_body(dice, size, unturned, N == 2);
    const bool huge = dice.one_in(2);
    const Body origin{Kind::sphere, {{0, 0, 0}, {0, 0, 0}, unturned}, 0};
    const double step = size * dice.scale(1e-5, 1);
    if (huge) place_beside(dice, body, origin, step, N == 2);
    const auto shape = shape_from<N, T>(body);
    const auto path = any_path_by<N, T>(dice, huge ? origin : body, huge ? step : size);
    const auto hit = thwack::cast(path, shape);
    if (!hit) return "";
    const auto rest = thwack::ricochet(path, *hit);
    if (hit->started_inside) return "";
    if (!rest) return "it must be empty only from inside";
    ++hits;
    if (thwack::cast(*rest, shape)) return "it hit the same solid again";
    const Real flown = length(wide(path.to) - wide(path.from));
    const Real slack = 10 * tolerance_for<T>(length(wide(path.from)) + flown + wide(path.radius));
    return std::abs(length(wide(rest->to) - wide(rest->from)) - flown * (1 - wide(hit->t))) > slack ? "wrong length"
                                                                                                    : "";
}

/// Where a body ends a tick in which it may slide, turn and change size.
Body any_later(test::Dice& dice, const Body& body, double size, bool planar) {
    Body later = body;
    if (!dice.one_in(4))
        later.core.center = later.core.center + any_direction(dice, planar) * dice.scale<Real>(size / 99, size * 99);
    if (!dice.one_in(3)) {
        const Point axis =
            planar ? Point{0, 0, 1} : (dice.one_in(2) ? body.axes()[dice.below(3)] : unit(wide(dice.direction())));
        const Real angle = dice.one_in(2) ? dice.between<Real>(-3, 3) : dice.scale<Real>(1e-9, 3);
        later.core.rotation = after(about_axis(axis, angle), body.core.rotation);
    }
    if (dice.one_in(8)) later.core.half = later.core.half * dice.between<Real>(0, 2);
    if (dice.one_in(8)) later.radius *= dice.between<Real>(0, 2);
    return later;
}

template <int N, class T>
std::string_view fault_in_shape_cast(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    Body first = any_body(dice, size, unturned, N == 2), last = any_later(dice, first, size, N == 2);
    Body still = any_body(dice, size * (dice.one_in(4) ? dice.scale(1e-3, 1e3) : 1), first.core.rotation, N == 2);
    const Real brush = dice.between<Real>(0, 1);
    const Point n = place_beside(dice, still, mix(first, last, brush), size, N == 2);
    if (dice.one_in(2)) { // A graze: at that time the gap is neither opening nor closing.
        const auto along = [&](Real t) { return gap_along(still, mix(first, last, t), n); };
        const Point lift = n * ((along(brush + 1e-6L) - along(brush - 1e-6L)) * 5e5L);
        first.core.center = first.core.center - lift * brush;
        last.core.center = last.core.center + lift * (1 - brush);
    }
    const thwack::Swept swept{shape_from<N, T>(first), shape_from<N, T>(last)};
    const auto target = shape_from<N, T>(still);
    const auto hit = thwack::cast(swept, target);

    // Near half a turn, rounding a capsule's ends moves the plane of its swing by a great deal.
    const Real fold = first.kind == Kind::capsule ? length(first.axes()[0] + last.axes()[0]) : 1;
    const Real moving = first.size() + last.size();
    const Real rounding = tolerance_for<T>(moving / std::min(fold, 1.0L) + still.size() + length(first.core.center) +
                                           length(last.core.center) + length(still.core.center));
    const Real tolerance = 2 * rounding + 4.7e-10L * moving;
    const auto gap = [&](Real t) { return gap_between(mix(first, last, t), still, N == 2); };
    if (hit) ++hits;
    if (hit && hit->started_inside) return gap(0) <= rounding && hit->t == 0 ? "" : "it did not start inside";

    // Samples over the whole tick, and ever closer about the brush.
    const Real clear_until = hit ? wide(hit->t) : 1;
    const auto missed = [&](Real t) { return t >= 0 && t <= clear_until && gap(t) < -rounding; };
    Real aside = 1;
    for (int i = 0; i <= 12; ++i) {
        aside /= 4;
        if (missed(i / 12.0L) || missed(brush - aside) || missed(brush + aside)) return "a contact was missed";
    }
    if (!hit) return "";
    const Body then = mix(first, last, wide(hit->t));
    if (!(std::abs(gap(wide(hit->t))) <= tolerance)) return "they do not touch at t";
    if (std::abs(then.distance(wide(hit->point))) > 2 * tolerance) return "the point is off the moving solid";
    if (gap_along(then, still, wide(hit->normal)) < -2 * tolerance - 4.7e-10L * still.size())
        return "the normal does not part them";
    return fault_on_surface<T>(still, wide(hit->point), wide(hit->normal), tolerance);
}

/// A body's poses at the two ends of a tick.
struct Move {
    Body first, last;

    /// A ball looks the same however it turns, so its surface does not turn.
    [[nodiscard]] Body at(Real t) const {
        Body now = mix(first, last, t);
        const bool is_round = first.kind == Kind::sphere || first.kind == Kind::capsule;
        if (is_round && first.core.half.x + last.core.half.x == 0) now.core.rotation = unturned;
        return now;
    }

    /// Near half a turn, rounding a capsule's ends moves the plane of its swing by a great deal.
    [[nodiscard]] Real fold() const {
        return first.kind == Kind::capsule ? std::min(length(first.axes()[0] + last.axes()[0]), 1.0L) : 1;
    }
    [[nodiscard]] Real size() const { return first.size() + last.size(); }
    [[nodiscard]] Real span() const { return size() / fold() + length(first.core.center) + length(last.core.center); }

    void shift(const Point& at_first, const Point& at_last) {
        first.core.center = first.core.center + at_first;
        last.core.center = last.core.center + at_last;
    }
};

/// Turns and grows far more often than `any_later` alone would.
Move any_move(test::Dice& dice, double size, const Rotation& like, bool planar) {
    const Body first = any_body(dice, size, like, planar);
    Body last = any_later(dice, first, size, planar);
    if (dice.one_in(3)) last.radius *= dice.between<Real>(0.2, 3);
    for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
        if (dice.one_in(4)) last.core.half.*axis *= dice.between<Real>(0.2, 3);
    }
    return {first, last};
}

/// Takes a hit's point back from the end of the tick to `t`, with the target's surface, where it must be on the mover.
std::string_view fault_in_carried_point(const Move& target, const Body& mover, Real t, const Point& point,
                                        const Point& normal, Real tolerance) {
    const Body then = target.at(t), last = target.at(1);
    const Point outward = then.core.rotation.undo(normal);
    if (!(std::abs(last.distance(point)) <= tolerance)) return "the point is not on the target's last surface";

    // The direction of a short capsule is only as good as its ends, and the surface turns with it.
    Real slack = tolerance;
    if (const Real arm = std::min(target.first.core.half.x, last.core.half.x); then.kind == Kind::capsule)
        slack += (then.radius + last.radius) * (arm > tolerance ? tolerance / arm / target.fold() : 2);
    Point on_core = last.core.local(point) - outward * last.radius;
    Real stretched = slack;
    for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
        const Real before = then.core.half.*axis, after = last.core.half.*axis;
        on_core.*axis = after > 0 ? std::clamp(on_core.*axis / after, -1.0L, 1.0L) * before : 0;
        stretched += after > slack ? slack * before / after : 2 * before;
    }
    const Point contact = then.core.world(on_core) + normal * then.radius;
    if (!(std::abs(then.distance(contact)) <= stretched)) return "the normal is not one at the point";
    return std::abs(mover.distance(contact)) <= stretched ? "" : "the point is not where they touched";
}

template <int N, class T>
std::string_view fault_between_movers(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    Move a = any_move(dice, size, unturned, N == 2);
    Move b = any_move(dice, size * (dice.one_in(4) ? dice.scale(1e-3, 1e3) : 1), a.first.core.rotation, N == 2);
    const Real brush = dice.between<Real>(0, 1);
    Body beside = b.at(brush);
    const Point n = place_beside(dice, beside, a.at(brush), size, N == 2);
    const Point offset = beside.core.center - b.at(brush).core.center;
    b.shift(offset, offset);

    // At that time the gap is either closing fast, so that few start inside, or neither opening nor closing.
    const auto along = [&](Real t) { return gap_along(b.at(t), a.at(t), n); };
    const Real opening = (along(brush + 1e-6L) - along(brush - 1e-6L)) * 5e5L;
    const Point lift = n * (opening + (dice.one_in(2) ? 0 : dice.scale<Real>(size / 9, size * 9)));
    a.shift(lift * -brush, lift * (1 - brush));

    const thwack::Swept mover{shape_from<N, T>(a.first), shape_from<N, T>(a.last)};
    const thwack::Swept target{shape_from<N, T>(b.first), shape_from<N, T>(b.last)};
    const auto hit = thwack::cast(mover, target);
    const Real rounding = tolerance_for<T>(a.span() + b.span());
    const Real tolerance = 2 * rounding + 4.7e-10L * (a.size() + b.size());
    const auto gap = [&](Real t) { return gap_between(a.at(t), b.at(t), N == 2); };
    if (hit) ++hits;
    if (hit && !(std::abs(length(wide(hit->normal)) - 1) <= tolerance_for<T>(1))) return "the normal is not unit";
    if (hit && hit->started_inside) return gap(0) <= rounding && hit->t == 0 ? "" : "it did not start inside";

    const Real end = hit ? wide(hit->t) : 1;
    const auto missed = [&](Real t) { return t >= 0 && t <= end && gap(t) < -rounding; };
    Real aside = 1;
    for (int i = 0; i <= 48; ++i) {
        aside /= 4;
        if (missed(end * i / 48) || (i < 12 && (missed(brush - aside) || missed(brush + aside))))
            return "a contact was missed";
    }
    if (!hit) return "";
    if (!(std::abs(gap(end)) <= tolerance)) return "they do not touch at t";
    if (gap_along(a.at(end), b.at(end), wide(hit->normal)) < -2 * tolerance) return "the normal does not part them";
    return fault_in_carried_point(b, a.at(end), end, wide(hit->point), wide(hit->normal), tolerance);
}

/// From a point to a sector, by its bearing; negative inside.
template <class T>
Real distance_to_sector(const thwack::BasicSector<T>& sector, const Point& point) {
    constexpr Real turn = 2 * std::numbers::pi_v<Real>;
    const Point p = point - wide(sector.center);
    const Real inner = wide(sector.inner_radius), outer = wide(sector.outer_radius), sweep = wide(sector.sweep);
    const Real first = wide(sector.start) + std::min(sweep, 0.0L);
    const Real to_ring = std::max(inner - length(p), length(p) - outer);
    if (std::abs(sweep) >= turn) return to_ring;
    Real to_edge = HUGE_VALL;
    for (const Real angle : {first, first + std::abs(sweep)}) {
        const Point edge{std::cos(angle), std::sin(angle), 0};
        to_edge = std::min(to_edge, length(p - edge * std::clamp(dot(p, edge), inner, outer)));
    }
    const Real bearing = std::atan2(p.y, p.x) - first;
    return bearing - turn * std::floor(bearing / turn) <= std::abs(sweep) ? std::max(to_ring, -to_edge) : to_edge;
}

template <class T>
thwack::BasicSector<T> any_sector(test::Dice& dice, double size) {
    const T outer = dice.between<T>(0, size),
            inner = dice.one_in(8) ? outer : (dice.one_in(4) ? 0 : outer * dice.between<T>(0, 1));
    return {dice.in_square<T>(size * 5), inner, outer, dice.between<T>(-7, 7),
            dice.one_in(12) ? 0 : dice.between<T>(-7, 7)};
}

/// A rectangle that holds the path overlaps the sector if the path hits. One within the path does not if it misses.
template <class T>
bool rectangle_agrees(const thwack::BasicSector<T>& sector, const thwack::BasicSweptCircle<T>& path, bool hit,
                      Real tolerance) {
    const Point from = wide(path.from), to = wide(path.to);
    const Real radius = wide(path.radius);
    Body plank{Kind::box,
               {mix(from, to, 0.5L), {length(to - from) / 2 + radius, radius, 0}, swing({1, 0, 0}, unit(to - from))},
               0};
    plank.core.half = plank.core.half + Point{1, 1, 0} * (hit ? 2 * tolerance : -2 * tolerance);
    if (!hit) plank.core.half = {std::max(plank.core.half.x - radius, 0.0L), plank.core.half.y, 0};
    return plank.core.half.y < 0 || thwack::overlaps(sector, shape_from<2, T>(plank)) == hit;
}

template <class T>
std::string_view fault_at_sector(test::Dice& dice, std::size_t& hits) {
    const double size = dice.scale(1e-3, 1e6);
    const thwack::BasicSector<T> sector = any_sector<T>(dice, size);
    const T inner = sector.inner_radius, outer = sector.outer_radius;

    // Through a point that is near an arc, an edge or a corner.
    const auto share = [&] { return dice.one_in(2) ? dice.between<Real>(0, 1) : wide(dice.below(2)); };
    const Real angle = wide(sector.start) + wide(sector.sweep) * share(),
               out = wide(inner) + wide(outer - inner) * share();
    const Point radial{std::cos(angle), std::sin(angle), 0}, tangent{-radial.y, radial.x, 0};
    const T radius = dice.one_in(2) ? 0 : dice.scale<T>(size * 1e-3, size);
    const Point n = dice.one_in(2) ? any_direction(dice, true) : (dice.one_in(2) ? radial : tangent);
    const Point through = wide(sector.center) + radial * out + n * (wide(radius) + any_offset(dice, size));
    const Point heading = dice.one_in(2) ? any_direction(dice, true) : Point{-n.y, n.x, 0};
    const thwack::BasicSweptCircle<T> path{rounded_to<2, T>(through - heading * dice.scale<Real>(size / 99, size * 3)),
                                           rounded_to<2, T>(through + heading * dice.scale<Real>(size / 99, size * 3)),
                                           radius};
    const Point from = wide(path.from), to = wide(path.to);
    const Real tolerance = 4 * tolerance_for<T>(wide(size) * 10);
    const auto gap = [&](Real t) { return distance_to_sector(sector, mix(from, to, t)) - wide(radius); };

    const auto hit = thwack::cast(path, sector);
    if (hit) ++hits;
    if ((hit && hit->started_inside) != thwack::overlaps(thwack::BasicCircle<T>{path.from, radius}, sector))
        return "overlaps disagrees";
    if (hit && !(std::abs(length(wide(hit->normal)) - 1) <= tolerance_for<T>(1))) return "the normal is not unit";
    if (hit && gap(wide(hit->t)) > tolerance) return "they do not touch at t";
    if (hit && hit->started_inside) return "";
    const Real end = hit ? wide(hit->t) : 1, brush = length(through - from) / length(to - from);
    for (int i = 0; i <= 16; ++i) {
        if (gap(end * i / 16) < -tolerance || (i == 0 && brush < end && gap(brush) < -tolerance))
            return "a contact was missed";
    }

    if (!rectangle_agrees(sector, path, hit.has_value(), tolerance)) return "a rectangle disagrees";
    if (!hit) return "";
    if (std::abs(distance_to_sector(sector, wide(hit->point))) > tolerance) return "the point is off the edge";
    if (dot(wide(hit->normal), to - from) > tolerance && hit->t > 0) return "the normal faces away";
    return length(wide(hit->point) + wide(hit->normal) * wide(radius) - mix(from, to, end)) > tolerance
               ? "the point is off the path"
               : "";
}

TEMPLATE_TEST_CASE("separation, overlaps and closest_point agree with trying every feature", "[solids][property]",
                   float, double) {
    try_solids(test::trials(3'000, 3'500'000), fault_in_separation<3, TestType>);
    try_solids(test::trials(1'000, 500'000), fault_between_capsules<TestType>);
    try_solids(test::trials(1'500, 1'500'000), fault_in_separation<2, TestType>);
}

TEMPLATE_TEST_CASE("a path's cast at any solid agrees with a search in long double", "[solids][property]", float,
                   double) {
    try_solids(test::trials(2'000, 3'500'000), fault_in_path_cast<3, TestType>);
    try_solids(test::trials(1'000, 1'500'000), fault_in_path_cast<2, TestType>);
}

TEMPLATE_TEST_CASE("a ricochet never hits the same solid again", "[solids][property]", float, double) {
    try_solids(test::trials(2'000, 3'500'000), fault_in_ricochet<3, TestType>);
    try_solids(test::trials(1'000, 1'500'000), fault_in_ricochet<2, TestType>);
}

TEMPLATE_TEST_CASE("a swept solid misses no contact and invents none", "[solids][property]", float, double) {
    try_solids(test::trials(400, 3'000'000), fault_in_shape_cast<3, TestType>);
    try_solids(test::trials(200, 2'000'000), fault_in_shape_cast<2, TestType>);
}

TEMPLATE_TEST_CASE("two solids that both slide, turn and grow meet where dense sampling says", "[solids][property]",
                   float, double) {
    try_solids(test::trials(500, 60'000), fault_between_movers<3, TestType>);
    try_solids(test::trials(300, 40'000), fault_between_movers<2, TestType>);
}

TEMPLATE_TEST_CASE("a cast at a sector misses no contact and invents none", "[solids][property]", float, double) {
    try_solids(test::trials(1'000, 5'000'000), fault_at_sector<TestType>);
}

} // namespace
} // namespace box_oracle
