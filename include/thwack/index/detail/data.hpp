// What an index holds: a record and a motion for each element of the game's range, and the broad phase over their
// bounds. An element's index in that range is also its record's.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/sweep.hpp"

namespace thwack::detail {

/// A `Solid` where it ends the tick, in rows that load as SIMD registers. In float it is one cache line. A negative
/// radius marks an element that queries do not see.
template <Scalar T>
struct alignas(64) Record {
    std::array<T, 4> center_and_radius{0, 0, 0, -1};
    std::array<T, 4> half_extents_and_speed{0, 0, 0, 0}; ///< No point of the solid is faster than the speed.
    std::array<T, 4> orientation{0, 0, 0, 1};            ///< x, y, z, w.
    std::uint64_t id = no_id;
    std::uint32_t layers = 0;
    SolidKind kind = SolidKind::box;
};

/// How a struct says where it was when the tick began.
enum class MotionKind : std::uint8_t {
    none,
    velocity,
    previous_position, ///< Its `Motion::velocity` is then in units a tick.
    poses,             ///< It is a `Swept` solid. Its speed is in units a tick.
};

/// In units a second, and radians a second about the world's axes.
template <Scalar T>
struct Motion {
    Vec3<T> velocity{0, 0, 0}, spin{0, 0, 0};

    [[nodiscard]] THWACK_INLINE Validity validity() const noexcept {
        return number<"velocity">(velocity) & number<"spin">(spin);
    }
};

/// A `Motion` as six numbers, which load as SIMD registers.
template <Scalar T>
using MotionRow = std::array<T, 6>;

/// What a query multiplies a velocity and a spin by, to follow a solid back. The default sees the end of the tick.
template <Scalar T>
struct Rewind {
    T travel = 0, turn = 0;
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
    std::array<T, 4> circle_and_scale{};
    std::array<std::int64_t, 3> sum{}; ///< In fixed point.
    bool overlaps = false;

    [[nodiscard]] THWACK_INLINE double scale() const noexcept {
        return std::abs(static_cast<double>(circle_and_scale[3]));
    }
};

/// It holds no pointer to code, so an index outlives a hot reload of the game.
template <Scalar T>
struct IndexData {
    BroadPhase<T> broad_phase;
    std::size_t count = 0; ///< Of the elements. The lists are longer, and the rest of each is blank.
    std::vector<Record<T>> records;
    std::vector<MotionRow<T>> motions; ///< For each record, if the motion is by velocity or previous position.
    std::vector<Solid<T>> starts;      ///< For each record, if the motion is by poses.
    std::vector<Push<T>> pushes;       ///< For each record, once `push_apart` has run.
    MotionCover<T> cover;
    MotionKind motion = MotionKind::none; ///< Of the latest `update`.
    bool follows_motion = true;
    bool is_planar = false;   ///< Every solid is centred in the plane z = 0.
    bool has_corners = false; ///< In the plane, whether any solid is not a circle.
    bool has_vast = false;    ///< Whether any record has numbers that would overflow a batch's filter.
    bool holds_rocks = false; ///< Rocks shoot nothing, so none is a query's shooter, whatever its id.

    /// One that was moved from is empty.
    [[nodiscard]] THWACK_INLINE std::size_t size() const noexcept { return records.empty() ? 0 : count; }
};

/// Lets the calls that are built on an index reach its data.
struct IndexAccess {
    template <std::destructible Index>
    [[nodiscard]] static auto& data(Index& index) noexcept {
        return index.data_;
    }
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// Sets a record's solid, with a speed of 0.
template <Scalar T>
THWACK_INLINE void set_solid(Record<T>& record, const Solid<T>& solid) noexcept {
    const auto set = [](std::array<T, 4>& row, const std::array<T, 4>& numbers) THWACK_INLINE_LAMBDA {
        if constexpr (std::same_as<T, float>) load_row(numbers).store(row.data()); // One store, and not four.
        if constexpr (std::same_as<T, double>) row = numbers;
    };
    const auto& [center, half, q] = solid.core;
    set(record.center_and_radius, {center.x, center.y, center.z, solid.radius});
    set(record.half_extents_and_speed, {half.x, half.y, half.z, 0});
    set(record.orientation, {q.x, q.y, q.z, q.w});
    record.kind = solid.kind;
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE BasicBox<T> core_in(const Record<T>& record) noexcept {
    const auto &center = record.center_and_radius, &half = record.half_extents_and_speed, &q = record.orientation;
    return {{center[0], center[1], center[2]}, {half[0], half[1], half[2]}, make_quat(q[0], q[1], q[2], q[3])};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Solid<T> solid_in(const Record<T>& record) noexcept {
    return {core_in(record), record.center_and_radius[3], record.kind};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Solid<T> solid_at(const IndexData<T>& index, std::size_t i) noexcept {
    return solid_in(index.records[i]);
}

/// Whether motion of this kind is kept as a `MotionRow`.
[[nodiscard]] constexpr bool has_motion_row(MotionKind kind) noexcept {
    return kind == MotionKind::velocity || kind == MotionKind::previous_position;
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Motion<T> motion_at(const IndexData<T>& index, std::size_t i) noexcept {
    const MotionRow<T>& row = index.motions[i];
    return {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE bool is_live(const IndexData<T>& index, std::size_t i) noexcept {
    return i < index.records.size() && index.records[i].center_and_radius[3] >= 0;
}

/// A number that grows with each change to an index.
template <Scalar T>
[[nodiscard]] THWACK_INLINE std::size_t version_of(const IndexData<T>& index) noexcept {
    return index.broad_phase.generation + index.broad_phase.shrink_count;
}

/// Hides an element from every query. Its proxy stays until the next update, so a search may be under way.
template <Scalar T>
void remove(IndexData<T>& index, std::size_t i) noexcept {
    if (!is_live(index, i)) return;
    const auto [x, y, z, radius] = index.records[i].center_and_radius;
    index.records[i] = {{x, y, z, -1}};
    ++index.broad_phase.shrink_count;
}

/// A sphere looks the same however it spins, so its `spin` is not read.
template <class E, int N, class T>
concept Spins = HintsAtSpin<E> && !ReadsAs<E, N, BasicSphere<T>>;

template <int N, Scalar T, GameStruct E>
[[nodiscard]] consteval MotionKind motion_kind() noexcept {
    if constexpr (HasTwoPoses<E>) {
        return MotionKind::poses;
    } else if constexpr (HasPreviousPosition<E>) {
        return MotionKind::previous_position;
    } else {
        return HintsAtVelocity<E> || HintsAtPreviousPosition<E> || Spins<E, N, T> ? MotionKind::velocity
                                                                                  : MotionKind::none;
    }
}

/// `center` is that of the struct's solid, which stands for its position if it has none.
template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE Motion<T> motion_of(const E& entity, [[maybe_unused]] const Vec3<T>& center) noexcept {
    Motion<T> motion;
    if constexpr (HasPreviousPosition<E> && !HasPosition<E>) {
        motion.velocity = center - detail::lifted_point<N, T>(THWACK_MEMBER(entity, previous_position));
    } else {
        motion.velocity = lifted(detail::travel_of<N, T>(entity, T{1}));
    }
    if constexpr (Spins<E, N, T>) motion.spin = detail::spin_of<N, T>(entity);
    return motion;
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Rewind<T> rewind_for(MotionKind kind, T dt) noexcept {
    return kind == MotionKind::none ? Rewind<T>{} : Rewind<T>{kind == MotionKind::velocity ? dt : 1, dt};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Rewind<T> rewind_for(const IndexData<T>& index, T dt) noexcept {
    return rewind_for(index.motion, dt);
}

/// No point of a solid is further than this from where it ends the tick, as far back as a query looks.
template <Scalar T>
[[nodiscard]] THWACK_INLINE double drift_of(const Record<T>& record, Rewind<T> rewind) noexcept {
    return static_cast<double>(record.half_extents_and_speed[3]) *
           static_cast<double>(larger(rewind.travel, rewind.turn));
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE bool moves(const IndexData<T>& index, std::size_t i, Rewind<T> rewind) noexcept {
    return rewind.travel > 0 && index.records[i].half_extents_and_speed[3] > 0;
}

template <Scalar T>
[[nodiscard]] Sweep sweep_to(const Solid<T>& solid, const Motion<T>& motion, Rewind<T> rewind) noexcept {
    return sweep_to(solid, saturated<double>(Vec3d(motion.velocity) * static_cast<double>(rewind.travel)),
                    Vec3d(motion.spin) * static_cast<double>(rewind.turn));
}

/// A live element's motion through the tick.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE Sweep sweep_at(const IndexData<T>& index, std::size_t i, Rewind<T> rewind) noexcept {
    const Solid<T> solid = solid_at(index, i);
    if (!moves(index, i, rewind)) return sweep_to(solid, Motion<T>{}, rewind);
    return index.motion == MotionKind::poses ? sweep_of(Swept{index.starts[i], solid})
                                             : sweep_to(solid, motion_at(index, i), rewind);
}

/// How far back the broad phase's bounds reach, as a `Rewind::travel`.
template <Scalar T>
[[nodiscard]] THWACK_INLINE T covered_time(const IndexData<T>& index) noexcept {
    return index.motion == MotionKind::velocity ? index.cover.seconds : 1;
}

/// Whether a live element's bounds reach further back than that.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool is_fast(const IndexData<T>& index, std::size_t i) noexcept {
    return index.cover.fast_seconds > covered_time(index) &&
           length_squared(Vec3d(motion_at(index, i).velocity)) > square(static_cast<double>(index.cover.slow_speed));
}

/// The radius to search with, for a query of this radius.
template <Scalar T>
[[nodiscard]] THWACK_INLINE T search_radius(const IndexData<T>& index, T radius, Rewind<T> rewind) noexcept {
    if (rewind.travel <= covered_time(index)) return radius;
    const MotionCover<T>& cover = index.cover;
    const T speed = rewind.travel <= cover.fast_seconds ? cover.slow_speed : cover.top_speed;
    const double beyond = static_cast<double>(speed) * static_cast<double>(rewind.travel - covered_time(index));
    return static_cast<T>(smaller((static_cast<double>(radius) + beyond) * (1 + test_error<double>), largest<double>));
}

/// The bounds of a solid as it stands.
template <Scalar T>
[[nodiscard]] THWACK_INLINE Bounds bounds_of(const Record<T>& record) noexcept {
    const BasicBox<T> box = core_in(record);
    const double rounding = larger(static_cast<double>(record.center_and_radius[3]), 0);
    const Vec3d half(box.half_extents);
    const double radius = detail::length(half) + rounding;

    // The slack covers the rounding of a cast, which can put a hit that far outside a large, flat box.
    const double slack = radius * (std::same_as<T, float> ? test_error<double> : cast_error);
    if (record.kind == SolidKind::sphere) return {Vec3d(box.center), Vec3d(radius + slack), radius, radius};

    // The extents of an OBB along the world's axes (Ericson, Real-Time Collision Detection, 4.2.6).
    const BoxFrame frame = frame_of(box);
    const Vec3d extents = detail::abs(frame.x) * half.x + detail::abs(frame.y) * half.y + detail::abs(frame.z) * half.z;
    return {Vec3d(box.center), extents / frame.scale + (rounding + slack), radius, min_component(half) + rounding};
}

/// What the broad phase is told of an element: bounds that hold its whole flight.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE Bounds bounds_of(const IndexData<T>& index, std::size_t i) noexcept {
    const Record<T>& record = index.records[i];
    Bounds bounds = bounds_of(record);
    const auto speed = static_cast<double>(record.half_extents_and_speed[3]);
    if (speed == 0) return bounds;
    if (index.motion == MotionKind::poses)
        return {bounds.center, bounds.extents + speed, bounds.radius + speed, bounds.thickness + speed};

    const Motion<T> motion = motion_at(index, i);
    if (motion.spin != Vec3<T>(0))
        bounds = {bounds.center, Vec3d(bounds.radius * (1 + test_error<double>)), bounds.radius, bounds.radius};
    const Vec3d flight = Vec3d(motion.velocity) *
                         static_cast<double>(is_fast(index, i) ? index.cover.fast_seconds : covered_time(index));
    const Vec3d reach =
        max_component(detail::abs(flight)) * cast_error + detail::abs(flight) * (1 + test_error<double>);
    const double drift = reach.x + reach.y + reach.z;
    if (index.is_planar || drift > bounds.radius / 2) {
        return {bounds.center - flight / 2.0, bounds.extents + reach / 2.0, bounds.radius + detail::length(reach) / 2,
                bounds.thickness};
    }

    // A slow solid keeps its centre, so that an update can check it quickly. The spare share lets the speed vary
    // without a move in the broad phase.
    constexpr double spare = 0x1p-7;
    return {bounds.center, bounds.extents + reach, bounds.radius * (1 + spare) + drift, bounds.thickness};
}

} // namespace thwack::detail::inline THWACK_ISA
