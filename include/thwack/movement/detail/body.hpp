// The solver under `slide`, `walk` and `push_apart`. It works in double, whatever the index holds.
//
// A body rests one skin clear of a surface. Its core, three skins smaller all round, never touches a shape that it was
// clear of: every move is first given to `cast`, and ends no later than the core's first contact. Between the two is
// slack, in which a shape that only grazes the body does not stop it. That lets it over seams and through exact fits.
//
// The distance between convex solids is a convex function of their offset. So the plane from one measurement bounds it
// everywhere, and a move that stays in front of that plane is safe.
#pragma once

#include "thwack/index/spatial_index.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The points x for which dot(normal, x) >= least. The normal is a unit vector.
struct HalfSpace {
    Vec3d normal{0, 0, 0};
    double least = 0;
    std::uint32_t index = no_index; ///< The shape that it stands for, if any.
};

/// A plane between the body and a shape. Time is in ticks, here and throughout the solver.
struct Plane {
    Vec3d normal{0, 0, 0}, point{0, 0, 0}; ///< Out of the shape, and on it.
    Vec3d velocity{0, 0, 0};               ///< Of the shape's surface.
    double gap = 0, room = 0;              ///< How far along the normal the body is from it, and the core from a stop.
    double reached = 0, stopped = 0;       ///< The fractions of a cast at which the skin meets it, and the core.
    std::uint32_t index = no_index;
};

using Planes = ShortList<Plane>;

/// Where a cast ends.
enum class Stop : std::uint8_t {
    at_core,   ///< Just short of the core's contact.
    early,     ///< A skin before that.
    at_center, ///< As `at_core`, but a shape that the core starts in only keeps the centre out.
};

inline constexpr double parallel = 0x1p-40;      ///< Radians. A move that heads into a plane by less runs along it.
inline constexpr double shortest_span = 0x1p-10; ///< Ticks. Over less, a turning surface's velocity is mostly rounding.
inline constexpr int max_mover_steps = 32;       ///< Bounds each search. What is left of the move is then dropped.

/// The point nearest to `point` that is within `tolerance` of every half space, if there is one. When the answer so far
/// is behind a plane, the next lies on that plane, which leaves the same problem with one more direction `fixed` (as in
/// Seidel's linear programming, 1991).
template <std::same_as<Vec3d>... Fixed>
std::optional<Vec3d> nearest_within(const HalfSpace* spaces, std::size_t count, const Vec3d& point, double tolerance,
                                    const Fixed&... fixed) noexcept {
    std::optional<Vec3d> best = point;
    for (std::size_t i = 0; best && i < count; ++i) {
        const auto& [normal, least, index] = spaces[i];
        if (dot(normal, *best) >= least - tolerance) continue;
        best.reset();
        if constexpr (sizeof...(fixed) < 3) {
            const Vec3d free = (normal - ... - (fixed * dot(fixed, normal)));
            const double size = length(free);
            if (square(size) < parallel) break;
            const Vec3d along = free / size, on_plane = point + along * ((least - dot(normal, point)) / size);
            best = nearest_within(spaces, i, on_plane, tolerance, fixed..., along);
        }
    }
    return best;
}

/// The velocity nearest to `wanted` that closes on no plane. Empty if they crush the body, or eject it too fast.
inline std::optional<Vec3d> clipped(const Vec3d& wanted, const Planes& planes) noexcept {
    ShortList<HalfSpace> spaces;
    double fastest = 0;
    for (const Plane& plane : planes) {
        spaces.add({plane.normal, dot(plane.normal, plane.velocity)});
        fastest = larger(fastest, length(plane.velocity));
    }
    const double limit = 2 * length(wanted) + 2 * fastest;
    const auto velocity = nearest_within(spaces.begin(), spaces.count, wanted, limit * parallel / 8);
    if (!velocity || length(*velocity) > limit) return std::nullopt;
    return length(*velocity) > limit * parallel ? *velocity : Vec3d(0);
}

/// Gives the velocity to go on with from the wanted one and the planes that hold the body, as `clipped` does.
using Steer = FunctionRef<std::optional<Vec3d>(const Vec3d&, const Planes&)>;

/// Rounds a length down to a power of two. None is less than 2^-100, so each can be divided by.
THWACK_INLINE double power_of_two_below(double length) noexcept {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(larger(length, 0x1p-100)) & std::uint64_t{0x7ff} << 52U);
}

/// The radius of a solid's bounding sphere, or circle.
template <int N>
THWACK_INLINE double size_of(const Solid<double>& solid) noexcept {
    if (solid.kind == SolidKind::sphere) return solid.radius;
    return length(lowered<N>(solid.core.half_extents)) + solid.radius;
}

/// One body on its way through one tick.
template <int N, Scalar T>
class Body {
public:
    /// Where the body has got to. A copy of it undoes a move.
    struct Progress {
        Vec3d offset{0, 0, 0};
        double time = 0;
        ShortList<HalfSpace> met; ///< Each shape once, with its latest normal.
        HalfSpace last;
    } now;

    /// `in_float` says that the game will round the body's position to float.
    Body(const IndexData<T>& index, const Filter& filter, const Rewind<T>& rewind, const Solid<double>& body,
         std::uint64_t id, double travel, bool in_float) noexcept
        : index_(index), filter_(filter), rewind_(rewind), body_(body), core_(body), frame_(frame_of(body.core)),
          id_(id), in_float_(in_float) {
        if (N == 2) body_.core.half_extents.z = 0;
        widen_skin(travel);
        core_.radius = larger(body.radius - 3 * skin_, 0);
        core_.core.half_extents = larger(body_.core.half_extents - larger(3 * skin_ - body.radius, 0), Vec3d(0));
    }

    [[nodiscard]] double skin() const noexcept { return skin_; }
    [[nodiscard]] Vec3d center() const noexcept { return body_.core.center + now.offset; }
    [[nodiscard]] double reach_along(const Vec3d& unit) const noexcept { return reach_of(body_, unit); }

    /// The radius of the largest ball in the body.
    [[nodiscard]] double thickness() const noexcept {
        const Vec3d& half = body_.core.half_extents;
        return smaller(smaller(half.x, half.y), half[N - 1]) + body_.radius + skin_;
    }

    [[nodiscard]] Solid<double> shape_at(std::uint32_t i, double time) const noexcept {
        return index_.moves(i, rewind_) ? pose_at(index_.sweep_at(i, rewind_), time) : last_shape(i);
    }

    /// The velocity of the surface behind a plane, over the next `span` of the tick.
    [[nodiscard]] Vec3d velocity_of(const Plane& plane, double span) const noexcept {
        if (span <= 0 || !index_.moves(plane.index, rewind_)) return {0, 0, 0};
        const Sweep sweep = index_.sweep_at(plane.index, rewind_);
        if (sweep.turn.angle == 0) return sweep.travel;
        span = larger(span, shortest_span);
        const double start = smaller(now.time, 1 - span);
        const BoxFrame from = frame_of(pose_at(sweep, start).core), to = frame_of(pose_at(sweep, start + span).core);
        const Vec3d foot = center() - plane.normal * dot(plane.normal, center() - plane.point);
        return (point_to_world(to, point_to_local(from, foot) * (to.scale / from.scale)) - foot) / span;
    }

    /// Calls `stride(until)` for at least `count` equal parts of the tick, and keeps the body clear between them.
    /// Within one a shape only slides, so there are enough that its turn is small beside the body. Returns `stuck`.
    [[nodiscard]] bool play_tick(const Vec3d& travel, double count, FunctionRef<void(double)> stride) {
        std::optional<Plane> worst;
        for_each_obstacle(Vec3d(0), travel, [&](std::uint32_t i) {
            keep_deepest(worst, i, Vec3d(0), 1);
            if (!index_.moves(i, rewind_)) return;
            const Sweep sweep = index_.sweep_at(i, rewind_);
            const double arm = size_of<N>(body_) + length(travel) + length(sweep.travel), angle = sweep.turn.angle;
            count = larger(count, 4 * angle * (arm + angle * size_of<N>(sweep.start)) / thickness());
        });
        if (worst && is_inside(*worst)) {
            part_from_twin(*worst);
            make_room();
        }
        bool clear = true;
        const int strides = static_cast<int>(std::ceil(clamped(count, 1, max_mover_steps)));
        for (int k = 1; k <= strides; ++k) {
            stride(to_double(k) / strides);
            widen_skin(0);
            clear = make_room();
        }
        return !clear;
    }

    /// The plane, from the start, of what stops a move of `travel` in `span` of the tick. It leaves out those `known`.
    std::optional<Plane> cast(const Vec3d& travel, double span, Stop stop = Stop::at_core, const Planes* known = {}) {
        std::optional<Plane> first;
        for_each_obstacle(Vec3d(0), travel, [&](std::uint32_t i) {
            const auto is_this = [i](const Plane& plane) { return plane.index == i; };
            if (known != nullptr && std::any_of(known->begin(), known->end(), is_this)) return;
            if (const auto plane = meet(i, travel, span, stop); plane && (!first || plane->stopped < first->stopped))
                first = plane;
        });
        return first;
    }

    /// Moves until a time, or at once if that is now. Returns the velocity left, and in `planes` what holds the body.
    Vec3d move(Vec3d wanted, double until, double bounce, Planes& planes, Steer steer) {
        Vec3d velocity = wanted;
        double left = until > now.time ? until - now.time : 1;
        for (int step = 0; step < max_mover_steps && planes.count < planes.capacity; ++step) {
            const auto hit = cast(velocity * left, until - now.time, Stop::at_core, &planes);
            const double fraction = hit ? hit->reached : 1;
            now.offset += velocity * (left * fraction);
            now.time = hit ? smaller(now.time + left * fraction, until) : until;
            if (!hit) return velocity;
            left *= 1 - fraction;
            if (fraction > 0) planes.count = 0;
            planes.add(*hit);
            note({hit->normal, 0, hit->index});

            // Without a bounce it is always the first velocity that is clipped. Clipping what is left of it would
            // carry the body past a corner, and the next tick would bring it back.
            const double approach = smaller(dot(velocity - hit->velocity, hit->normal), 0);
            if (bounce > 0) wanted = velocity - hit->normal * ((1 + bounce) * approach);
            std::optional<Vec3d> next = steer(wanted, planes);
            while (!next && stop_smallest_pusher(planes)) next = steer(wanted, planes);
            velocity = next.value_or(Vec3d(0));

            if (const auto through = squeezed(wanted, velocity, left, until, planes, steer)) {
                velocity = *through;
                planes.count = 0;
            }
        }
        now.time = until;
        return velocity;
    }

    Vec3d slide(const Vec3d& wanted, double until, double bounce = 0) {
        Planes planes;
        return move(wanted, until, bounce, planes, [](const Vec3d& v, const Planes& held) { return clipped(v, held); });
    }

    /// Pushes the body out to its skin, or as near to that as there is room for. False if it is left inside something.
    bool make_room(bool may_escape = true) {
        const auto worst = deepest(Vec3d(0), 1);
        if (!worst || (is_inside(*worst) && !may_escape)) return !worst;
        const double depth = shortfall(*worst, Vec3d(0), 1), moved = length(now.offset);
        std::optional<Vec3d> best;
        ShortList<HalfSpace> first, met;

        // A graze is mended across the move, so that it never holds the body back.
        if (!is_inside(*worst) && moved > negligible) first = {{{{now.offset / moved}, {-now.offset / moved}}}, 2};
        // No way out is shorter than the depth, so one of twice that will do.
        for (double skins = 1; skins >= -1 && !best; --skins) best = way_out(met = first, skins, 2 * depth);
        if (!best && is_inside(*worst) && !is_trapped_) {
            best = search(met, depth);
            is_trapped_ = !best;
        }
        if (best) now.offset += *best;
        if (!is_inside(*worst)) return true;
        if (!best) met = {{{{worst->normal, 0, worst->index}}}, 1};
        for (const HalfSpace& space : met)
            if (space.index != no_index) note(space);
        if (!best) slide(worst->normal * depth, now.time);
        return best.has_value();
    }

    void note(const HalfSpace& surface) noexcept {
        std::size_t k = 0;
        while (k < now.met.count && now.met.values[k].index != surface.index) ++k;
        if (k == now.met.count) now.met.add(surface);
        now.met.values[smaller(k, now.met.count - 1)] = surface;
        now.last = surface;
    }

private:
    /// The skin is 4 float roundings of the body's position, and enough of its size to cover those of a large floor's.
    /// It is a power of two, so that it is the same from tick to tick.
    void widen_skin(double travel) noexcept {
        const double place = (max_component(abs(center())) + travel) * (in_float_ ? 0x1p-21 : 0x1p-42);
        skin_ = larger(skin_, power_of_two_below(larger(place, size_of<N>(body_) * (in_float_ ? 0x1p-16 : 0x1p-26))));
    }

    [[nodiscard]] double reach_of(const Solid<double>& solid, const Vec3d& unit) const noexcept {
        return dot(abs(vector_to_local(frame_, unit)), solid.core.half_extents) / frame_.scale + solid.radius;
    }

    Plane measure(Solid<double> core, const Vec3d& at, const Solid<double>& shape, std::uint32_t i) {
        core.core.center += now.offset + at;
        const auto [distance, point, normal] = separation_of<N>(core, shape);
        // A measurement's error grows with the shape, so a planet needs a thicker skin than the body alone would.
        if (const double error = max_component(shape.core.half_extents + shape.radius) * 0x1p-44; distance < 8 * error)
            skin_ = larger(skin_, error);
        const double gap = distance - (reach_of(body_, normal) - reach_of(core, normal));
        if (!index_.moves(i, rewind_))
            measured_[i % measured_.size()] = {normal, dot(normal, now.offset + at) - gap, i};
        return {normal, point, {0, 0, 0}, gap, distance - skin_ / 4, 0, 0, i};
    }

    /// `cast`, at one shape.
    std::optional<Plane> meet(std::uint32_t i, const Vec3d& travel, double span, Stop stop) {
        const Solid<double> shape = shape_at(i, now.time);
        Solid<double> core = core_;
        Plane plane = measure(core, Vec3d(0), shape, i);
        if (stop == Stop::at_center && plane.room < -skin_ / 4) {
            core = {{core.core.center}, 0, SolidKind::sphere};
            plane = measure(core, Vec3d(0), shape, i);
            if (plane.room < -skin_ / 4) return std::nullopt;
        }
        const Vec3d velocity = velocity_of(plane, span), relative = travel - velocity * span;
        const double least_closing = (length(travel) + length(relative)) * parallel + negligible;

        // Newton's method, to the skin and then on to the core. That part may pass the end of the move, so that a slow
        // body feels the surface that it leans on.
        double t = 0, reached = 2;
        for (int step = 0;; ++step) {
            const double closing = -dot(plane.normal, relative);
            if (closing <= least_closing) return std::nullopt;
            if (reached > 1 && (plane.gap <= 1.5 * skin_ || step == max_mover_steps)) reached = t;
            if (plane.room <= skin_ * (stop == Stop::early ? 1 : 0.125) || step == max_mover_steps) {
                const double stopped = t + plane.room / closing, gap = plane.gap + closing * t;
                return Plane{plane.normal, plane.point, velocity, gap, closing * stopped, reached, stopped, i};
            }
            t += (reached > 1 ? plane.gap - skin_ : plane.room) / closing;
            if (reached > 1 && t > 1) return std::nullopt;
            plane = measure(core, relative * t, shape, i);
        }
    }

    /// Visits each shape that the body may meet between two offsets from where it is.
    void for_each_obstacle(const Vec3d& from, const Vec3d& to, IndexVisitor visit) const {
        // A capsule along the body or along the move, whichever is the longer.
        const Vec3d& half = body_.core.half_extents;
        const Vec3d longest = half * best_axis(half), middle = center() + (from + to) / 2.0, run = (to - from) / 2.0;
        const bool along_body = length_squared(longest) > length_squared(run);
        const Vec3d arm = along_body ? vector_to_world(frame_, longest) : run;
        const double girth = along_body ? length(half - longest) + length(run) : length(half);
        Path<T> bounds = rounded_outward<T>(middle - arm, middle + arm, girth + body_.radius + 2 * skin_);
        bounds.radius = index_.search_radius(bounds.radius, rewind_);
        for_each_near(detail::search<N, T>, index_, bounds, [&](std::uint32_t i) {
            if (const HalfSpace& known = measured_[i % measured_.size()]; known.index == i) {
                const double first = dot(known.normal, now.offset + from) - known.least;
                const double last = first + dot(known.normal, to - from);
                if (first >= skin_ / 2 && (last >= first || last > 1.5 * skin_)) return;
            }
            if (sees(index_, i, filter_) && !is_own(i) && !(has_twins_ && is_twin(i))) visit(i);
        });
    }

    /// Whether a shape is the body, or a part of it. A lift that has the body's number, from another list, is not.
    [[nodiscard]] bool is_own(std::uint32_t i) const noexcept {
        if (!same_entity(id_, index_.records[i].id)) return false;
        const Solid<double> held = last_shape(i), middle{{body_.core.center}, 0, SolidKind::sphere};
        const bool is_no_larger = size_of<N>(held) <= size_of<N>(body_) + skin_;
        return touches(core_, held) && (is_no_larger || touches(middle, held) || touches(core_, shape_at(i, 0)));
    }

    [[nodiscard]] bool is_twin(std::uint32_t i) const noexcept {
        const Solid<double> held = last_shape(i);
        return length(held.core.center - body_.core.center) + std::abs(size_of<N>(held) - size_of<N>(body_)) <= skin_;
    }

    /// Two bodies on one spot would leave together for ever. So each goes half way, the lower id or index backward.
    void part_from_twin(const Plane& plane) {
        if (!is_twin(plane.index)) return;
        std::uint64_t own = id_, other = index_.records[plane.index].id;
        if (own == no_id || own == other) {
            own = no_id;
            other = plane.index;
            for_each_near(detail::search<N, T>, index_, rounded_outward<T>(center(), center(), skin_), [&](auto i) {
                if (is_twin(i) && !sees(index_, i, filter_)) own = i;
            });
        }
        if (own == no_id) return;
        has_twins_ = true;
        const auto [distance, point, normal] = separation_of<N>(body_, body_); // Both must find the same normal.
        const Vec3d way = own < other ? -normal : normal;
        note({way, 0, plane.index});
        slide(way * (skin_ - distance / 2), now.time);
    }

    /// At the mouth of an exact fit, both sides' skins form a wedge. This gives the velocity through it, if it is open.
    std::optional<Vec3d> squeezed(const Vec3d& wanted, const Vec3d& held, double left, double until,
                                  const Planes& planes, Steer steer) {
        constexpr double facing = -0.8; // The cosine between the normals of two sides, at the most.
        const double rounding = length(wanted) * parallel;
        for (std::size_t k = 0; k + 1 < planes.count; ++k) {
            const Vec3d a = planes.values[k].normal, b = planes.values[planes.count - 1].normal;
            if (dot(a, b) > facing || dot(a, held) > rounding) continue;
            for (const Vec3d& across : {(a - b) / length(a - b), a, -b}) {
                Planes passage = planes;
                passage.values[k].normal = across;
                passage.values[planes.count - 1].normal = -across;
                const Vec3d through = steer(wanted, passage).value_or(Vec3d(0));
                if (length(through) <= length(held) + rounding) continue;
                if (const auto hit = cast(through * left, until - now.time); !hit || hit->reached > 0) return through;
            }
        }
        return std::nullopt;
    }

    /// When the body is crushed, the smallest shape that pushes it stops doing so. It can then only overlap the body.
    [[nodiscard]] bool stop_smallest_pusher(Planes& planes) const noexcept {
        Plane* smallest = nullptr;
        const auto size = [this](const Plane& plane) { return size_of<N>(shape_at(plane.index, 1)); };
        for (Plane& plane : std::span(planes.values.data(), planes.count)) {
            if (dot(plane.normal, plane.velocity) <= 0) continue;
            if (smallest == nullptr || size(plane) < size(*smallest)) smallest = &plane;
        }
        if (smallest != nullptr) smallest->velocity = {0, 0, 0};
        return smallest != nullptr;
    }

    [[nodiscard]] bool is_inside(const Plane& plane) const noexcept { return plane.room < 0; }
    [[nodiscard]] Solid<double> last_shape(std::uint32_t i) const { return widened<double>(index_.solid_at(i)); }

    /// How much further along a plane's normal than `at` the body must go to be `skins` clear. Half a skin is let pass.
    [[nodiscard]] double shortfall(const Plane& plane, const Vec3d& at, double skins) const noexcept {
        return larger(skins * skin_ - plane.gap, skin_ / 2 - plane.room) - dot(plane.normal, at);
    }

    void keep_deepest(std::optional<Plane>& worst, std::uint32_t i, const Vec3d& at, double skins) {
        const Plane plane = measure(core_, at, shape_at(i, now.time), i);
        if (shortfall(plane, Vec3d(0), skins) > skin_ / 2 && (!worst || plane.room < worst->room)) worst = plane;
    }

    /// The shape that the body would be deepest in at an offset, among those that it would not be `skins` clear of.
    std::optional<Plane> deepest(const Vec3d& at, double skins) {
        std::optional<Plane> worst;
        for_each_obstacle(at, at, [&](std::uint32_t i) { keep_deepest(worst, i, at, skins); });
        return worst;
    }

    /// A push within `spaces`, no longer than `limit`, that crosses nothing and ends `skins` clear of everything. Each
    /// round adds the plane that the last answer broke worst, so the buried sides of tiles never count.
    std::optional<Vec3d> way_out(ShortList<HalfSpace>& spaces, double skins, double limit) {
        while (spaces.count < spaces.capacity) {
            const auto push = nearest_within(spaces.begin(), spaces.count, Vec3d(0), skin_ / 4);
            if (!push || length(*push) > limit) break;
            const auto hit = cast(*push, 0, Stop::at_center);
            const bool crosses = hit && shortfall(*hit, *push, skins) > skin_ / 2;
            const auto worst = deepest(*push, skins);
            if (!crosses && !worst) return push;
            // A plane from the end of the push is the truer one, unless it is from the far side of what was crossed.
            const bool from_end = worst && (!crosses || dot(worst->normal, hit->normal) > 0);
            const Plane& plane = from_end ? *worst : *hit;
            spaces.add({plane.normal, shortfall(plane, from_end ? -*push : Vec3d(0), skins), plane.index});
        }
        return std::nullopt;
    }

    /// The shortest way out from between shapes that face each other. It looks past them along each axis and diagonal,
    /// further each time, and between just two planes it skips a place that shows only one of them.
    std::optional<Vec3d> search(ShortList<HalfSpace>& met, double depth) {
        double limit = 2 * depth + size_of<N>(body_);
        std::optional<Vec3d> best = way_out(met = {}, 1, limit);
        const ShortList<HalfSpace> between = met;
        for (double reach = larger(depth, std::sqrt(depth * limit) / 4); reach < limit; reach *= 1.5) {
            for (int k = 0; k < (N == 2 ? 9 : 27); ++k) {
                Vec3d way(k % 3 - 1, k / 3 % 3 - 1, N == 2 ? 0 : k / 9 - 1);
                if (best) limit = length(*best);
                if (way == Vec3d(0) || reach > limit) continue;
                way /= length(way);
                const auto there = between.count == 2 ? deepest(way * reach, 1) : std::nullopt;
                const auto is_parallel = [&](const HalfSpace& space) { return space.normal == there->normal; };
                if (there && std::any_of(between.begin(), between.end(), is_parallel)) continue;
                ShortList<HalfSpace> spaces{{{{way, reach}}}, 1};
                if (const auto push = way_out(spaces, 1, limit)) {
                    best = push;
                    met = spaces;
                }
            }
        }
        return best;
    }

    const IndexData<T>& index_;
    Filter filter_;
    Rewind<T> rewind_;
    Solid<double> body_, core_;
    BoxFrame frame_;
    std::array<HalfSpace, 16> measured_{}; ///< Offsets that are clear of some still shapes, to save measuring again.
    std::uint64_t id_;
    double skin_ = 0;
    bool in_float_, has_twins_ = false;
    bool is_trapped_ = false; ///< The search for a way out has failed in this tick, and is too slow to repeat.
};

} // namespace thwack::detail::inline THWACK_ISA
