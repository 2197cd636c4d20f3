// Copies a game's range into an index.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/index/detail/data.hpp"
#include "thwack/simd/vectors.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// Brings the broad phase up to date after `check_record` and `clear_record`.
template <Scalar T>
THWACK_NOINLINE void commit(IndexData<T>& index) {
    commit(index.broad_phase, [&index](std::uint32_t i) THWACK_INLINE_LAMBDA { return bounds_of(index, i); });
}

template <Scalar T>
THWACK_INLINE void clear_record(IndexData<T>& index, std::size_t i) {
    if (index.broad_phase.proxies[i].live) mark_moved(index.broad_phase, i, false);
    index.records[i] = {};
}

/// For a record that has just been written, and may be invalid or outside its fat bounds. Returns whether it is valid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool check_record(IndexData<T>& index, std::size_t i) {
    if (!check_input(solid_at(index, i).validity(index.is_planar ? 2 : 3), "update", i)) return false;
    if (!still_covers(index.broad_phase, i, bounds_of(index, i))) mark_moved(index.broad_phase, i, true);
    return true;
}

/// Writes a record, whose centre was up to `drift` away earlier in the tick. Returns true if the broad phase needs no
/// change: the solid is valid, and either its flight is within its fat sphere, or it is still and the same as before.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool write_record(IndexData<T>& index, std::size_t i, const Record<T>& now,
                                              T drift) noexcept {
    Record<T>& record = index.records[i];
    const FatSphere<T>& fat = index.broad_phase.fat_spheres[i];
    prefetch_ahead(record);
    prefetch_ahead(fat);
    const bool is_still = now.half_extents_and_speed[3] == 0;
    bool is_done = false;
    if constexpr (std::same_as<T, float>) {
        const Float4 center = load_row(now.center_and_radius), half = load_row(now.half_extents_and_speed),
                     q = load_row(now.orientation);
        const Float4 offset = center - load_row({fat.anchor.x, fat.anchor.y, fat.anchor.z, fat.drift_squared});
        // `fits` refuses a centre or a size that is not a number. This finds a negative size or an invalid orientation.
        auto faults = bits_of(half) | (bits_of(Float4::splat(largest<T>)) - bits_of(detail::abs(q)));
        Float4 size_squared; // NOLINT(*-member-init)
        if (now.kind == SolidKind::box) {
            // Growing each half extent by the drift grows their length by at least as much.
            const Float4 grown = half + Float4::splat(drift);
            size_squared = sum_xyz(grown * grown);
        } else {
            const Float4 radius = Float4::splat(now.center_and_radius[3]), grown = radius + Float4::splat(drift);
            const Float4 size = now.kind == SolidKind::sphere ? grown : detail::sqrt(sum_xyz(half * half)) + grown;
            size_squared = size * size;
            faults = faults | bits_of(radius);
        }
        const auto is_unchanged = [&]() THWACK_INLINE_LAMBDA {
            const auto same = [](Float4 a, const std::array<T, 4>& b) { return identical(a, load_row(b)); };
            return (same(center, record.center_and_radius) & same(half, record.half_extents_and_speed) &
                    same(q, record.orientation))
                       .bits() == 0xf;
        };
        is_done = (fits(fat, x_of(sum_xyz(offset * offset)), x_of(size_squared)) || (is_still && is_unchanged())) &&
                  faults.sign_bits() == 0;
        center.store(record.center_and_radius.data());
        half.store(record.half_extents_and_speed.data());
        q.store(record.orientation.data());
        record.id = now.id;
        record.layers = now.layers;
        record.kind = now.kind;
    } else {
        const Solid<T> solid = solid_in(now);
        const auto size = [&] { return detail::length(solid.core.half_extents) + solid.radius + drift; };
        is_done = solid.validity().valid &&
                  (fits(fat, length_squared(solid.core.center - fat.anchor), square(size())) ||
                   (is_still && record.half_extents_and_speed[3] == 0 && solid == solid_in(record)));
        record = now;
    }
    return is_done;
}

/// Sets a record's speed to |velocity| + |spin| |half extents|, with each length taken as the sum of its components.
/// Returns that sum for the velocity, or a negative number if the motion is invalid.
template <Scalar T>
[[nodiscard]] THWACK_INLINE T set_speed(Record<T>& record, const Motion<T>& motion, std::size_t i) noexcept {
    auto& [x, y, z, speed] = record.half_extents_and_speed;
    if constexpr (std::same_as<T, float>) {
        // Comparing bits refuses NaN, and all that is so large that a product could overflow.
        const Float4 velocity = detail::abs(load_xyz(motion.velocity)), spin = detail::abs(load_xyz(motion.spin));
        const Float4 half = detail::abs(load_row({x, y, z, 0}));
        const auto limit = bits_of(Float4::splat(most_filter_size));
        if (((limit - bits_of(velocity)) | (limit - bits_of(spin)) | (limit - bits_of(half))).sign_bits() == 0)
            [[likely]] {
            const T linear = x_of(sum_xyz(velocity));
            speed = linear + x_of(sum_xyz(spin) * sum_xyz(half));
            return linear;
        }
    }
    if (!check_input(motion.validity(), "update", i)) return -1;
    const auto sum = [](const Vec3<T>& v) { return detail::dot(detail::abs(Vec3d(v)), Vec3d(1)); };
    const double turning = is_number(Vec3<T>(x, y, z)) ? sum(motion.spin) * sum({x, y, z}) : 0;
    speed = static_cast<T>(smaller(sum(motion.velocity) + turning, largest<double>));
    return static_cast<T>(smaller(sum(motion.velocity), largest<double>));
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
    const double speed = (detail::length(sweep.travel) + turning + growth) * (1 + test_error<double>)+rounding;
    record.half_extents_and_speed[3] =
        static_cast<T>(clamped(speed, static_cast<double>(least_length), largest<double>));
    return true;
}

/// Puts a struct's solid in a record, with the struct's id, layers and motion. Returns whether they are valid.
template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE bool set_element(IndexData<T>& index, std::size_t i, const E& entity,
                                             const Solid<T>& solid) {
    constexpr MotionKind kind = motion_kind<N, T, E>();
    Record<T> record =
        record_of(solid, detail::id_of(detail::members_of(entity)), detail::layers_of(detail::members_of(entity)));
    T drift = 0;
    if constexpr (kind == MotionKind::poses) {
        if (index.follows_motion && !set_start(index, i, detail::swept_of<N, T>(entity).from, record)) return false;
        drift = record.half_extents_and_speed[3];
    } else if constexpr (kind != MotionKind::none) {
        if (index.follows_motion) {
            const Motion<T> motion = detail::motion_of<N, T>(entity, solid.core.center);
            const T speed = set_speed(record, motion, i);
            if (speed < 0) return false;
            Motion<T>& kept = index.motions[i];
            prefetch_ahead(kept);
            kept.velocity = {motion.velocity.x, motion.velocity.y, motion.velocity.z};
            kept.spin = {motion.spin.x, motion.spin.y, motion.spin.z};
            index.cover.top_speed = larger(index.cover.top_speed, speed);
            drift = speed * (kind == MotionKind::velocity ? index.cover.seconds : 1);
        }
    }
    return write_record(index, i, record, drift) || check_record(index, i);
}

/// Sets the time that the bounds cover to half as much again as a tick, unless it is near enough already.
template <Scalar T>
void fit_cover(MotionCover<T>& cover) noexcept {
    const T dt = smaller(std::exchange(cover.longest_dt, 0), 1);
    if (dt > cover.seconds || (dt > 0 && dt < cover.seconds / 4)) cover.seconds = dt * T{1.5};
}

/// Prepares for many queries that look `dt` seconds back. If that is further than the update expected, the moving
/// solids get longer bounds now, so that the queries need not all be widened for them.
template <Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    index.cover.longest_dt = larger(index.cover.longest_dt, dt);
    const auto widening = static_cast<double>(search_radius(index, T{0}, rewind_for(index, dt)));
    if (widening <= index.broad_phase.cell * (cell_margin / 4) || index.cover.seconds > 1) return;
    fit_cover(index.cover);
    for (std::size_t i = 0; i < index.records.size(); ++i) {
        if (is_live(index, i) && index.records[i].half_extents_and_speed[3] > 0)
            static_cast<void>(check_record(index, i));
    }
    ++index.broad_phase.generation;
    commit(index);
}

/// A const index stays as it is, and its queries widen.
template <Scalar T>
void cover_motion(const IndexData<T>& /*index*/, T /*dt*/) noexcept {}

/// Sets the number of elements. Capacity grows by a sixteenth, since doubling would waste too much memory.
template <Scalar T>
THWACK_NOINLINE void resize(IndexData<T>& index, std::size_t count) {
    BroadPhase<T>& phase = index.broad_phase;
    const std::size_t capacity = count > phase.proxies.capacity() ? count + count / 16 + 4 : phase.proxies.capacity();
    const auto fit = [&](auto& list) {
        list.reserve(capacity);
        list.resize(count);
    };
    fit(phase.proxies);
    fit(phase.fat_spheres);
    fit(index.records);
    if (index.motion == MotionKind::poses) {
        fit(index.starts);
    } else if (index.motion != MotionKind::none) {
        fit(index.motions);
    }
    phase.moved.reserve(capacity);
}

/// Leaves an index empty unless it is released, so that an update that throws leaves one that works.
template <Scalar T>
struct EmptyOnFailure {
    IndexData<T>* index;

    ~EmptyOnFailure() {
        if (index == nullptr) return;
        index->broad_phase = {};
        index->records = std::vector<Record<T>>();
    }
};

/// One update. `set_entity(i, entity)` is called for each living entity. It fills that record if the entity is valid,
/// and returns whether it was. Every other record is cleared. Returns the number of invalid entities.
template <int N, Scalar T, Range R, ElementFunction<R> P, std::destructible SetEntity>
THWACK_INLINE std::size_t update(IndexData<T>& index, R& range, P& projection, SetEntity set_entity) {
    EmptyOnFailure<T> guard{&index};
    index.is_planar = N == 2;
    index.motion = index.follows_motion ? motion_kind<N, T, EntityOf<R, P>>() : MotionKind::none;
    index.cover.top_speed = 0;
    fit_cover(index.cover);
    ++index.broad_phase.generation;
    std::size_t size = index.records.size();
    if constexpr (SizedRange<R>) size = larger(size, smaller(static_cast<std::size_t>(range.size()), max_proxies));
    resize(index, size);

    std::size_t invalid = 0, count = 0;
    for (auto&& element : range) {
        prefetch_ahead(element);
        const std::size_t i = count++;
        if (i >= size && i < max_proxies) [[unlikely]]
            resize(index, size = i + 1);
        bool is_set = false;
        detail::visit_entity(element, projection, [&](const auto& entity) THWACK_INLINE_LAMBDA {
            if (!detail::is_alive(detail::members_of(entity))) return;
            is_set = check_input(rule<"index", " is past the limit of 16,777,216">(i < size), "update", i) &&
                     set_entity(i, entity);
            if (!is_set) ++invalid;
        });
        if (!is_set && i < size) clear_record(index, i);
    }
    for (std::size_t i = count; i < size; ++i) clear_record(index, i);

    // Removed proxies keep their places until the commit has taken them out.
    commit(index);
    if (count < size) resize(index, count);
    guard.index = nullptr;
    return invalid;
}

} // namespace thwack::detail::inline THWACK_ISA
