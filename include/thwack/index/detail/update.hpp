// Keeps an index in step with a game's range. `update` only copies numbers. An `UpdatePass` then checks each block of
// records, a SIMD register of them at a time, and finds that the broad phase need not be told of most.
#pragma once

#include "thwack/broadphase/commit.hpp"
#include "thwack/broadphase/search.hpp"
#include "thwack/core/elements.hpp"
#include "thwack/core/reaction.hpp"
#include "thwack/geometry/detail/float_filter.hpp"
#include "thwack/index/detail/data.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Tells the broad phase of a live element: in space, only if it has left its proxy's bounds.
template <int N = 3, Scalar T>
THWACK_NOINLINE void check_bounds(IndexData<T>& index, std::size_t i, bool in_update = false) {
    BroadPhase<T>& phase = index.broad_phase;
    const Bounds bounds = index.bounds_at(i);
    const Record<T>& record = index.records[i];
    index.has_vast |= max_component(abs(bounds.center)) + bounds.radius > to_double(most_summand);
    for (const T part : record.orientation)
        index.has_vast |= larger(std::abs(part), record.speed()) > static_cast<T>(most_filter_size);
    if constexpr (N == 2) {
        index.has_corners |= record.kind != SolidKind::sphere;
        phase.plane.add(static_cast<std::uint32_t>(i), bounds, phase.origin);
    } else if (!phase.still_covers(phase.expected_proxy(i), bounds)) {
        if (!in_update || !find_shifted(phase, i, bounds)) phase.mark_moved(i, true);
    }
}

/// Brings the broad phase up to date after `check_bounds`.
template <int N = 3, Scalar T>
THWACK_NOINLINE void commit(IndexData<T>& index) {
    const auto bounds = [&index](std::uint32_t i) { return index.bounds_at(i); };
    if constexpr (N == 2) Commit<T>(index.broad_phase, bounds).plane();
    if constexpr (N == 3) Commit<T>(index.broad_phase, bounds).space(index.size());
}

/// In seconds. Bounds are not lengthened for a longer tick, whose queries widen instead.
inline constexpr int longest_tick = 1;

/// Prepares for many queries that look `dt` seconds back. If that is further than the update expected, the fast
/// solids get longer bounds now, so that the queries need not all be widened for them.
template <int N = 3, Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    MotionCover<T>& cover = index.cover;
    cover.longest_dt = larger(cover.longest_dt, dt);
    const double cheap_widening = index.broad_phase.cell * (N == 2 ? 0.25 : cell_margin / 4);
    const auto widening = to_double(index.search_radius(T{0}, index.rewind(dt)));
    if (widening <= cheap_widening || dt <= cover.fast_seconds || dt > longest_tick) return;
    cover.fast_seconds = dt;
    cover.slow_speed = capped<T>(cheap_widening / to_double(dt - cover.seconds));
    index.broad_phase.plane.disc_count = 0;
    for (std::size_t i = 0; i < index.size(); ++i)
        if (index.is_live(i) && (N == 2 || index.is_fast(i))) check_bounds<N>(index, i);
    ++index.broad_phase.generation;
    commit<N>(index);
}

/// Is told how many records there is room for, so that an index can keep more beside each.
using OnGrowth = FunctionRef<void(std::size_t)>;

/// The second stage of one update. If an exception cuts it short, it leaves an empty index that works.
template <int N, Scalar T, MotionKind Kind, bool AllSpheres>
class UpdatePass {
public:
    std::size_t stop = 0;    ///< Where the block ends.
    std::size_t invalid = 0; ///< How many elements have been skipped as invalid.

    /// `expected` is the range's size, or 0 if it does not know that.
    UpdatePass(IndexData<T>& index, std::size_t expected, OnGrowth on_growth) noexcept
        : index_(index), on_growth_(on_growth), expected_(smaller(expected, max_proxies)) {
        index.count = index.size();
        index.is_planar = N == 2;
        index.has_corners = index.has_vast = false;
        index.motion = index.follows_motion ? Kind : MotionKind::none;
        // The bounds cover half as much again as a tick, unless the last cover is near enough to that.
        const T dt = smaller(index.cover.longest_dt, longest_tick), last = index.cover.seconds;
        index.cover = {.seconds = dt > last || (dt > 0 && dt < last / 4) ? dt * T{1.5} : last};
        ++phase_.generation;
        phase_.plane.disc_count = 0;
    }

    ~UpdatePass() {
        if (is_finished_) return;
        phase_.clear();
        index_.records.lines.clear();
        index_.motions.lines.clear();
    }

    /// Makes a record that no query sees.
    void blank(std::size_t i) noexcept {
        index_.records[i] = {};
        if (i < index_.motions.size()) index_.motions[i] = {};
    }

    /// Checks the block that ends at `i`, and makes room for the next. Returns where that starts: at `i`, but for the
    /// elements past the limit, which take turns in one spare record.
    THWACK_NOINLINE std::size_t next_block(std::size_t i) {
        check_up_to(i);
        first_ = i = smaller(i, max_proxies);
        if (i == 0 || i + padding >= index_.records.size()) make_room(larger(i + 1, expected_));
        stop = smaller(smaller(i + block_size, index_.records.size() - padding), larger(max_proxies, i + 1));
        for (std::size_t k = 0; phase_.tree.leaf_count > 0 && N == 3 && k < stop - i; ++k)
            std::memcpy(&before_[k], &index_.records[i + k], sizeof(Rows));
        return i;
    }

    /// Ends an update of `count` elements, and returns how many were invalid.
    THWACK_NOINLINE std::size_t finish(std::size_t count) {
        if (count == 0) make_room(0);
        for (std::size_t i = count; i < index_.count; ++i) blank(i);
        check_up_to(count);
        first_ = count = smaller(count, max_proxies);
        for (std::size_t i = count; i < index_.count; ++i) check_record(i);
        index_.cover.top_speed = larger(index_.cover.top_speed, static_cast<T>(-min_lane(0 - top_speeds_)));
        index_.count = larger(index_.count, count); // The commit takes out the proxies of those that have gone.
        commit<N>(index_);
        index_.count = count;
        is_finished_ = true;
        return invalid;
    }

private:
    static constexpr bool has_rows = Kind == MotionKind::velocity || Kind == MotionKind::previous_position;
    static constexpr std::size_t block_size = 32;
    static constexpr std::size_t padding = 8; ///< Blank records at the end, for the last register to run into.
    using Rows = T[12];                       ///< The solid and the speed of a record.

    [[nodiscard]] bool has_motions() const noexcept { return has_rows && index_.follows_motion; }

    void make_room(std::size_t count) {
        // It grows by a twentieth, since doubling would waste too much memory.
        if (count + padding > index_.records.size()) index_.records.grow(count + count / 20 + 4 + padding);
        const std::size_t length = index_.records.size();
        on_growth_(length);
        if constexpr (Kind == MotionKind::poses) index_.sweeps.grow(index_.follows_motion ? length : 0);
        if constexpr (has_rows) index_.motions.grow(has_motions() ? length : 0);
        if constexpr (N == 2) phase_.plane.reserve(length - padding);
        if constexpr (N == 3) phase_.reserve(length - padding);
    }

    THWACK_NOINLINE void check_up_to(std::size_t last) {
        if (last > max_proxies) {
            const Validity within = rule<"index", " is past the limit of 16,777,216">(is_blank(max_proxies));
            if (!check_input(within, "update", max_proxies + past_limit_++)) ++invalid;
            return blank(max_proxies);
        }
        has_motions() ? check_block<has_rows>(last) : check_block<false>(last);
    }

    template <bool Moves>
    void check_block(std::size_t last) {
        for (std::size_t next = first_; next < last;) {
            const std::size_t i = std::exchange(next, next + Floats::width);
            unsigned unsettled = (1U << smaller(last - i, Floats::width)) - 1;
            if constexpr (std::same_as<T, float> && Kind != MotionKind::poses)
                unsettled &= ~settle<Moves>(i, unsettled);
            for (const std::size_t k : EachBit{unsettled}) {
                const std::size_t shift = phase_.shift;
                check_record(i + k);
                if (phase_.shift == shift) continue;
                next = i + k + 1; // The list has shifted here, so the rest were set beside the wrong proxies.
                break;
            }
        }
    }

    /// Sets the speeds of a register of records, and returns a bit for each that needs nothing more. That is one which
    /// is valid, and in space is within its fat sphere or unchanged. In the plane, it lists their discs.
    template <bool Moves>
    THWACK_INLINE unsigned settle(std::size_t first, unsigned lanes) noexcept {
        Record<T>* const records = &index_.records[first];
        const auto record_row = [=](auto row) THWACK_INLINE_LAMBDA {
            return load_columns<T>([=](std::size_t k) { return (records[k].*row); });
        };
        const auto* const motions = Moves ? &index_.motions[first] : nullptr;

        // size = |half extents| + radius, and speed = |velocity| + |spin| |half extents|, as in `Motion::speed`.
        const auto fault = [](auto... rows) THWACK_INLINE_LAMBDA { return (excess(rows, most_filter_size) | ...); };
        Ints faults = 0;
        SimdVec3<T> half{}, velocity{}, spin{};
        if constexpr (!AllSpheres) {
            Simd<std::int32_t, 4> odd = 0;
            THWACK_UNROLL
            for (std::size_t k = 0; k < Floats::width; ++k) odd = odd | fault(Float4::load(records[k].orientation));
            if (odd.sign_bits() != 0) return 0;
            half = record_row(&Record<T>::half_extents_and_speed).xyz;
            faults = fault(half.x, half.y, half.z) | bits_of(half.x) | bits_of(half.y) | bits_of(half.z);
        }
        if constexpr (Moves && !AllSpheres) {
            auto last = load_columns<T>([=](std::size_t k) { return &motions[k][2]; });
            spin = {last.xyz.y, last.xyz.z, last.w};
            faults = faults | fault(spin.x, spin.y, spin.z);
        }
        if constexpr (Moves) {
            velocity = load_columns<T>([=](std::size_t k) { return motions[k].data(); }).xyz;
            faults = faults | fault(velocity.x, velocity.y, velocity.z);
        }
        auto [center, radius] = record_row(&Record<T>::center_and_radius);
        if ((faults | fault(center.x, center.y, center.z, radius)).sign_bits() != 0) return 0;

        const unsigned live = (0 <= radius).bits();
        const Floats arm = AllSpheres ? 0 : sqrt(sum_xyz(half * half)), size = AllSpheres ? radius : radius + arm;
        const T seconds = index_.covered_time();
        const Floats linear = sum_xyz(abs(velocity));
        if constexpr (Moves) {
            T speeds[Floats::width];
            // `least_length` covers an underflow in either root. The product of sums keeps a still solid at 0.
            const Floats turning = (sqrt(sum_xyz(spin * spin)) + least_length) * (arm + least_length);
            (AllSpheres ? linear : linear + smaller(turning, sum_xyz(abs(spin)) * sum_xyz(half))).store(speeds);
            THWACK_UNROLL
            for (std::size_t k = 0; k < Floats::width; ++k) records[k].set_speed(speeds[k]);
            top_speeds_ = larger(top_speeds_, linear);
        }
        if constexpr (N == 2) {
            return list_discs(first, live & lanes, center, velocity * (seconds * 0.5F), size);
        } else {
            unsigned settled = within_fat_spheres(first, center, Moves ? size + linear * seconds : size);
            for (const std::size_t k : EachBit{~settled & lanes}) settled |= is_unchanged(first + k) ? 1U << k : 0;
            return settled & live;
        }
    }

    /// `FatSphere::fits`, for a register of spheres.
    [[nodiscard]] THWACK_INLINE unsigned within_fat_spheres(std::size_t first, const SimdVec3<T>& center,
                                                            Simd<T> radius) const noexcept {
        if (first + phase_.shift + Simd<T>::width > phase_.proxy_count) return 0;
        const std::uint32_t* const expected = &phase_.proxy_at[first + phase_.shift];
        const auto fat = [&](std::size_t k) -> auto& { return phase_.fat_spheres[expected[k]]; };
        prefetch_ahead(fat(0));
        auto [anchor, drift_squared] = load_columns<T>([&](std::size_t k) { return fat(k).row; });
        const auto size = Simd<T>::gather([&](std::size_t k) { return fat(k).size_squared; }), now = radius * radius;
        SimdVec3<T> offset = center - anchor;
        return ((sum_xyz(offset * offset) < drift_squared) & (now <= size) & (size <= now * 4)).bits();
    }

    /// Lists a disc around the flight of each record in `lanes`, and returns those.
    THWACK_INLINE unsigned list_discs(std::size_t first, unsigned lanes, const SimdVec3<T>& center,
                                      const SimdVec3<T>& half_flight, Simd<T> size) noexcept {
        SimdVec3<T> drift = abs(half_flight) + abs(center) * narrowing_error<T>;
        PlaneGrid& grid = phase_.plane;
        auto& [x, y, radius, proxies] = grid.listed;
        const std::size_t start = grid.disc_count;
        (center.x - half_flight.x).store(&x[start]);
        (center.y - half_flight.y).store(&y[start]);
        (size + (drift.x + drift.y)).store(&radius[start]);
        constexpr std::int32_t lane_numbers[8]{0, 1, 2, 3, 4, 5, 6, 7};
        store(Ints::load(lane_numbers) + static_cast<std::int32_t>(first), &proxies[start]);
        if (lanes == (1U << Simd<T>::width) - 1) [[likely]] {
            grid.disc_count += Simd<T>::width;
        } else {
            for (const std::size_t k : EachBit{lanes}) grid.listed.set(grid.disc_count++, grid.listed, start + k);
        }
        for (const std::size_t k : EachBit{AllSpheres || index_.has_corners ? 0 : lanes})
            index_.has_corners |= index_.records[first + k].kind != SolidKind::sphere;
        return lanes;
    }

    /// No valid box has a radius.
    [[nodiscard]] bool is_blank(std::size_t i) const noexcept {
        return index_.records[i].kind == SolidKind::box && !index_.is_live(i);
    }

    /// Whether a record is still and as before, in a list that has not shifted. The tree's tight bounds then hold.
    [[nodiscard]] THWACK_INLINE bool is_unchanged(std::size_t i) const noexcept {
        const Record<T>& record = index_.records[i];
        if (phase_.tree.leaf_count == 0 || phase_.shift != 0 || record.speed() != 0) return false;
        // NOLINTNEXTLINE(*-memory-comparison): a zero that changes its sign only costs a closer look
        return std::memcmp(&before_[i - first_], &record, sizeof(Rows)) == 0;
    }

    /// Validates any record, sets its speed, and tells the broad phase if it must.
    THWACK_NOINLINE void check_record(std::size_t i) {
        Record<T>& record = index_.records[i];
        const Motion<T> motion = has_motions() ? index_.motion_at(i) : Motion<T>{};
        if (!is_blank(i) && !check_input(record.solid().validity(N) & motion.validity(), "update", i)) {
            ++invalid;
            blank(i);
        }
        if (is_blank(i)) {
            if (N == 3 && phase_.proxies[phase_.expected_proxy(i)].live) phase_.mark_moved(i, false);
            return;
        }
        const auto [core, radius, kind] = record.solid();
        const T linear = motion.speed(Vec3<T>(0));
        if (has_motions()) record.set_speed(motion.speed(core.half_extents));
        index_.cover.top_speed = larger(index_.cover.top_speed, linear);
        if constexpr (N == 3 && std::same_as<T, double> && Kind != MotionKind::poses) {
            const T size = length(core.half_extents) + radius + linear * index_.covered_time();
            if (phase_.fat_spheres[phase_.expected_proxy(i)].fits(core.center, size) || is_unchanged(i)) return;
        }
        check_bounds<N>(index_, i, true);
    }

    IndexData<T>& index_;
    BroadPhase<T>& phase_ = index_.broad_phase;
    OnGrowth on_growth_;
    std::size_t expected_, first_ = 0, past_limit_ = 0;
    bool is_finished_ = false;
    Floats top_speeds_ = 0;
    Rows before_[block_size]; ///< The block as the last update left it, if there is a tree.
};

/// Keeps how a `Swept` solid moves, and sets the speed of its record. Returns whether both poses are valid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool set_start(IndexData<T>& index, std::size_t i, const Solid<T>& start) noexcept {
    const Solid<T> end = index.solid_at(i);
    const int dimensions = index.is_planar ? 2 : 3;
    if (!check_input(start.validity(dimensions) & end.validity(dimensions), "update", i)) return false;
    if (start == end) return true;
    const Sweep& sweep = index.sweeps[i] = sweep_of(Swept{start, end});
    const double turning = reach_of(sweep) * (smaller(sweep.turn.angle, 2) + test_error<double>);
    const double growth = length(sweep.growth) * (1 + sweep.pivot) / sweep.frame.scale + std::abs(sweep.radius_growth);
    const double rounding = max_component(abs(sweep.end)) * to_double(4 * epsilon<T>);
    const double speed = rounding + (length(sweep.travel) + turning + growth) * (1 + test_error<double>);
    index.records[i].set_speed(static_cast<T>(clamped(speed, to_double(least_length), largest<double>)));
    return true;
}

/// Returns how many entities were invalid. `read(i, entity, record)` sets a record, and returns false if it is invalid.
template <int N, bool AllSpheres = false, Scalar T, Range R, ElementFunction<R> P, Callback Read>
std::size_t
update(IndexData<T>& index, R& range, P& projection, Read read, OnGrowth on_growth = [](std::size_t /*length*/) {}) {
    // Naming this call first gives a misread member an error whose backtrace is short.
    using E = EntityOf<R, P>;
    static_cast<void>(&is_alive<std::remove_cvref_t<decltype(detail::members_of(std::declval<const E&>()))>>);

    constexpr MotionKind kind = motion_kind<N, T, E>();
    std::size_t i = 0;
    if constexpr (SizedRange<R>) i = static_cast<std::size_t>(range.size());
    UpdatePass<N, T, kind, AllSpheres> pass(index, std::exchange(i, 0), on_growth);
    for (auto&& element : range) {
        if (i == pass.stop) [[unlikely]]
            i = pass.next_block(i);
        Record<T>& record = index.records[i];
        prefetch_ahead(element);
        prefetch_ahead(record);
        bool is_set = false;
        detail::visit_entity(element, projection, [&](const auto& entity) THWACK_INLINE_LAMBDA {
            const auto& members = detail::members_of(entity);
            if (!detail::is_alive(members)) return;
            is_set = read(i, entity, record);
            record.id = detail::id_of(members);
            record.layers = detail::layers_of(members);
            if constexpr (kind == MotionKind::poses) {
                if (index.follows_motion) is_set = is_set && set_start(index, i, detail::swept_of<N, T>(entity).from);
            } else if constexpr (kind != MotionKind::none) {
                if (index.follows_motion) {
                    auto [velocity, spin] = detail::motion_of<N, T>(entity, record.core().center);
                    prefetch_ahead(index.motions[i]);
                    index.motions[i] = {velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z};
                }
            }
            if (!is_set) ++pass.invalid;
        });
        if (!is_set) pass.blank(i);
        ++i;
    }
    return pass.finish(i);
}

} // namespace thwack::detail::inline THWACK_ISA
