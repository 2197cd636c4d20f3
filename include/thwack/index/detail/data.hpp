// What an index holds: a record and a motion for each element of the game's range, and the broad phase over their
// bounds. An element's index in that range is also its record's.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/sweep.hpp"

namespace thwack::detail {

/// How a struct says where it was when the tick began.
enum class MotionKind : std::uint8_t {
    none,
    velocity,
    previous_position, ///< Its `Motion::velocity` is then in units a tick.
    poses,             ///< It is a `Swept` solid. Its speed is in units a tick.
};

/// The `dt` of a call that has none, and sees only the end of the tick.
inline constexpr int instant = -1;

/// What a query multiplies a velocity and a spin by, to follow a solid back. The default sees the end of the tick.
template <Scalar T>
struct Rewind {
    T travel = 0, turn = 0;

    THWACK_INLINE static Rewind over(T dt, MotionKind kind) noexcept {
        return kind == MotionKind::none || dt < 0 ? Rewind{} : Rewind{kind == MotionKind::velocity ? dt : 1, dt};
    }
};

/// A `Solid` where it ends the tick, in rows that load as SIMD registers. In float it is one cache line. A negative
/// radius marks an element that queries do not see.
template <Scalar T>
struct alignas(64) Record {
    T center_and_radius[4]{0, 0, 0, -1};
    T half_extents_and_speed[4]{0, 0, 0, 0}; ///< No point of the solid is faster than the speed.
    T orientation[4]{0, 0, 0, 1};            ///< x, y, z, w.
    std::uint64_t id = no_id;
    std::uint32_t layers = 0;
    SolidKind kind = SolidKind::box;

    /// Sets the solid, with a speed of 0.
    THWACK_INLINE void set(const Solid<T>& solid) noexcept {
        const auto set_row = [](T* row, T x, T y, T z, T w) THWACK_INLINE_LAMBDA {
            if constexpr (std::same_as<T, float>) load_row(x, y, z, w).store(row); // One store, and not four.
            if constexpr (std::same_as<T, double>) row[0] = x, row[1] = y, row[2] = z, row[3] = w;
        };
        const auto& [center, half, q] = solid.core;
        set_row(center_and_radius, center.x, center.y, center.z, solid.radius);
        set_row(half_extents_and_speed, half.x, half.y, half.z, 0);
        set_row(orientation, q.x, q.y, q.z, q.w);
        kind = solid.kind;
    }

    [[nodiscard]] THWACK_INLINE BasicBox<T> core() const noexcept {
        const T *center = center_and_radius, *half = half_extents_and_speed, *q = orientation;
        return {{center[0], center[1], center[2]}, {half[0], half[1], half[2]}, make_quat(q[0], q[1], q[2], q[3])};
    }

    [[nodiscard]] THWACK_INLINE Solid<T> solid() const noexcept { return {core(), center_and_radius[3], kind}; }
    [[nodiscard]] THWACK_INLINE T speed() const noexcept { return half_extents_and_speed[3]; }
    THWACK_INLINE void set_speed(T speed) noexcept { half_extents_and_speed[3] = speed; }

    /// No point of the solid is further than this from where it ends the tick, as far back as a query looks.
    [[nodiscard]] THWACK_INLINE double drift(Rewind<T> rewind) const noexcept {
        return to_double(speed()) * to_double(larger(rewind.travel, rewind.turn));
    }

    /// The bounds of the solid as it stands, or if it `spins`, in any orientation.
    [[nodiscard]] THWACK_INLINE Bounds bounds(bool spins) const noexcept {
        const Vec3d center(core().center), half(core().half_extents);
        const double rounding = larger(to_double(center_and_radius[3]), 0), radius = length(half) + rounding;

        // The slack covers the rounding of a cast, which can put a hit that far outside a large, flat box.
        const double slack = radius * (std::same_as<T, float> || spins ? test_error<double> : cast_error);
        if (kind == SolidKind::sphere || spins) return {center, Vec3d(radius + slack), radius, radius};

        // The extents of an OBB along the world's axes (Ericson, Real-Time Collision Detection, 4.2.6).
        const BoxFrame frame = frame_of(solid());
        const Vec3d extents = abs(frame.x) * half.x + abs(frame.y) * half.y + abs(frame.z) * half.z;
        return {center, extents / frame.scale + (rounding + slack), radius, min_component(half) + rounding};
    }
};

/// In units a second, and radians a second about the world's axes.
template <Scalar T>
struct Motion {
    Vec3<T> velocity{0, 0, 0}, spin{0, 0, 0};

    [[nodiscard]] THWACK_INLINE Validity validity() const noexcept {
        return number<"velocity">(velocity) & number<"spin">(spin);
    }

    /// No point of a solid is faster than |velocity| + |spin| |half extents|. The first is a sum, which spares a root.
    [[nodiscard]] THWACK_API T speed(const Vec3<T>& half_extents) const noexcept {
        return capped<T>(dot(abs(Vec3d(velocity)), Vec3d(1)) + length(Vec3d(spin)) * length(Vec3d(half_extents)));
    }

    /// How a solid came to where it is.
    [[nodiscard]] THWACK_NOINLINE THWACK_API Sweep sweep_to(const Solid<T>& solid, Rewind<T> rewind) const noexcept {
        return detail::sweep_to(solid, saturated<double>(Vec3d(velocity) * to_double(rewind.travel)),
                                Vec3d(spin) * to_double(rewind.turn));
    }
};

/// The broad phase holds each solid's whole flight over a little more than a tick. `update` is not told the tick's
/// length, so it goes by the calls before it. A query that looks further back widens to make up. If that would be by
/// much, a bullet pass first gives the fast solids longer bounds.
template <Scalar T>
struct MotionCover {
    T seconds = T{1} / 40;
    T longest_dt = 0;                   ///< Of the bullet passes since the latest `update`.
    T top_speed = 0;                    ///< Of any centre.
    T slow_speed = 0, fast_seconds = 0; ///< A centre that is faster than the first is held for at least the second.
};

/// What `push_apart` has summed for one element.
template <Scalar T>
struct Push {
    /// Its x, y and size, so that a pair of circles need not read their records, and then the steps of the sum in a
    /// unit of length. Those are 0 if it takes no part, and negative for all but a circle of ordinary size.
    T circle_and_scale[4]{};
    std::int64_t sum[3]{}; ///< In fixed point.
    bool overlaps = false;

    [[nodiscard]] THWACK_INLINE double scale() const { return std::abs(to_double(circle_and_scale[3])); }

    THWACK_INLINE void add(std::int64_t x, std::int64_t y, bool touches) noexcept {
        sum[0] += x, sum[1] += y;
        overlaps |= touches;
    }
};

/// It holds no pointer to code, so an index outlives a hot reload of the game. `i` is an element's index.
template <Scalar T>
struct IndexData {
    BroadPhase<T> broad_phase;
    std::size_t count = 0; ///< Of the elements. The lists are longer, and the rest of each is blank.
    List<Record<T>> records;
    List<std::array<T, 6>> motions; ///< A `Motion` for each record, if the motion is by velocity or previous position.
    List<Sweep> sweeps;             ///< For each record, if the motion is by poses.
    List<Push<T>> pushes;           ///< For each record, once `push_apart` has run.
    MotionCover<T> cover;
    MotionKind motion = MotionKind::none; ///< Of the latest `update`.
    bool follows_motion = true;
    bool is_planar = false;   ///< Every solid is centred in the plane z = 0.
    bool has_corners = false; ///< In the plane, whether any solid is not a circle.
    bool has_vast = false;    ///< Whether any record has numbers that would overflow a batch's filter.
    bool holds_rocks = false; ///< Rocks shoot nothing, so none is a query's shooter, whatever its id.

    /// One that was moved from is empty.
    [[nodiscard]] THWACK_INLINE std::size_t size() const noexcept { return records.size() == 0 ? 0 : count; }
    [[nodiscard]] THWACK_INLINE Solid<T> solid_at(std::size_t i) const noexcept { return records[i].solid(); }
    [[nodiscard]] THWACK_INLINE Rewind<T> rewind(T dt) const noexcept { return Rewind<T>::over(dt, motion); }

    /// A number that grows with each change.
    [[nodiscard]] THWACK_INLINE auto version() const { return broad_phase.generation + broad_phase.shrink_count; }

    /// How far back the broad phase's bounds reach, as a `Rewind::travel`.
    [[nodiscard]] THWACK_INLINE T covered_time() const { return motion == MotionKind::velocity ? cover.seconds : 1; }

    [[nodiscard]] THWACK_INLINE bool is_live(std::size_t i) const noexcept {
        return i < records.size() && records[i].center_and_radius[3] >= 0;
    }

    /// Hides an element from every query. Its proxy stays until the next update, so a search may be under way.
    THWACK_API void remove(std::size_t i) noexcept {
        if (!is_live(i)) return;
        const auto [x, y, z, radius] = records[i].center_and_radius;
        records[i] = {{x, y, z, -1}};
        ++broad_phase.shrink_count;
    }

    [[nodiscard]] THWACK_INLINE Motion<T> motion_at(std::size_t i) const noexcept {
        const T* const row = motions[i].data();
        return {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}};
    }

    [[nodiscard]] THWACK_INLINE bool moves(std::size_t i, Rewind<T> back) const noexcept {
        return back.travel > 0 && records[i].speed() > 0;
    }

    /// A live element's motion through the tick.
    [[nodiscard]] THWACK_NOINLINE THWACK_API Sweep sweep_at(std::size_t i, Rewind<T> back) const noexcept {
        if (moves(i, back) && motion == MotionKind::poses) return sweeps[i];
        return (moves(i, back) ? motion_at(i) : Motion<T>{}).sweep_to(solid_at(i), back);
    }

    /// Whether a live element's bounds reach further back than `covered_time`.
    [[nodiscard]] THWACK_INLINE bool is_fast(std::size_t i) const noexcept {
        return cover.fast_seconds > covered_time() &&
               length_squared(Vec3d(motion_at(i).velocity)) > square(to_double(cover.slow_speed));
    }

    /// The radius to search with, for a query of this radius.
    [[nodiscard]] THWACK_INLINE T search_radius(T radius, Rewind<T> back) const noexcept {
        if (back.travel <= covered_time()) return radius;
        const T speed = back.travel <= cover.fast_seconds ? cover.slow_speed : cover.top_speed;
        const double beyond = to_double(speed) * to_double(back.travel - covered_time());
        return capped<T>((to_double(radius) + beyond) * (1 + test_error<double>));
    }

    /// What the broad phase is told of an element: bounds that hold its whole flight.
    [[nodiscard]] THWACK_NOINLINE THWACK_API Bounds bounds_at(std::size_t i) const noexcept {
        const auto speed = to_double(records[i].speed());
        const bool has_row = speed != 0 && motion != MotionKind::poses;
        const auto [velocity, spin] = has_row ? motion_at(i) : Motion<T>{};
        const auto [center, extents, radius, thickness] = records[i].bounds(spin != Vec3<T>(0));
        if (!has_row) return {center, extents + speed, radius + speed, thickness + speed};

        const Vec3d flight = Vec3d(velocity) * to_double(is_fast(i) ? cover.fast_seconds : covered_time());
        const Vec3d reach = max_component(abs(flight)) * cast_error + abs(flight) * (1 + test_error<double>);
        const double drift = reach.x + reach.y + reach.z;
        if (is_planar || drift > radius / 2)
            return {center - flight / 2.0, extents + reach / 2.0, radius + length(reach) / 2, thickness};

        // A slow solid keeps its centre, which an update checks quickly. The spare share lets its speed vary for free.
        constexpr double spare = 0x1p-7;
        return {center, extents + reach, radius * (1 + spare) + drift, thickness};
    }
};

/// Lets the calls that are built on an index reach its data.
struct IndexAccess {
    static auto& data(std::destructible auto& index) noexcept { return index.data_; }
    static auto& rocks(std::destructible auto& index) noexcept { return index.rocks_; }
};

/// A sphere looks the same however it spins, so its `spin` is not read.
template <class E, int N, class T>
concept Spins = HintsAtSpin<E> && !HasTwoPoses<E> && !ReadsAs<E, N, BasicSphere<T>>;

template <int N, Scalar T, GameStruct E>
consteval MotionKind motion_kind() noexcept {
    if (HasTwoPoses<E>) return MotionKind::poses;
    if (HasPreviousPosition<E>) return MotionKind::previous_position;
    return HintsAtVelocity<E> || HintsAtPreviousPosition<E> || Spins<E, N, T> ? MotionKind::velocity : MotionKind::none;
}

/// `center` is that of the struct's solid, which stands for its position if it has none.
template <int N, Scalar T, GameStruct E>
THWACK_INLINE Motion<T> motion_of(const E& entity, [[maybe_unused]] const Vec3<T>& center) noexcept {
    Motion<T> motion;
    if constexpr (HasPreviousPosition<E> && !HasPosition<E>) {
        motion.velocity = center - detail::lifted_point<N, T>(THWACK_MEMBER(entity, previous_position));
    } else {
        motion.velocity = lifted(detail::travel_of<N, T>(entity, T{1}));
    }
    if constexpr (Spins<E, N, T>) motion.spin = detail::spin_of<N, T>(entity);
    return motion;
}

} // namespace thwack::detail
