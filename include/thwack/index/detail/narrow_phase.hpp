// A query as an index sees it: which elements it may meet, the bounds to search in, and the exact test of each.
#pragma once

#include "thwack/broadphase/search.hpp"
#include "thwack/geometry/detail/solid_cast.hpp"
#include "thwack/index/detail/data.hpp"
#include "thwack/index/results.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The mask of a query that has none. Every element is on layer 32, so this sees even one that is on no other.
inline constexpr std::uint64_t no_mask = std::uint64_t{1} << 32U;

/// Which elements a query sees.
struct Filter {
    std::uint64_t own_mask = no_mask, given_mask = no_mask; ///< The query's member `mask`, and its `Layers`.
    std::uint64_t shooter_id = no_id;
    bool (*accept)(void*, std::size_t) = nullptr; ///< Calls the game's function, which is `context`.
    void* context = nullptr;
};

/// More than the error of a hit's fraction, and of the fraction at which a batch stops its search.
inline constexpr float fraction_error = 0x1p-12F;

/// What a batch found for one path. The default is nothing known: the path must be searched for alone.
struct Candidates {
    struct Link {
        std::uint32_t index, next;
    };
    const Link* links = nullptr;
    std::uint32_t first = 0; ///< A chain through `links`, which ends at 0.
    float max_fraction = 1;  ///< The chain has every solid that the path touches up to here. Negative: it is blocked.
};

/// One mover against one set of targets. The test is a pointer, so that each search is compiled only once.
template <Scalar T>
struct Cast {
    /// Returns whether the mover hits target `i`, and if so sets the hit.
    bool (*test)(const Cast&, std::uint32_t i, BasicHit<T>&);
    Path<T> path;                        ///< The mover, or if that is another solid, a path that holds it.
    const IndexData<T>* index = nullptr; ///< Null if the targets are few, and are all tested.
    Searcher<T> search = nullptr;        ///< Of the index's broad phase.
    Rewind<T> rewind{};
    Filter filter{};
    Candidates candidates{};
    const void* context = nullptr; ///< Whatever else the test needs.
    std::uint32_t count = 0;       ///< The number of targets, where there is no index.
    /// The shortest line from a solid to the mover at a time, if the mover does not fill `path`.
    Vec3d (*gap_at)(const Cast&, const Solid<T>&, double t) = nullptr;
    bool is_bound = gap_at != nullptr; ///< A hit may come later than `path` first touches the solid.
};

/// A query's `mask` and `shooter_id`.
template <GameStruct Query>
THWACK_INLINE Filter filter_of(const Query& query) noexcept {
    const auto& members = detail::members_of(query);
    const std::uint32_t mask = detail::layer_mask_of(members);
    constexpr bool is_shot_or_sword = (PathLike<Query> && !SweptSolid<Query>) || HasSweptShape<Query>;
    return {.own_mask = HasMask<std::remove_cvref_t<decltype(members)>> ? mask : no_mask,
            .shooter_id = detail::shooter_id_of<is_shot_or_sword>(members)};
}

/// Adds the game's own filter, which must outlive the result.
template <IndexFilter Accept>
THWACK_INLINE Filter narrowed(Filter filter, [[maybe_unused]] Accept& accept) noexcept {
    if constexpr (std::same_as<Accept, Layers>) {
        filter.given_mask = accept.mask;
    } else if constexpr (!std::same_as<Accept, AcceptAll>) {
        filter.accept = [](void* function, std::size_t i) -> bool { return (*static_cast<Accept*>(function))(i); };
        filter.context = &accept;
    }
    return filter;
}

template <Scalar T>
THWACK_INLINE bool sees(const IndexData<T>& index, std::size_t i, const Filter& filter) {
    if (!index.is_live(i)) return false;
    const std::uint64_t layers = index.records[i].layers | no_mask, id = index.records[i].id;
    return (layers & filter.own_mask) != 0 && (layers & filter.given_mask) != 0 &&
           (!same_entity(id, filter.shooter_id) || index.holds_rocks) &&
           (filter.accept == nullptr || filter.accept(filter.context, i));
}

/// Rounds a path to `T`, and widens it by more than that loses.
template <Scalar T>
Path<T> rounded_outward(const Vec3d& from, const Vec3d& to, double radius) noexcept {
    const double extent = max_component(larger(abs(from), abs(to)));
    const double width = extent * (4 * to_double(epsilon<T>)) + radius * (1 + walk_error<double>);
    return {saturated<T>(from), saturated<T>(to), extent + width < largest<double> ? capped<T>(width) : largest<T>};
}

/// A capsule around a valid solid, along its longest axis.
template <Scalar T>
THWACK_INLINE Path<T> bounding_capsule(const Solid<T>& solid) noexcept {
    if (solid.kind == SolidKind::sphere) return {solid.core.center, solid.core.center, solid.radius};
    const BoxFrame frame = frame_of(solid.core);
    const Vec3d half(solid.core.half_extents), along = half * best_axis(half), arm = vector_to_world(frame, along);
    return rounded_outward<T>(frame.center - arm, frame.center + arm,
                              length(half - along) + to_double(solid.radius) + max_component(half) * cast_error);
}

/// A path that holds a moving solid at every moment. It follows the point that the solid turns about.
template <Scalar T>
Path<T> bounding_path(const Sweep& move) noexcept {
    return is_path(move) ? path_of<T>(move) : rounded_outward<T>(move.end - move.travel, move.end, reach_of(move));
}

/// Where a path starts, seen from a sphere that has moved: as far off as the sphere has gone.
template <Scalar T>
THWACK_INLINE Vec3d relative_start(const Path<T>& path, const T* row, Rewind<T> rewind) noexcept {
    if (row == nullptr) return Vec3d(path.from);
    return saturated<double>(Vec3d(path.from) + Vec3d(row[0], row[1], row[2]) * to_double(rewind.travel));
}

/// Returns whether a valid path hits a solid, and if so sets `hit`. `row` is its `Motion`, or null if it is still or
/// `follow_motion` is off. A rock is a box, rounded or not. The kernels are in geometry/detail/: `filter_moving`, which
/// decides most moving boxes, in float_filter.hpp, and those for a sphere or a still core in sphere_cast.hpp.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool find_hit_on_record(const Path<T>& path, const Record<T>& record, const T* row,
                                                      Rewind<T> rewind, BasicHit<T>& hit) noexcept {
    const Solid<T> solid = record.solid();
    if (solid.kind == SolidKind::sphere) return find_hit_on_sphere(relative_start(path, row, rewind), path, solid, hit);
    if (row == nullptr) return find_hit_on_core(path, solid, hit);
    if constexpr (std::same_as<T, float>) {
        const Float4 velocity = load_row(row[0], row[1], row[2], 0), spin = load_row(row[3], row[4], row[5], 0);
        if (record.drift(rewind) + to_double(x_of(max_xyz(abs(spin)))) * to_double(rewind.turn) <
            to_double(most_filter_size)) {
            const Verdict verdict = filter_moving(path, solid, velocity * rewind.travel, spin * rewind.turn, hit);
            if (verdict != Verdict::unsure) [[likely]]
                return verdict == Verdict::hit;
        }
    }
    const Motion<T> motion{{row[0], row[1], row[2]}, {row[3], row[4], row[5]}};
    return find_hit(path, motion.sweep_to(record.solid(), rewind), hit); // In time_of_impact.hpp.
}

/// The `Cast::test` of a path. Only a `Swept` solid moves by poses, and that `find_hit` is in time_of_impact.hpp.
template <Scalar T>
bool test_path(const Cast<T>& cast, std::uint32_t i, BasicHit<T>& hit) {
    const IndexData<T>& index = *cast.index;
    if (!sees(index, i, cast.filter)) return false;
    const bool moves = index.moves(i, cast.rewind);
    if (moves && index.motion == MotionKind::poses) return find_hit(cast.path, index.sweeps[i], hit);
    return find_hit_on_record(cast.path, index.records[i], moves ? index.motions[i].data() : nullptr, cast.rewind, hit);
}

/// `test_path` for an index of circles alone, with the same bits in half the time. Its kernel is in sphere_cast.hpp.
template <Scalar T>
bool test_circle(const Cast<T>& cast, std::uint32_t i, BasicHit<T>& hit) {
    const IndexData<T>& index = *cast.index;
    if (index.has_corners || index.motion == MotionKind::poses) return test_path(cast, i, hit);
    if (!sees(index, i, cast.filter)) return false;
    const T* const row = index.moves(i, cast.rewind) ? index.motions[i].data() : nullptr;
    return find_hit_on_sphere<2>(relative_start(cast.path, row, cast.rewind), cast.path, index.solid_at(i), hit);
}

/// The `Cast::test` of the `Sweep` that is its context.
template <int N, Scalar T>
bool test_sweep(const Cast<T>& cast, std::uint32_t i, BasicHit<T>& hit) {
    const IndexData<T>& index = *cast.index;
    const Sweep& mover = *static_cast<const Sweep*>(cast.context);
    if (!sees(index, i, cast.filter)) return false;
    return index.moves(i, cast.rewind) ? find_hit<N>(mover, index.sweep_at(i, cast.rewind), hit)
                                       : find_hit<N>(mover, index.solid_at(i), hit);
}

template <int N, Scalar T>
THWACK_INLINE Cast<T> cast_of(const IndexData<T>& index, const Path<T>& path, Rewind<T> rewind, const Filter& filter) {
    auto test = test_path<T>;
    if constexpr (N == 2) test = index.has_corners ? test : test_circle<T>;
    return {test, {lowered<3>(path.from), lowered<3>(path.to), path.radius}, &index, search<N, T>, rewind, filter};
}

/// The sweep must outlive the result.
template <int N, Scalar T>
Cast<T> cast_of(const IndexData<T>& index, const Sweep& sweep, Rewind<T> rewind, const Filter& filter) noexcept {
    if (is_path(sweep)) return cast_of<N>(index, path_of<T>(sweep), rewind, filter);
    const auto gap_at = [](const Cast<T>& cast, const Solid<T>& solid, double t) {
        const auto gap = separation_of<N>(pose_at(*static_cast<const Sweep*>(cast.context), t), widened<double>(solid));
        return gap.normal * gap.distance;
    };
    return {test_sweep<N, T>, bounding_path<T>(sweep), &index, search<N, T>, rewind, filter, {}, &sweep, 0, gap_at};
}

/// The path by which a sphere has come to where it is in the last `dt` seconds. Invalid motion gives an invalid path.
template <int N, Scalar T, GameStruct E>
THWACK_INLINE Path<T> path_to(const BasicSphere<T>& sphere, const E& entity, [[maybe_unused]] T dt) noexcept {
    if constexpr (HasPreviousPosition<E> && !(HasShape<E> && HasPosition<E>)) {
        return {detail::lifted_point<N, T>(THWACK_MEMBER(entity, previous_position)), sphere.center, sphere.radius};
    } else {
        return {sphere.center - lifted(detail::travel_of<N, T>(entity, dt)), sphere.center, sphere.radius};
    }
}

/// A struct that a cast takes as the path of a sphere.
template <class E>
concept PlainPath = PathLike<E> && !SweptSolid<E> && !HasShape<E>;

/// Reads a mover: a path, a `Swept` solid, or any other solid with its motion over the last `dt` seconds. It is a
/// `SweptSphere` or a `Sweep`, and is empty if invalid.
template <int N, Scalar T, GameStruct E>
THWACK_INLINE auto mover_of(const E& entity, [[maybe_unused]] T dt, const char* call, std::size_t i = 0) noexcept {
    const auto if_valid = [=](Validity validity, auto mover) THWACK_INLINE_LAMBDA {
        return check_input(validity, call, i) ? std::optional(mover()) : std::nullopt;
    };
    if constexpr (HasTwoPoses<E>) {
        const Swept<Solid<T>> swept = detail::swept_of<N, T>(entity);
        return if_valid(swept.from.validity(N) & swept.to.validity(N), [&] { return sweep_of(swept); });
    } else if constexpr (PlainPath<E> && !OneIn<E, N, BasicCapsule>) {
        const Path<T> path = detail::path_of<N, T>(entity);
        return if_valid(path.validity(), [&] { return path; });
    } else if constexpr (ReadsAs<E, N, BasicSphere<T>>) {
        const Path<T> path = detail::path_to<N>(detail::read_shape<N, T>(entity), entity, dt);
        const Validity ball = number<"position">(path.to) & non_negative<"radius">(path.radius);
        return if_valid(ball & number<"velocity">(path.from), [&] { return path; });
    } else {
        const Solid<T> solid = detail::solid_of<N, T>(entity);
        const Motion<T> motion = detail::motion_of<N, T>(entity, solid.core.center);
        const auto rewind = Rewind<T>::over(dt, motion_kind<N, T, E>());
        return if_valid(solid.validity(N) & motion.validity(), [&] { return motion.sweep_to(solid, rewind); });
    }
}

/// Whether a valid path touches a live element where it ends the tick.
template <Scalar T>
THWACK_INLINE bool blocks(const Record<T>& record, const Path<T>& path) noexcept {
    if constexpr (std::same_as<T, float>) {
        if (record.kind == SolidKind::box && path.radius == 0) {
            FloatFilter filter = float_filter(record.core(), load_xyz(path.from), load_xyz(path.to), 0);
            if (filter.usable && surely_misses(filter)) return false;
            const Float4 core = filter.half - filter.margin; // To meet this smaller box is surely to touch.
            if (filter.usable && !any_negative(smaller(least_overlap(filter, core), core))) return true;
        }
    }
    BasicHit<T> hit;
    return find_hit_on_record<T>(path, record, nullptr, {}, hit);
}

/// Whether a valid solid touches a live element where it ends the tick. A box's centre decides for most balls.
template <Scalar T>
THWACK_INLINE bool touches(const Solid<T>& solid, const Record<T>& record) noexcept {
    if (solid.kind != SolidKind::sphere || record.kind != SolidKind::box) return touches(solid, record.solid());
    const Vec3d offset = Vec3d(solid.core.center) - Vec3d(record.core().center), half(record.core().half_extents);
    const double apart = length_squared(offset), radius = to_double(solid.radius), slack = 1 + walk_error<double>;
    if (apart > square(radius + dot(half, Vec3d(1))) * slack) return false;
    return apart * slack < square(radius) || touches(BasicSphere<T>{solid.core.center, solid.radius}, record.core());
}

} // namespace thwack::detail::inline THWACK_ISA
