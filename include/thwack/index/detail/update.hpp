// Copies a game's range into an index.
#pragma once

#include "thwack/broadphase/search.hpp"
#include "thwack/core/elements.hpp"
#include "thwack/geometry/detail/float_filter.hpp"
#include "thwack/index/detail/data.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Brings the broad phase up to date after `check_bounds` and `clear_record`.
template <int N = 3, Scalar T>
THWACK_NOINLINE void commit(IndexData<T>& index) {
    const auto bounds = [&index](std::uint32_t i) { return bounds_of(index, i); };
    if constexpr (N == 2) {
        commit_plane(index.broad_phase, bounds);
    } else {
        commit_space(index.broad_phase, index.records.size(), bounds);
    }
}

template <int N, Scalar T>
THWACK_INLINE void clear_record(IndexData<T>& index, std::size_t i) {
    BroadPhase<T>& phase = index.broad_phase;
    if (N == 3 && phase.proxies[expected_proxy(phase, i)].live) mark_moved(phase, i, false);
    index.records[i] = {};
}

/// Tells the broad phase of a live element: in space, only if it has left its proxy's bounds. `may_have_shifted` says
/// that an update is under way.
template <int N = 3, Scalar T>
THWACK_NOINLINE void check_bounds(IndexData<T>& index, std::size_t i, bool may_have_shifted = false) {
    BroadPhase<T>& phase = index.broad_phase;
    const Bounds bounds = bounds_of(index, i);
    const Record<T>& record = index.records[i];
    const auto& [x, y, z, w] = record.orientation;
    index.has_vast |= max_component(detail::abs(bounds.center)) + bounds.radius > static_cast<double>(most_summand) ||
                      larger(larger(max_component(detail::abs(Vec3<T>(x, y, z))), std::abs(w)),
                             record.half_extents_and_speed[3]) > static_cast<T>(most_filter_size);
    if constexpr (N == 2) {
        index.has_corners |= record.kind != SolidKind::sphere;
        add_disc(phase.plane, static_cast<std::uint32_t>(i), bounds, phase.origin);
    } else if (!still_covers(phase, expected_proxy(phase, i), bounds) &&
               !(may_have_shifted && find_shifted(phase, i, bounds))) {
        mark_moved(phase, i, true);
    }
}

/// No point of a solid is faster than |velocity| + |spin| |half extents|. Each length is taken as the sum of its
/// components, which needs no root.
template <Scalar T>
[[nodiscard]] T speed_of(const Motion<T>& motion, const Vec3<T>& half_extents) noexcept {
    const auto sum = [](const Vec3<T>& v) { return detail::dot(detail::abs(Vec3d(v)), Vec3d(1)); };
    const double speed = sum(motion.velocity) + sum(motion.spin) * sum(half_extents);
    return static_cast<T>(smaller(speed, largest<double>));
}

/// Lists a disc around the flight of a solid in the plane, whose numbers are all below `most_filter_size`.
THWACK_INLINE void add_flight(PlaneGrid& grid, std::size_t i, const Solid<float>& solid, Float4 center,
                              Float4 half_flight) noexcept {
    const float core = solid.kind == SolidKind::sphere
                           ? solid.radius
                           : solid.radius + detail::length(Vec2<float>(solid.core.half_extents)) + least_length;
    const Float4 drift = detail::abs(half_flight) + detail::abs(center) * Float4::splat(narrowing_error<float>);
    add_disc(grid, static_cast<std::uint32_t>(i), center - half_flight, core + x_of(drift + yzx(drift)));
}

/// Comparing bits refuses NaN, a negative size, and all that is so large that a product could overflow.
[[nodiscard]] THWACK_INLINE bool is_ordinary(const Solid<float>& solid, Float4 center, Float4 half, Float4 q) noexcept {
    const auto limit = bits_of(Float4::splat(most_filter_size));
    auto faults = (limit - bits_of(detail::abs(center))) | (limit - bits_of(half)) | bits_of(half);
    if (solid.kind != SolidKind::box) faults = faults | bits_of(Float4::splat(solid.radius));
    if (solid.kind != SolidKind::sphere) faults = faults | (limit - bits_of(detail::abs(q)));
    return faults.sign_bits() == 0;
}

/// Whether a fat sphere covers an ordinary solid, whose centre was up to `drift` away earlier in the tick.
template <bool Moves>
[[nodiscard]] THWACK_INLINE bool fits(const FatSphere<float>& fat, const Solid<float>& solid, Float4 center,
                                      Float4 half, Float4 drift) noexcept {
    // Growing each half extent of a box by the drift grows their length by at least as much.
    const Float4 offset = center - load_stored(fat.anchor), grown = Moves ? half + drift : half;
    float size_squared = square(solid.radius + x_of(drift));
    if (solid.kind == SolidKind::box) {
        size_squared = x_of(sum_xyz(grown * grown));
    } else if (solid.kind != SolidKind::sphere) {
        size_squared = square(x_of(detail::sqrt(sum_xyz(half * half))) + solid.radius + x_of(drift));
    }
    return fits(fat, x_of(sum_xyz(offset * offset)), size_squared);
}

/// Whether a solid is still, and is the one in its record, in a list that has not shifted.
[[nodiscard]] THWACK_INLINE bool is_unchanged(const Record<float>& record, std::size_t shift, float speed,
                                              Float4 center, Float4 half, Float4 q) noexcept {
    if (speed != 0 || shift != 0) return false;
    const auto same = [](Float4 a, const std::array<float, 4>& b) { return identical(a, Float4::load(b.data())); };
    return (same(center, record.center_and_radius) & same(half, record.half_extents_and_speed) &
            same(q, record.orientation))
               .bits() == 0xf;
}

/// Updates an ordinary element, which is all that most cost. It is valid, and in space it needs no change in the broad
/// phase: its flight is within its fat sphere, or it is still and the same as before. For any other this returns
/// false, and leaves the record as it was.
template <int N, MotionKind Kind, Scalar T>
[[nodiscard]] THWACK_INLINE bool quick_update(IndexData<T>& index, std::size_t i, const Solid<T>& solid,
                                              const Motion<T>& motion, std::uint64_t id,
                                              std::uint32_t layers) noexcept {
    Record<T>& record = index.records[i];
    BroadPhase<T>& phase = index.broad_phase;
    const FatSphere<T>* const fat = N == 3 ? &phase.fat_spheres[expected_proxy(phase, i)] : nullptr;
    prefetch_ahead(record);
    if constexpr (N == 3) prefetch_ahead(*fat);
    constexpr bool moves = Kind != MotionKind::none;
    const T seconds = Kind == MotionKind::velocity ? index.cover.seconds : 1;
    T speed = 0, linear = 0;
    if constexpr (std::same_as<T, float>) {
        const Float4 center = load_stored(solid.core.center, solid.radius), half = load_stored(solid.core.half_extents);
        const Float4 q = load_xyz(solid.core.orientation);
        if (!is_ordinary(solid, center, half, q)) return false;

        Float4 drift = Float4::splat(0);
        if (moves) {
            const Float4 velocity = detail::abs(load_stored(motion.velocity)),
                         spin = detail::abs(load_stored(motion.spin));
            if (!are_within(Float4::splat(most_filter_size), velocity, spin)) return false;
            speed = linear = x_of(sum_xyz(velocity));
            if (solid.kind != SolidKind::sphere) speed += x_of(sum_xyz(spin) * sum_xyz(half));
            drift = sum_xyz(velocity) * Float4::splat(seconds);
        }

        if constexpr (N == 2) {
            index.has_corners |= solid.kind != SolidKind::sphere;
            add_flight(phase.plane, i, solid, center, load_stored(motion.velocity) * Float4::splat(seconds / 2));
        }
        if (N == 3 && !fits<moves>(*fat, solid, center, half, drift) &&
            !is_unchanged(record, phase.shift, speed, center, half, q))
            return false;
        center.store(record.center_and_radius.data());
        half.store(record.half_extents_and_speed.data());
        q.store(record.orientation.data());
    } else {
        if (N == 2 || !(solid.validity() & motion.validity()).valid) return false;
        if (moves) {
            speed = speed_of(motion, solid.core.half_extents);
            linear = speed_of<T>({motion.velocity}, Vec3<T>(0));
        }
        const T size = detail::length(solid.core.half_extents) + solid.radius + linear * seconds;
        if (!fits(*fat, length_squared(solid.core.center - fat->anchor), square(size)) &&
            (speed + record.half_extents_and_speed[3] != 0 || phase.shift != 0 || solid != solid_in(record)))
            return false;
        record = record_of(solid, id, layers);
    }
    record.id = id;
    record.layers = layers;
    record.kind = solid.kind;
    if (moves) {
        record.half_extents_and_speed[3] = speed;
        index.cover.top_speed = larger(index.cover.top_speed, linear);
    }
    return true;
}

/// Writes any record and its motion, and tells the broad phase if it must. Returns whether they are valid.
template <int N, Scalar T>
[[nodiscard]] THWACK_NOINLINE bool set_record(IndexData<T>& index, std::size_t i, const Record<T>& record,
                                              const Motion<T>& motion) {
    if (!check_input(solid_in(record).validity(N) & motion.validity(), "update", i)) return false;
    index.records[i] = record;
    if (index.motion == MotionKind::velocity || index.motion == MotionKind::previous_position) {
        index.motions[i] = motion;
        index.records[i].half_extents_and_speed[3] = speed_of(motion, core_in(record).half_extents);
        index.cover.top_speed = larger(index.cover.top_speed, speed_of<T>({motion.velocity}, Vec3<T>(0)));
    }
    check_bounds<N>(index, i, true);
    return true;
}

/// Keeps where a `Swept` solid starts, and sets the speed of its record. Returns whether both poses are valid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool set_start(IndexData<T>& index, std::size_t i, const Solid<T>& start,
                                             Record<T>& record) noexcept {
    const Solid<T> end = solid_in(record);
    const int dimensions = index.is_planar ? 2 : 3;
    if (!check_input(start.validity(dimensions) & end.validity(dimensions), "update", i)) return false;
    index.starts[i] = start;
    if (start == end) return true;
    const Sweep sweep = sweep_of(Swept{start, end});
    const double turning = reach_of(sweep) * (smaller(sweep.turn.angle, 2) + test_error<double>);
    const double growth =
        detail::length(sweep.growth) * (1 + sweep.pivot) / sweep.frame.scale + std::abs(sweep.radius_growth);
    const double rounding = max_component(detail::abs(sweep.end)) * static_cast<double>(4 * epsilon<T>);
    const double speed = rounding + (detail::length(sweep.travel) + turning + growth) * (1 + test_error<double>);
    record.half_extents_and_speed[3] =
        static_cast<T>(clamped(speed, static_cast<double>(least_length), largest<double>));
    return true;
}

/// Puts a struct's solid in a record, with the struct's id, layers and motion. Returns whether they are valid. If
/// `Quick`, it tries only `quick_update`, and returns whether that did.
template <int N, bool Quick, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE bool set_element(IndexData<T>& index, std::size_t i, const E& entity,
                                             const Solid<T>& solid) {
    constexpr MotionKind kind = motion_kind<N, T, E>();
    const std::uint64_t id = detail::id_of(detail::members_of(entity));
    const std::uint32_t layers = detail::layers_of(detail::members_of(entity));
    Motion<T> motion;
    if constexpr (kind == MotionKind::velocity || kind == MotionKind::previous_position) {
        if (Quick || index.follows_motion) motion = detail::motion_of<N, T>(entity, solid.core.center);
    }
    if constexpr (Quick && kind == MotionKind::poses) {
        return false;
    } else if constexpr (Quick) {
        if (kind == MotionKind::none || !index.follows_motion)
            return quick_update<N, MotionKind::none>(index, i, solid, {}, id, layers);
        prefetch_ahead(index.motions[i]);
        const auto& [velocity, spin] = motion;
        index.motions[i] = {{velocity.x, velocity.y, velocity.z}, {spin.x, spin.y, spin.z}};
        return quick_update<N, kind>(index, i, solid, motion, id, layers);
    } else {
        Record<T> record = record_of(solid, id, layers);
        if constexpr (kind == MotionKind::poses) {
            if (index.follows_motion && !set_start(index, i, detail::swept_of<N, T>(entity).from, record)) return false;
        }
        return set_record<N>(index, i, record, motion);
    }
}

/// Sets the time that the bounds cover to half as much again as a tick, unless it is near enough already.
template <Scalar T>
void fit_cover(MotionCover<T>& cover) noexcept {
    const T dt = smaller(std::exchange(cover.longest_dt, 0), 1);
    if (dt > cover.seconds || (dt > 0 && dt < cover.seconds / 4)) cover.seconds = dt * T{1.5};
}

/// Prepares for many queries that look `dt` seconds back. If that is further than the update expected, the moving
/// solids get longer bounds now, so that the queries need not all be widened for them.
template <int N = 3, Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    index.cover.longest_dt = larger(index.cover.longest_dt, dt);
    const auto widening = static_cast<double>(search_radius(index, T{0}, rewind_for(index, dt)));
    if (widening <= index.broad_phase.cell * (N == 2 ? 0.25 : cell_margin / 4) || index.cover.seconds > 1) return;
    fit_cover(index.cover);
    index.broad_phase.plane.disc_count = 0;
    for (std::size_t i = 0; i < index.records.size(); ++i) {
        if (is_live(index, i) && (N == 2 || index.records[i].half_extents_and_speed[3] > 0)) check_bounds<N>(index, i);
    }
    ++index.broad_phase.generation;
    commit<N>(index);
}

/// A const index stays as it is, and its queries widen.
template <int N = 3, Scalar T>
void cover_motion(const IndexData<T>& /*index*/, T /*dt*/) noexcept {}

/// Capacity grows by a sixteenth, since doubling would waste too much memory.
[[nodiscard]] constexpr std::size_t capacity_for(std::size_t count) noexcept {
    return count + count / 16 + 4;
}

/// How many records an update begins with. It adds more as it goes, if the range does not know its size.
template <Scalar T, Range R>
[[nodiscard]] std::size_t expected_size(const IndexData<T>& index, [[maybe_unused]] R& range) {
    if constexpr (SizedRange<R>) {
        return larger(index.records.size(), smaller(static_cast<std::size_t>(range.size()), max_proxies));
    } else {
        return index.records.size();
    }
}

/// Sets the number of elements.
template <int N, MotionKind Kind, Scalar T>
THWACK_NOINLINE void resize(IndexData<T>& index, std::size_t count) {
    const std::size_t capacity = count > index.records.capacity() ? capacity_for(count) : index.records.capacity();
    const auto fit = [&](auto& list) {
        list.reserve(capacity);
        list.resize(count);
    };
    fit(index.records);
    if constexpr (Kind == MotionKind::poses) {
        if (index.follows_motion) fit(index.starts);
    } else if constexpr (Kind != MotionKind::none) {
        if (index.follows_motion) fit(index.motions);
    }
    reserve_proxies<N>(index.broad_phase, capacity);
}

/// Leaves an index empty unless it is released, so that an update that throws leaves one that works.
template <Scalar T>
struct EmptyOnFailure {
    IndexData<T>* index;

    ~EmptyOnFailure() {
        if (index == nullptr) return;
        clear(index->broad_phase);
        index->records.clear();
    }
};

/// One update. `set_entity(i, entity, quick)` is called for each living entity, as `set_element` is: first with
/// `std::true_type`, and if that fails with `std::false_type`. Every record that it does not fill is cleared. Returns
/// the number of invalid entities.
template <int N, Scalar T, Range R, ElementFunction<R> P, std::destructible SetEntity>
THWACK_INLINE std::size_t update(IndexData<T>& index, R& range, P& projection, SetEntity set_entity) {
    // Naming these calls first gives a misread member an error whose backtrace is short.
    using E = EntityOf<R, P>;
    static_cast<void>(&is_alive<std::remove_cvref_t<decltype(detail::members_of(std::declval<const E&>()))>>);
    static_assert(std::same_as<decltype(set_entity(0, std::declval<const E&>(), std::false_type{})), bool>);

    constexpr MotionKind kind = motion_kind<N, T, E>();
    EmptyOnFailure<T> guard{&index};
    index.is_planar = N == 2;
    index.has_corners = index.has_vast = false;
    index.motion = index.follows_motion ? kind : MotionKind::none;
    index.cover.top_speed = 0;
    fit_cover(index.cover);
    ++index.broad_phase.generation;
    index.broad_phase.plane.disc_count = 0;
    const std::size_t size = detail::expected_size(index, range);
    resize<N, kind>(index, size);

    // The rare case reads its element again, so that the usual one need keep nothing for it.
    std::size_t invalid = 0, count = 0;
    const auto set_slowly = [&index, &projection, &invalid, set_entity](auto& element,
                                                                        std::size_t i) THWACK_NOINLINE_LAMBDA {
        if (i >= index.records.size() && i < max_proxies) resize<N, kind>(index, i + 1);
        bool is_set = false;
        detail::visit_entity(element, projection, [&](const auto& entity) {
            if (!detail::is_alive(detail::members_of(entity))) return;
            is_set = check_input(rule<"index", " is past the limit of 16,777,216">(i < max_proxies), "update", i) &&
                     set_entity(i, entity, std::false_type{});
            if (!is_set) ++invalid;
        });
        if (!is_set && i < max_proxies) clear_record<N>(index, i);
    };
    for (auto&& element : range) {
        prefetch_ahead(element);
        const std::size_t i = count++;
        bool is_set = false;
        if (i < size) [[likely]] {
            detail::visit_entity(element, projection, [&](const auto& entity) THWACK_INLINE_LAMBDA {
                is_set = detail::is_alive(detail::members_of(entity)) && set_entity(i, entity, std::true_type{});
            });
        }
        if (!is_set) set_slowly(element, i);
    }
    for (std::size_t i = count; i < size; ++i) clear_record<N>(index, i);

    // Removed elements keep their records until the commit has taken their proxies out.
    commit<N>(index);
    if (count < size) resize<N, kind>(index, count);
    guard.index = nullptr;
    return invalid;
}

} // namespace thwack::detail::inline THWACK_ISA
