// Moves a body through an index's shapes: `slide` for one that flies or is seen from above, `walk` for one with weight.
#pragma once

#include "thwack/movement/detail/body.hpp"

namespace thwack {

/// The settings of `slide`.
template <Scalar T>
struct BasicSlideOptions {
    T bounce = 0; ///< From 0 to 1: the share of the speed into a surface that comes back.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::non_negative<"bounce">(bounce) & detail::rule<"bounce", " is above 1">(bounce <= 1);
    }
    THWACK_INLINE friend bool operator==(const BasicSlideOptions&, const BasicSlideOptions&) = default;
};

/// The settings of `walk`.
template <Scalar T, int N = 3>
struct BasicWalkOptions {
    VecN<N, T> up{Vec3<T>{0, 1, 0}};                     ///< Of any length.
    T max_slope = static_cast<T>(detail::pi * 50 / 180); ///< Radians. Anything steeper is a wall.
    std::optional<T> step_height{};                      ///< The highest step. Empty is a fifth of the body's height.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        using namespace detail;
        const double size = is_number(up) ? length_squared(VecN<N, double>(up)) : 0;
        return number<"up">(up) & rule<"up", " is zero">(size > negligible) & non_negative<"max_slope">(max_slope) &
               rule<"max_slope", " is above a right angle, in radians">(max_slope <= static_cast<T>(half_pi)) &
               non_negative<"step_height">(step_height.value_or(0));
    }
    THWACK_INLINE friend bool operator==(const BasicWalkOptions&, const BasicWalkOptions&) = default;
};

/// A shape that a body met.
template <Scalar T, int N = 3>
struct BasicSurface {
    std::size_t index = 0;   ///< The shape's index.
    VecN<N, T> normal{T{0}}; ///< A unit vector out of it.

    THWACK_INLINE friend bool operator==(const BasicSurface&, const BasicSurface&) = default;
};

/// Where `slide` takes a body.
template <Scalar T, int N = 3>
struct BasicSlide {
    VecN<N, T> offset{T{0}};                  ///< To add to its position.
    VecN<N, T> velocity{T{0}};                ///< Its velocity after the move.
    std::size_t contacts = 0;                 ///< How many shapes it met.
    VecN<N, T> normal{T{0}};                  ///< A unit vector out of the last of those, or zero.
    std::size_t index = 0;                    ///< That shape's index.
    bool stuck = false;                       ///< It is left inside something, or the input is invalid.
    ShortList<BasicSurface<T, N>> surfaces{}; ///< Each shape that it met.

    THWACK_INLINE friend bool operator==(const BasicSlide&, const BasicSlide&) = default;
};

/// Where `walk` takes a body.
template <Scalar T, int N = 3>
struct BasicWalk {
    VecN<N, T> offset{T{0}};                  ///< To add to its position.
    VecN<N, T> velocity{T{0}};                ///< After the move. On ground it is level, and its own.
    bool stuck = false;                       ///< It is left inside something, or the input is invalid.
    bool grounded = false;                    ///< It ends on ground.
    VecN<N, T> ground_normal{T{0}};           ///< A unit vector out of that ground, or zero.
    std::size_t ground_index = 0;             ///< The ground's index.
    VecN<N, T> ground_velocity{T{0}};         ///< Of the ground under it.
    ShortList<BasicSurface<T, N>> surfaces{}; ///< Each shape that it met, with its ground.

    THWACK_INLINE friend bool operator==(const BasicWalk&, const BasicWalk&) = default;
};

using SlideOptions = BasicSlideOptions<float>;
using WalkOptions = BasicWalkOptions<float>;
using WalkOptions2D = BasicWalkOptions<float, 2>;
using Slide = BasicSlide<float>;
using Slide2D = BasicSlide<float, 2>;
using Walk = BasicWalk<float>;
using Walk2D = BasicWalk<float, 2>;

/// A `Slide` in the plane.
template <Scalar T>
using BasicSlide2D = BasicSlide<T, 2>;

namespace detail::inline THWACK_ISA {

inline constexpr double angle_error = 0x1p-16; ///< Radians by which rounding may tilt a game's ramp or velocity.
inline constexpr double least_lean = 0x1p-10;  ///< Radians from upright. A surface that leans less holds nothing up.

/// `walk`, as a series of strides. Each is a slide, then a step up if that was blocked, then a drop to the ground.
template <int N, Scalar T>
struct Walker {
    struct Ground {
        Plane contact;
        Vec3d normal;  ///< At an edge, that of the surface above it.
        double height; ///< Along `up`.
    };

    Body<N, T>& mover;
    Vec3d up;
    double least_cosine, step_height;
    std::optional<Ground> ground{};

    [[nodiscard]] Vec3d level(const Vec3d& v) const noexcept { return v - up * dot(up, v); }
    [[nodiscard]] double feet() const noexcept { return dot(mover.center(), up) - mover.reach_along(up); }
    [[nodiscard]] bool is_flat(const Vec3d& normal) const noexcept { return dot(normal, up) >= least_cosine; }
    [[nodiscard]] bool is_wall(const Plane& plane) const { return !is_flat(plane.normal) && !is_flat(-plane.normal); }
    [[nodiscard]] double rise(const Vec3d& normal) const noexcept { return length(level(normal)) / dot(normal, up); }

    /// The part of a velocity along the ground, clipped as if each wall stood upright, so that none can be climbed.
    [[nodiscard]] std::optional<Vec3d> pace(const Vec3d& wanted, const Planes& planes) const noexcept {
        if (planes.count == 0) return level(wanted);
        Planes upright;
        for (const Plane& plane : planes) {
            const Vec3d normal = level(plane.normal);
            if (is_wall(plane)) upright.add({.normal = normal / length(normal), .velocity = plane.velocity});
        }
        return clipped(level(wanted), upright);
    }

    /// Slides, keeping that pace over any ground.
    Vec3d move(const Vec3d& velocity, double until, Planes& planes) {
        return mover.move(velocity, until, 0, planes, [this](const Vec3d& wanted, const Planes& met) {
            const std::optional<Vec3d> along = pace(wanted, met);
            if (!along) return along;
            double climb = dot(wanted, up);
            for (const Plane& plane : met) {
                const double closing = dot(plane.normal, plane.velocity - *along);
                if (is_flat(plane.normal)) climb = larger(climb, closing / dot(plane.normal, up));
            }
            return clipped(*along + up * climb, met);
        });
    }

    /// The top of a shape just past the point of contact, if that is no more than a step above `height`.
    [[nodiscard]] std::optional<Ground> top_of(const Plane& contact, double height) const noexcept {
        const Solid<double> shape = mover.shape_at(contact.index, mover.now.time);
        const BoxFrame frame = frame_of(shape.core);
        const double skin = mover.skin(), reach = step_height + 4 * skin;
        const Vec3d inner = larger(frame.half - 4 * skin * frame.scale, Vec3d(0));
        const Vec3d below = level(point_to_world(frame, clamped_to(inner, point_to_local(frame, contact.point))));
        BasicHit<double> hit;
        const BasicSweptSphere<double> probe{below + up * (height + reach), below + up * (feet() - reach), skin};
        if (!find_hit(probe, shape, hit) || hit.started_inside) return std::nullopt;
        return Ground{contact, hit.normal, dot(hit.point, up)};
    }

    /// Drops by up to `distance` and returns the ground there, if there is any. A round body on the edge of a step has
    /// a steep contact, so that is judged by the surface above it.
    std::optional<Ground> drop(double distance) {
        // The tick's first look is the wider, so that rounding cannot take a body off the edge that it ended on.
        const auto hit = mover.cast(up * -distance, 0, mover.now.time == 0 ? Stop::early : Stop::at_core);
        if (!hit) return std::nullopt;
        mover.now.offset -= up * (distance * hit->reached);
        const double height = dot(hit->point, up);
        if (is_flat(hit->normal)) return Ground{*hit, hit->normal, height};
        // A contact at right angles to that surface is on a steep slope, beside a seam.
        const auto top = height - feet() <= 2 * step_height ? top_of(*hit, height) : std::nullopt;
        return top && is_flat(top->normal) && dot(top->normal, hit->normal) > least_lean ? top : std::nullopt;
    }

    /// Sets `ground` to what the body is on, or lands on within `distance`. With none the body stays where it is.
    bool land(double distance, Returns<bool, const Ground&> auto accept) {
        const Vec3d before = mover.now.offset;
        ground = drop(distance + step_height / 64 + 8 * mover.skin()); // Mending a graze may lift it that far.
        if (ground && accept(*ground)) return true;
        ground.reset();
        mover.now.offset = before;
        return false;
    }

    /// A stride from the ground. Returns the pace that is left.
    Vec3d stride(const Vec3d& own, double until) {
        const auto start = mover.now;
        const Ground from = *ground;
        const double span = until - start.time, run = length(own) * span, skin = mover.skin(), foot = feet();
        const Vec3d carry = mover.velocity_of(from.contact, span);
        const double base = from.height + dot(carry, up) * span;
        const auto follow_down = [&](double highest) {
            const double risen = larger(dot(mover.now.offset - start.offset - carry * span, up), 0);
            const double steepest = smaller(std::sqrt(1 - square(least_cosine)) / least_cosine, max_mover_steps);
            return land(risen + step_height + run * steepest, [&](const Ground& to) {
                const double slope = run * larger(rise(from.normal), rise(to.normal)) + 2 * skin;
                return to.height - base <= highest + slope && base - to.height <= step_height + slope;
            });
        };

        Planes planes;
        move(own + carry, until, planes);
        const auto pace_left = [&] { return pace(own + carry, planes).value_or(level(carry)) - level(carry); };
        const Vec3d left = pace_left();
        double needed = 0;
        for (const Plane& plane : planes) {
            if (const auto top = is_wall(plane) && run > negligible ? top_of(plane, base) : std::nullopt)
                needed = larger(needed, smaller(top->height - foot, step_height));
        }
        // The least rise goes first, since a full step might not fit under a lintel.
        const auto slid = mover.now;
        for (const double height : {needed, step_height}) {
            if (needed <= 0) break;
            mover.now = start;
            const auto ceiling = mover.cast(up * (height + 2 * skin), 0);
            mover.now.offset += up * ((height + 2 * skin) * (ceiling ? ceiling->reached : 1));
            // However slow the body is, it must get far enough over the edge for its core to land.
            move(own * larger(6 * skin / run, 1) + carry, until, planes = {});
            if (dot(mover.now.offset - slid.offset, own) > skin / 2 * length(own) && follow_down(step_height))
                return pace_left();
        }
        mover.now = slid;
        follow_down(largest<double>);
        return left;
    }

    /// Plays the tick, and leaves in `velocity` what is left of it. Returns `stuck`.
    [[nodiscard]] bool walk(Vec3d& velocity) {
        const Vec3d own = level(velocity);
        Vec3d left = own;
        double climb = dot(velocity, up);
        const double rounding = length(velocity) * angle_error;
        const auto lift = [&](auto& on) { return larger(dot(mover.velocity_of(on.contact, 1), up), 0); };

        // A stride is short enough to meet each stair.
        const double strides = length(own) / larger(step_height / 2, mover.thickness() / 4);
        const bool stuck = mover.play_tick(velocity, strides, [&](double until) {
            if (mover.now.time == 0) {
                land(0, [&](const Ground& on) {
                    if (climb <= rounding) return true;
                    // A jump from a rising lift starts at the lift's speed.
                    if (on.contact.reached == 0) climb += lift(on);
                    return false;
                });
            }
            if (ground) {
                left = stride(own, until);
                if (ground) climb = smaller(climb, 0);
                return;
            }
            Planes planes;
            const double rate = dot(move(own + up * climb, until, planes), up);
            left = pace(own, planes).value_or(Vec3d(0));
            land(0, [&](const Ground& on) { return climb <= lift(on) + rounding; });
            if (planes.count > 0) climb = climb < 0 && rate > climb * parallel ? 0 : smaller(climb, rate);
        });
        velocity = ground ? left : left + up * climb;
        if (ground) mover.note({ground->normal, 0, ground->contact.index});
        return stuck;
    }
};

/// What `slide` and `walk` share: their arguments in the solver's terms, and its answers in the game's.
template <int N, Scalar T>
struct Tick {
    Solid<double> body;
    Vec3d velocity;
    double dt;

    [[nodiscard]] Validity validity() const noexcept {
        const Validity parts = body.validity(N) & number<"velocity">(velocity) & non_negative<"dt">(dt);
        if (!parts.valid) return parts;
        return number<"the end of the move">(2 * (length(body.core.center) + size_of<N>(body) + length(velocity) * dt));
    }

    template <GameStruct S, IndexFilter Accept>
    [[nodiscard]] Body<N, T> mover(const IndexData<T>& index, const S& solid, Accept& accept) const noexcept {
        const Filter filter = narrowed(filter_of(solid), accept);
        const bool in_float = std::same_as<T, float> || std::same_as<ShapePrecision<S>, float>;
        return {index, filter, index.rewind(static_cast<T>(dt)), body, id_of(solid), length(velocity) * dt, in_float};
    }

    static auto rounded(const Vec3d& v) noexcept { return lowered<N>(saturated<T>(v)); }

    /// From units a tick to units a second. `same` stands for a velocity that nothing changed.
    [[nodiscard]] auto per_second(const Vec3d& travel, const Vec3d& same) const noexcept {
        return rounded(travel == same * dt || dt < negligible ? same : travel / dt);
    }

    static ShortList<BasicSurface<T, N>> surfaces(const Body<N, T>& mover) noexcept {
        ShortList<BasicSurface<T, N>> list;
        for (const HalfSpace& met : mover.now.met) list.add({met.index, rounded(met.normal)});
        return list;
    }
};

} // namespace detail::inline THWACK_ISA

/// Moves a body by velocity * dt, and slides it along the shapes that it meets. It replaces the game's own move, so the
/// body is given where it starts the tick. It never crosses a shape that it began clear of. It is pushed out of what it
/// starts in, and by shapes that move. Braces stand for `{center, radius}`.
template <Scalar T, int N, SolidLike S = detail::BracedBall<N, T>, VectorLike V = VecN<N, T>, IndexFilter F = AcceptAll>
[[nodiscard]] THWACK_API BasicSlide<T, N> slide(const SpatialIndex<T, N>& index, const S& body, const V& velocity,
                                                Number auto dt, const BasicSlideOptions<T>& options = {},
                                                F accept = {}) {
    using namespace detail;
    const Tick<N, T> tick{detail::solid_of<N, double>(body), detail::lifted_point<N, double>(velocity), to_double(dt)};
    if (!check_input(tick.validity() & options.validity(), "slide")) return {.stuck = true};
    auto mover = tick.mover(IndexAccess::data(index), body, accept);
    Vec3d travel = tick.velocity * tick.dt;
    const auto stride = [&](double until) { travel = mover.slide(travel, until, to_double(options.bounce)); };
    const bool stuck = mover.play_tick(travel, 1, stride);
    const auto& [offset, time, met, last] = mover.now;
    const auto speed = tick.per_second(travel, tick.velocity), normal = tick.rounded(last.normal);
    return {tick.rounded(offset), speed, met.count, normal, met.empty() ? 0 : last.index, stuck, tick.surfaces(mover)};
}

/// `slide` among the shapes that `accept` allows, with no bounce.
template <Scalar T, int N, SolidLike S = detail::BracedBall<N, T>, VectorLike V = VecN<N, T>, IndexFilter F>
[[nodiscard]] THWACK_API BasicSlide<T, N> slide(const SpatialIndex<T, N>& index, const S& body, const V& velocity,
                                                Number auto dt, F accept) {
    return thwack::slide(index, body, velocity, dt, {}, accept);
}

/// `slide` for a body with weight; the game adds gravity to its velocity. On ground it keeps its pace, follows slopes
/// and steps, and rides what moves. It leaves the ground when its velocity has a part along `up`.
template <Scalar T, int N, SolidLike S = detail::BracedBall<N, T>, VectorLike V = VecN<N, T>, IndexFilter F = AcceptAll>
[[nodiscard]] THWACK_API BasicWalk<T, N> walk(const SpatialIndex<T, N>& index, const S& body, const V& velocity,
                                              Number auto dt, const BasicWalkOptions<T, N>& options = {},
                                              F accept = {}) {
    using namespace detail;
    const Tick<N, T> tick{detail::solid_of<N, double>(body), detail::lifted_point<N, double>(velocity), to_double(dt)};
    if (!check_input(tick.validity() & options.validity(), "walk")) return {.stuck = true};
    auto mover = tick.mover(IndexAccess::data(index), body, accept);
    Vec3d up = detail::lifted_point<N, double>(options.up), travel = tick.velocity * tick.dt;
    up /= detail::length(up);
    // A ramp that is built at exactly the steepest slope is ground, however it was rounded. An upright wall never is.
    const double least_cosine = larger(cos_sin(static_cast<double>(options.max_slope)).x - angle_error, least_lean);
    const double step = options.step_height ? static_cast<double>(*options.step_height) : mover.reach_along(up) * 2 / 5;
    Walker<N, T> walker{mover, up, least_cosine, step};
    const bool stuck = walker.walk(travel);
    BasicWalk<T, N> moved{tick.rounded(mover.now.offset), tick.per_second(travel, tick.velocity), stuck};
    if (const auto& ground = walker.ground) {
        moved.grounded = true;
        moved.ground_normal = tick.rounded(ground->normal);
        moved.ground_index = ground->contact.index;
        moved.ground_velocity = tick.per_second(mover.velocity_of(ground->contact, shortest_span), Vec3d(0));
    }
    moved.surfaces = tick.surfaces(mover);
    return moved;
}

/// `walk` among the shapes that `accept` allows, with the default options.
template <Scalar T, int N, SolidLike S = detail::BracedBall<N, T>, VectorLike V = VecN<N, T>, IndexFilter F>
[[nodiscard]] THWACK_API BasicWalk<T, N> walk(const SpatialIndex<T, N>& index, const S& body, const V& velocity,
                                              Number auto dt, F accept) {
    return thwack::walk(index, body, velocity, dt, {}, accept);
}

} // namespace thwack
