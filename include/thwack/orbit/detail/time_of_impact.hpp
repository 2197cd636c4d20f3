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

#include "thwack/geometry/detail/time_of_impact.hpp"
#include "thwack/geometry/sector.hpp"
#include "thwack/orbit/swing.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The velocity of a ship or enemy now at `end`: its move from `previous_position` over `dt`, or else its `velocity`.
template <Scalar T, GameStruct E>
THWACK_INLINE Vec2d velocity_in_tick(const E& entity, [[maybe_unused]] Vec2<T> end, [[maybe_unused]] double dt) {
    if constexpr (HasPreviousPosition<E>) {
        constexpr double least_dt = 1e-30; // Seconds. Nothing moves in a shorter tick, so no velocity overflows.
        const Vec2d previous(detail::point_from<2, T>(THWACK_MEMBER(entity, previous_position)));
        return (Vec2d(end) - previous) * ((dt > least_dt ? 1 : 0) / larger(dt, least_dt));
    } else {
        return Vec2d(detail::travel_of<2, T>(entity, 1));
    }
}

/// Checks a swing, and the path of the ship that it turns about.
template <Scalar T>
THWACK_INLINE Validity validate_on(const BasicSwing<T>& swing, Vec2<T> pivot, Vec2d velocity) noexcept {
    return swing.validity() & number<"the ship's position">(pivot) & number<"the ship's velocity">(velocity) &
           number<"where the ship came from">(Vec2d(pivot) - velocity * swing.dt);
}

/// |x| + |y|, which is at least the length.
inline double length_bound(const Vec2d& v) noexcept {
    return std::abs(v.x) + std::abs(v.y);
}

using BladeMask = std::uint64_t; ///< Bit k stands for blade k.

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

    explicit BladeShape(const HasBlades auto& swing) noexcept
        : is_spoke(swing.blade == Blade::spoke), inner(to_double(inner_radius_of(swing))),
          outer(to_double(swing.orbit_radius)), size(to_double(swing.blade_size)),
          hole(is_spoke ? to_double(swing.inner_radius) : inner - size),
          reach(is_spoke ? to_double(detail::reach_of(swing)) : outer + size) {}

    /// Whether an enemy that touches the ring touches the grown sector: it is between the edges, or close to one.
    [[nodiscard]] bool sector_touches(const Vec2d& edge, const Vec2d& local, double radius) const noexcept {
        const Vec2d gap = gap_from_edge({inner, outer, edge}, local);
        return gap.y <= 0 || length_squared(gap) <= square(size + radius);
    }

    /// The point of the grown sector that is closest to `local`.
    [[nodiscard]] Vec2d closest_point(const Vec2d& edge, const Vec2d& local) const noexcept {
        const Vec2d from_edge = to_local(edge, {local.x, std::abs(local.y)});
        const double distance = length(local);
        Vec2d on_sector{inner, 0};
        if (from_edge.y > 0) {
            on_sector = Vec2d{edge.x, local.y < 0 ? -edge.y : edge.y} * clamped(from_edge.x, inner, outer);
        } else if (distance > 0) {
            on_sector = local / distance * clamped(distance, inner, outer);
        }
        return on_sector + clamp_length(local - on_sector, size);
    }
};

/// An enemy's straight path through a tick, relative to the pivot.
struct OrbitMotion {
    Vec2d end;      ///< The offset at the end of the tick, even if the swing finished sooner.
    Vec2d velocity; ///< In units a second.
    double radius;

    friend bool operator==(const OrbitMotion&, const OrbitMotion&) = default;
};

using Ages = Interval; ///< Of a swing's age, in seconds.

/// Where one edge of a blade is at one instant.
struct EdgePose {
    double start; ///< The angle at which it started.
    MotionSample now;
    Vec2d axis;

    void aim() noexcept { axis = cos_sin(start + now.angle); }
};

/// The search for the first of `ages` at which an enemy touches one edge of a blade.
struct ContactSearch {
    OrbitMotion path;
    Ages ages;                    ///< `from` is the age that it has reached.
    double half_height, rounding; ///< Its centre must come within `rounding` of a box along the edge, this high.
    double speed, max_distance;   ///< The enemy's, over all the ages.
    EdgePose pose;                ///< At `ages.from`.

    [[nodiscard]] double contact() const noexcept { return ages.is_empty() ? unbounded : ages.from; }
};

/// The blades of a valid swing, as they turn through the latest tick.
template <Scalar T>
class TurningBlades {
public:
    static constexpr std::size_t max_searches = 32; ///< In one `solve`.

    SwingMotion motion;
    BladeShape blade;
    Ages tick; ///< It ends early if the swing finishes.
    double dt;
    Vec2d edge{1, angular_slack<double>}; ///< The `WedgeFrame::edge` of an orb or a shield at one instant.

    TurningBlades(const BasicSwing<T>& swing, const Vec2<T>& pivot) noexcept
        : motion(swing), blade(swing), tick{swing.previous_age, smaller(swing.age, motion.end)}, dt(swing.dt),
          width_(width_of(swing)), pivot_(pivot) {
        if (swing.blade == Blade::shield) edge = WedgeFrame<double>(width_).edge;
    }

    /// Keeps only the last `seconds` of the tick, and says whether the swing lasts into them. If they are too few to
    /// tell ages apart, the blades instead stand for one second where they end the tick.
    [[nodiscard]] bool keep_last(double seconds) noexcept {
        constexpr double resolution = 1e-12; // Of the age.
        tick.from += larger(dt - seconds, 0);
        dt = smaller(dt, seconds);
        if (tick.from >= motion.end) return false;
        if (dt > (1 + tick.from) * resolution) return true;
        motion.hold_at(tick.from);
        tick = {0, dt = 1};
        return true;
    }

    /// False only if an enemy is out of reach all through the tick.
    [[nodiscard]] bool may_reach(const OrbitMotion& path) const noexcept {
        const double reach = blade.reach + path.radius + skin(path) + length_bound(path.velocity) * dt;
        return length_squared(path.end) * nearly <= square(reach);
    }

    /// Where blade `k` points at `age`.
    [[nodiscard]] Vec2d axis(std::size_t k, double age) const noexcept {
        return cos_sin(motion.start(k) + motion.angle(age));
    }

    /// The seconds from `age` to the end of the tick, which is when the game's positions apply.
    [[nodiscard]] double time_to_tick_end(double age) const noexcept { return dt - (age - tick.from); }

    [[nodiscard]] Vec2d offset_at(const OrbitMotion& path, double age) const noexcept {
        return path.end - path.velocity * time_to_tick_end(age);
    }

    /// The first age, from `from` on, at which an enemy touches blade `k`; or `unbounded` if it does not in this tick.
    double first_contact(std::size_t k, const OrbitMotion& path, double from) noexcept {
        const double radius = path.radius + skin(path);
        for (const Ages ages : in_ring(path, radius, from)) {
            if (ages.is_empty()) continue;
            const Vec2d start = offset_at(path, ages.from);
            if (width_ > 0 && blade.sector_touches(edge, to_local(axis(k, ages.from), start), radius)) return ages.from;
            double contact = unbounded;
            for (const double side : {1, -1}) { // The leading edge, and then a shield's trailing one.
                ContactSearch search;
                const Ages sooner{ages.from, smaller(ages.to, contact)};
                begin_at(search, k, side * motion.sign * width_ / 2, path, radius, sooner);
                solve(&search, 1);
                contact = smaller(search.contact(), contact);
                if (width_ == 0) break;
            }
            if (contact < unbounded) return contact;
        }
        return unbounded;
    }

    /// Begins `first_contact`, for `solve` to finish, unless that would take more than one search.
    [[nodiscard]] THWACK_INLINE bool begin(ContactSearch& search, std::size_t k, const OrbitMotion& path, double from) {
        if (width_ > 0) return false;
        const double radius = path.radius + skin(path);
        const auto [inward, outward] = in_ring(path, radius, from);
        begin_at(search, k, 0, path, radius, inward.is_empty() ? outward : inward);
        return inward.is_empty() || outward.is_empty();
    }

    /// Runs searches to their ends. They take each stage together, so that their divisions and roots overlap.
    void solve(ContactSearch* searches, std::size_t total) const noexcept {
        std::array<ContactSearch*, max_searches> running;
        std::size_t count = 0;
        for (std::size_t i = 0; i < total; ++i) {
            running[count] = &searches[i];
            count += searches[i].ages.is_empty() ? 0U : 1U;
        }
        // Only a path that follows the blade just outside the tolerance can use up the steps. That counts as a contact.
        constexpr int max_steps = 4096;
        for (int steps = 0; count > 0 && steps < max_steps; ++steps) {
            for (std::size_t i = 0, all = std::exchange(count, 0); i < all; ++i) {
                ContactSearch* const search = running[count] = running[i];
                count += step(*search) ? 1U : 0U;
            }
            for (std::size_t i = 0; i < count; ++i) running[i]->pose.now = motion.sample(running[i]->ages.from);
            for (std::size_t i = 0; i < count; ++i) running[i]->pose.aim();
        }
    }

private:
    static constexpr double slack = larger(angular_slack<T>, 1e-9); ///< The tolerance, over the distance.
    static constexpr double nearly = 0.99; ///< Shrinks a bound by more than rounding, before a short cut relies on it.
    static constexpr Ages no_ages{unbounded, -unbounded}, all_ages{-unbounded, unbounded};

    /// Positions are rounded, so one tick's path does not quite begin where the last one's ended. An orb or a shield is
    /// grown by more than that gap, or else a bullet could slip through one of no thickness.
    [[nodiscard]] double skin(const OrbitMotion& path) const noexcept {
        if (blade.is_spoke) return 0;
        const double extent = length_bound(pivot_) + length_bound(path.velocity) * dt;
        return slack * (blade.reach + path.radius) + 2 * to_double(epsilon<T>) * extent;
    }

    /// When an enemy's centre is within `limit` of the pivot (Ericson, Real-Time Collision Detection, 5.3.2).
    [[nodiscard]] Ages within(double limit, const OrbitMotion& path) const noexcept {
        const double speed = length(path.velocity);
        if (speed == 0) return length(path.end) <= limit ? all_ages : no_ages;
        const Vec2d local = to_local(path.velocity / speed, path.end);
        if (std::abs(local.y) > limit) return no_ages;
        const double half_chord = std::sqrt((limit - local.y) * (limit + local.y)), tick_end = tick.from + dt;
        return {tick_end - (local.x + half_chord) / speed, tick_end - (local.x - half_chord) / speed};
    }

    /// When in this tick, from `from` on, an enemy touches the ring: before it enters the hole, and after it leaves.
    [[nodiscard]] THWACK_INLINE std::array<Ages, 2> in_ring(const OrbitMotion& path, double radius, double from) const {
        Ages open{larger(from, tick.from), tick.to};
        const double reach = blade.reach + radius, room = reach * nearly - length_bound(path.velocity) * dt;
        if (length_squared(path.end) >= room * std::abs(room)) {
            const Ages in_reach = within(reach, path);
            open = {larger(open.from, in_reach.from), smaller(open.to, in_reach.to)};
        }
        const double hole = (blade.is_spoke ? blade.hole * (1 - slack) : blade.hole) - radius;
        const Ages in_hole = hole > 0 ? within(hole, path) : no_ages;
        if (in_hole.is_empty()) return {open, no_ages};
        return {Ages{open.from, smaller(open.to, in_hole.from)}, Ages{larger(open.from, in_hole.to), open.to}};
    }

    /// Begins a search against the edge that is `lead` radians from blade `k`.
    THWACK_INLINE void begin_at(ContactSearch& search, std::size_t k, double lead, const OrbitMotion& path,
                                double radius, Ages ages) noexcept {
        search.path = path;
        search.ages = ages;
        if (ages.is_empty()) return;
        const auto squared = [&](double age) { return length_squared(offset_at(path, age)); };
        search.half_height = blade.is_spoke ? radius + blade.size : 0;
        search.rounding = blade.is_spoke ? 0 : radius + blade.size;
        search.speed = length(path.velocity);
        search.max_distance = std::sqrt(larger(squared(ages.from), squared(ages.to)));

        // Most searches begin with the tick, so that pose of each blade is computed once.
        const bool is_shared = ages.from == tick.from && lead == 0;
        if (is_shared && (posed_ >> k & 1U) != 0) {
            search.pose = first_poses_[k];
            return;
        }
        search.pose.start = motion.start(k) + lead;
        search.pose.now = motion.sample(ages.from);
        search.pose.aim();
        if (is_shared) first_poses_[k] = search.pose;
        posed_ |= BladeMask{is_shared} << k;
    }

    /// Advances a search as far as is safe, and says whether it must go on.
    [[nodiscard]] THWACK_INLINE bool step(ContactSearch& search) const noexcept {
        auto& [path, ages, half_height, rounding, speed, max_distance, pose] = search;
        const auto from_box = [&, height = half_height](const Vec2d& p) {
            return Vec2d{p.x - clamped(p.x, low_, high_), p.y - clamped(p.y, -height, height)};
        };
        const auto& [start, now, axis] = pose;
        const Vec2d local = to_local(axis, offset_at(path, ages.from)), outside = from_box(local);
        const double distance = length(outside), gap = distance - rounding;
        const double tolerance = max_distance * slack, max_rate = motion.max_rate;
        if (gap <= tolerance) return false;

        // Euler, centrifugal and Coriolis terms bound the acceleration in the blade's frame, for a second-order step.
        const bool is_bounded = now.max_acceleration < unbounded;
        const double accel = (now.max_acceleration + square(max_rate)) * max_distance + 2 * max_rate * speed;
        const Vec2d velocity = to_local(axis, path.velocity) + Vec2d{local.y, -local.x} * now.rate;
        double h = gap / larger(max_rate * max_distance + speed, negligible);
        if (is_bounded) h = larger(time_to_close(gap, -dot(outside, velocity) / distance, accel, unbounded), h);
        const double before = std::exchange(ages.from, ages.from + h);
        if (ages.from == before || ages.is_empty()) return false; // No change is a step below the precision of the age.

        // The enemy is within accel * h^2 / 2 of where its velocity leads, which often proves the contact.
        const double spare = rounding + tolerance * nearly - accel * square(h) / 2;
        return !is_bounded || length_squared(from_box(local + velocity * h)) >= spare * std::abs(spare);
    }

    double width_;
    /// The ends of the box along an edge.
    double low_ = blade.is_spoke ? 0 : blade.inner, high_ = blade.is_spoke ? unbounded : blade.outer;
    Vec2d pivot_;
    BladeMask posed_ = 0; ///< The blades whose pose at the start of the tick is known.
    std::array<EdgePose, max_blades> first_poses_;
};

} // namespace thwack::detail::inline THWACK_ISA
