// The time of impact of a turning blade and a moving enemy, by conservative advancement (Mirtich, "Impulse-based
// Dynamic Simulation of Rigid Body Systems", 1996).
//
// A ray cast first finds when the enemy is in the ring that the blades turn in. In that time, it touches a spoke when
// its centre is in a half strip, and an orb when its centre is in a disc. It can enter a shield only through an edge,
// and it touches an edge when its centre is in a capsule.
//
// Those regions are convex and fixed in the blade's frame, so an enemy outside one must first close the gap to the
// tangent line at the closest point. Its speed and a bound on its acceleration give the soonest that it could, and it
// is safe to step that far. The steps converge quadratically on a contact, and pass a near miss in a few dozen.
#pragma once

#include "thwack/orbit/swing.hpp"

#include <array>
#include <cmath>
#include <optional>

namespace thwack::detail::inline THWACK_ISA {

/// Bit k stands for blade k.
using BladeMask = std::uint64_t;

/// A blade's shape, in a frame whose origin is the pivot and whose x axis bisects the blade.
/// It touches an enemy only if hole <= distance + radius, and distance - radius <= reach.
///
/// An orb and a shield are each an annular sector grown by `size`: an orb's sector is a point. The functions that take
/// an `edge` are for those two. It is the sector's `WedgeFrame::edge`, so it may stand for a whole tick's sweep.
struct BladeShape {
    bool is_spoke;
    double inner, outer; ///< The sector's radii.
    double size;         ///< `blade_size`.
    double hole, reach;

    template <Scalar T>
    explicit BladeShape(const BasicSwing<T>& swing) noexcept
        : is_spoke(swing.blade == Blade::spoke), inner(static_cast<double>(inner_radius_of(swing))),
          outer(static_cast<double>(swing.orbit_radius)), size(static_cast<double>(swing.blade_size)),
          hole(is_spoke ? static_cast<double>(swing.inner_radius) : inner - size),
          reach(is_spoke ? static_cast<double>(detail::reach_of(swing)) : outer + size) {}

    /// Whether an enemy at `offset` from the pivot touches the ring that the blade would sweep in a whole turn.
    [[nodiscard]] bool ring_touches(const Vec2<double>& offset, double radius) const noexcept {
        const double squared = detail::length_squared(offset);
        return square(larger(hole - radius, 0)) <= squared && squared <= square(reach + radius);
    }

    /// Whether an enemy that passes `ring_touches` touches the grown sector: it is between the edges, or close to one.
    [[nodiscard]] bool sector_touches(const Vec2<double>& edge, const Vec2<double>& local,
                                      double radius) const noexcept {
        const Vec2<double> from_edge = edge_frame(edge, local);
        const double along = from_edge.x - clamped(from_edge.x, inner, outer);
        return from_edge.y <= 0 || square(along) + square(from_edge.y) <= square(size + radius);
    }

    /// The point of the grown sector that is closest to `local`.
    [[nodiscard]] Vec2<double> closest_point(const Vec2<double>& edge, const Vec2<double>& local) const noexcept {
        const Vec2<double> from_edge = edge_frame(edge, local);
        const double distance = detail::length(local);
        Vec2<double> on_sector{inner, 0};
        if (from_edge.y > 0) {
            on_sector = Vec2<double>{edge.x, local.y < 0 ? -edge.y : edge.y} * clamped(from_edge.x, inner, outer);
        } else if (distance > 0) {
            on_sector = local / distance * clamped(distance, inner, outer);
        }
        return on_sector + spark_offset(local - on_sector, detail::length(local - on_sector), size);
    }

    /// A point's distance along the nearer edge, and out from it.
    [[nodiscard]] static Vec2<double> edge_frame(const Vec2<double>& edge, const Vec2<double>& local) noexcept {
        return to_local(edge, {local.x, std::abs(local.y)});
    }
};

/// An enemy's straight path through a tick, relative to the pivot.
struct OrbitMotion {
    Vec2<double> end;      ///< The offset at the end of the tick, even if the swing finished sooner.
    Vec2<double> velocity; ///< In units a second.
    double radius;
};

/// The contacts in the latest tick of a valid swing.
template <Scalar T>
class ContactSearch {
public:
    ContactSearch(const BasicSwing<T>& swing, const Vec2<T>& pivot) noexcept
        : motion_(swing), blade_(swing), tick_{swing.previous_age, smaller(swing.age, motion_.end())}, dt_(swing.dt),
          width_(width_of(swing)), pivot_(pivot) {
        if (swing.blade == Blade::shield) edge_ = WedgeFrame<double>(width_).edge();
    }

    [[nodiscard]] const BladeShape& blade() const noexcept { return blade_; }
    [[nodiscard]] const SwingMotion& motion() const noexcept { return motion_; }

    /// The `WedgeFrame::edge` of an orb or a shield at one instant.
    [[nodiscard]] const Vec2<double>& edge() const noexcept { return edge_; }

    /// Where blade `k` points at `age`.
    [[nodiscard]] Vec2<double> axis(std::size_t k, double age) const noexcept {
        return cos_sin(motion_.start(k) + motion_.angle(age));
    }

    /// The seconds from `age` to the end of the tick, which is when the game's positions apply.
    [[nodiscard]] double time_to_tick_end(double age) const noexcept { return dt_ - (age - tick_.from); }

    /// The first age, from `from` on, at which an enemy touches blade `k`.
    [[nodiscard]] std::optional<double> first_contact(std::size_t k, OrbitMotion path, double from) noexcept {
        if (!blade_.is_spoke) path.radius += skin(path);
        const Ages in_reach = within(blade_.reach + path.radius, path);
        const Ages open{larger(from, larger(tick_.from, in_reach.from)), smaller(tick_.to, in_reach.to)};

        const double hole = (blade_.is_spoke ? blade_.hole * (1 - slack) : blade_.hole) - path.radius;
        const Ages in_hole = hole > 0 ? within(hole, path) : empty;
        if (in_hole.from > in_hole.to) return in_ring(k, path, open);
        const auto inward = in_ring(k, path, {open.from, smaller(open.to, in_hole.from)});
        return inward ? inward : in_ring(k, path, {larger(open.from, in_hole.to), open.to});
    }

private:
    /// An interval of a swing's age, in seconds. It is empty unless from <= to.
    struct Ages {
        double from, to;
    };

    /// The points within `rounding` of the box from (low, -half_height) to (high, half_height).
    struct Region {
        double low, high, half_height, rounding;

        /// From the box's closest point to `p`.
        [[nodiscard]] Vec2<double> outside(const Vec2<double>& p) const noexcept {
            return {p.x - clamped(p.x, low, high), p.y - clamped(p.y, -half_height, half_height)};
        }
    };

    struct Pose {
        Vec2<double> axis;
        double rate, max_acceleration; ///< As in `MotionSample`.
    };

    static constexpr double slack = larger(angular_slack<T>, 1e-9); ///< The tolerance, over the distance.
    static constexpr Ages empty{unbounded, -unbounded};

    /// Positions are rounded, so one tick's path does not quite begin where the last one's ended. An orb or a shield is
    /// grown by more than that gap, or else a bullet could slip through one of no thickness.
    [[nodiscard]] double skin(const OrbitMotion& path) const noexcept {
        const auto bound = [](const Vec2<double>& v) { return std::abs(v.x) + std::abs(v.y); };
        const double extent = bound(pivot_) + bound(path.velocity) * dt_;
        return slack * (blade_.reach + path.radius) + 2 * static_cast<double>(epsilon<T>) * extent;
    }

    [[nodiscard]] Vec2<double> offset_at(const OrbitMotion& path, double age) const noexcept {
        return path.end - path.velocity * time_to_tick_end(age);
    }

    /// When an enemy's centre is within `limit` of the pivot. It is a ray cast against a circle (Ericson, Real-Time
    /// Collision Detection, 5.3.2).
    [[nodiscard]] Ages within(double limit, const OrbitMotion& path) const noexcept {
        const double speed = detail::length(path.velocity);
        if (speed == 0) return detail::length(path.end) <= limit ? Ages{-unbounded, unbounded} : empty;

        const Vec2<double> local = to_local(path.velocity / speed, path.end);
        if (std::abs(local.y) > limit) return empty;
        const double half_chord = std::sqrt((limit - local.y) * (limit + local.y));
        const double tick_end = tick_.from + dt_;
        return {tick_end - (local.x + half_chord) / speed, tick_end - (local.x - half_chord) / speed};
    }

    /// The first contact in an interval that the enemy spends in the ring.
    [[nodiscard]] std::optional<double> in_ring(std::size_t k, const OrbitMotion& path, Ages ages) noexcept {
        if (ages.from > ages.to) return std::nullopt;
        const double size = path.radius + blade_.size;
        if (blade_.is_spoke) return time_of_impact(k, 0, {0, unbounded, size, 0}, path, ages);
        const Region capsule{blade_.inner, blade_.outer, 0, size};
        if (width_ == 0) return time_of_impact(k, 0, capsule, path, ages);

        const Vec2<double> local = to_local(axis(k, ages.from), offset_at(path, ages.from));
        if (blade_.sector_touches(edge_, local, path.radius)) return ages.from;
        const double half_width = motion_.sign() * width_ / 2;
        const auto leading = time_of_impact(k, half_width, capsule, path, ages);
        const auto trailing = time_of_impact(k, -half_width, capsule, path, {ages.from, leading.value_or(ages.to)});
        return trailing ? trailing : leading;
    }

    /// The first of `ages` at which an enemy's centre is in a region whose x axis is `lead` radians from blade `k`.
    [[nodiscard]] std::optional<double> time_of_impact(std::size_t k, double lead, const Region& region,
                                                       const OrbitMotion& path, Ages ages) noexcept {
        const double start = motion_.start(k) + lead, max_rate = motion_.max_rate();
        const double speed = detail::length(path.velocity);
        const double max_distance = std::sqrt(larger(detail::length_squared(offset_at(path, ages.from)),
                                                     detail::length_squared(offset_at(path, ages.to))));
        const double max_speed = max_rate * max_distance + speed, tolerance = max_distance * slack;

        // Only a path that follows the blade just outside the tolerance can use up the steps. That counts as a contact.
        constexpr int max_steps = 4096;
        double age = ages.from;
        for (int steps = 0; steps < max_steps; ++steps) {
            const Pose now = age == tick_.from && lead == 0 ? first_pose(k) : pose(start, age);
            const Vec2<double> local = to_local(now.axis, offset_at(path, age)), outside = region.outside(local);
            const double distance = detail::length(outside), gap = distance - region.rounding;
            if (gap <= tolerance) break;

            // The Euler, centrifugal and Coriolis terms bound the acceleration in the blade's rotating frame. The
            // first-order step needs no such bound.
            const bool is_bounded = now.max_acceleration < unbounded;
            const double accel = (now.max_acceleration + square(max_rate)) * max_distance + 2 * max_rate * speed;
            const Vec2<double> velocity =
                to_local(now.axis, path.velocity) + Vec2<double>{local.y, -local.x} * now.rate;
            double step = ratio(gap, max_speed);
            if (is_bounded) step = larger(time_to_close(gap, detail::dot(outside, velocity) / distance, accel), step);
            if (age + step == age) break; // The step is below the precision of `age`.
            age += step;
            if (age > ages.to) return std::nullopt;

            // The enemy is within accel * step^2 / 2 of where its velocity leads, which often saves the last pose.
            const double spare = tolerance * 0.99 - accel * square(step) / 2;
            if (is_bounded && spare > 0 &&
                detail::length_squared(region.outside(local + velocity * step)) <= square(region.rounding + spare))
                break;
        }
        return age;
    }

    [[nodiscard]] Pose pose(double start, double age) const noexcept {
        const MotionSample now = motion_.sample(age);
        return {cos_sin(start + now.angle), now.rate, now.max_acceleration};
    }

    /// Blade `k` at the start of the tick, where most searches begin.
    [[nodiscard]] const Pose& first_pose(std::size_t k) noexcept {
        if ((posed_ >> k & 1U) == 0) first_poses_[k] = pose(motion_.start(k), tick_.from);
        posed_ |= BladeMask{1} << k;
        return first_poses_[k];
    }

    /// a / b for positive `a`, up to `unbounded`.
    [[nodiscard]] static double ratio(double a, double b) noexcept {
        return a * (1 / unbounded) < b ? a / b : unbounded;
    }

    /// The positive root h of gap + rate*h - accel*h^2/2, in whichever form avoids cancellation (Numerical
    /// Recipes, 5.6).
    [[nodiscard]] static double time_to_close(double gap, double rate, double accel) noexcept {
        const double root = std::sqrt(square(rate) + 2 * accel * gap);
        return rate > 0 ? ratio(root + rate, accel) : ratio(2 * gap, root - rate);
    }

    SwingMotion motion_;
    BladeShape blade_;
    Ages tick_; ///< It ends early if the swing finishes.
    double dt_, width_;
    Vec2<double> pivot_;
    Vec2<double> edge_{1, angular_slack<double>};
    BladeMask posed_ = 0; ///< The blades whose first pose is known.
    std::array<Pose, max_blades> first_poses_;
};

} // namespace thwack::detail::inline THWACK_ISA
