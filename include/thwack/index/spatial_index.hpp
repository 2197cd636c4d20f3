// The one index: ray casts, shape casts, sight lines, overlaps and neighbours among many shapes, through a broad phase.
#pragma once

#include "thwack/geometry/sector.hpp"
#include "thwack/index/detail/batch_queries.hpp"
#include "thwack/index/detail/ordered.hpp"

namespace thwack {

/// A function that makes a path of each element of `R`, and that no other projection `P` follows.
template <class F, class P, class R>
concept OnlyProjection = std::same_as<P, std::identity> && ElementFunction<F, R> && PathLike<detail::EntityOf<R, F>>;

/// A copy of a game's shapes in `N` dimensions, arranged for quick queries. `ShapeIndex`, `ShapeIndex2D`, `BoxIndex`
/// and `RockIndex` each add an `update`. It is only a cache: answers depend on the latest `update` alone, so after a
/// rollback, update it. Const calls may run on many threads at once, and allocate nothing.
///
/// A call that is given `dt` follows the shapes back through the last `dt` seconds. A call without it sees them where
/// they end the tick. A query sees only the shapes that its `mask` and `accept` allow, and never its own `shooter_id`.
/// A tie goes to the lower index, and an invalid query hits nothing. A `for_each_` call ends when its callback returns
/// `Reaction::stop`, and returns the number of results that were not ignored.
template <Scalar T, int N>
class SpatialIndex {
    using Path = detail::BracedPath<N, T>;
    using Point = detail::AnyPoint<N, T>;
    using Hit = BasicIndexedHit<T, N>;

public:
    /// The first shape on a path, or in the way of a `Swept` solid. Braces are `{from, to}` or `{from, to, radius}`.
    template <GameStruct M = Path, IndexFilter Accept = AcceptAll>
    [[nodiscard]] THWACK_INLINE std::optional<Hit> first_hit(const M& mover, Accept accept = {}) const {
        if constexpr (detail::PlainPath<M>) {
            return answer(detail::earliest<N>(data_, detail::path_of<N, T>(mover), filter(mover, accept)));
        } else {
            return first_hit_of(sweep_of(mover, "first_hit"), detail::instant, filter(mover, accept));
        }
    }

    /// The first shape that a mover met in the last `dt` seconds, while both moved. The mover is a path, a `Swept`
    /// solid, or a solid that has a `velocity` or a `previous_position`.
    template <GameStruct M = Path, Number Seconds, IndexFilter Accept = AcceptAll>
    [[nodiscard]] THWACK_API std::optional<Hit> first_hit(const M& mover, Seconds dt, Accept accept = {}) const {
        const auto tick = static_cast<T>(dt);
        if (!detail::check_input(detail::non_negative<"dt">(tick), "first_hit")) return std::nullopt;
        return first_hit_of(detail::mover_of<N, T>(mover, tick, "first_hit"), tick, filter(mover, accept));
    }

    /// Whether no shape touches a path: a line of sight. It is quicker than `first_hit`. An invalid line is not clear.
    template <PathLike P = Path, IndexFilter Accept = AcceptAll>
    [[nodiscard]] THWACK_API bool segment_clear(const P& line, Accept accept = {}) const {
        const BasicSweptSphere<T> path = detail::path_of<N, T>(line);
        return detail::check_input(path.validity(), "segment_clear") &&
               !detail::is_blocked<N>(data_, path, filter(line, accept));
    }

    /// The shape whose surface is nearest to a point, if it is within `max_distance`. Leave that out for no limit.
    template <IndexFilter Accept = AcceptAll>
    [[nodiscard]] THWACK_API std::optional<BasicNearest<T, N>>
    nearest(const Point& point, T max_distance = detail::largest<T>, Accept accept = {}) const {
        const Vec3<T> center = detail::lifted_point<N, T>(point);
        detail::Rank<T> found{};
        if (!is_valid(center, max_distance, "nearest")) return std::nullopt;
        const detail::Filter seen = detail::narrowed({}, accept);
        if (!detail::find_nearest<N, T>(data_, center, max_distance, seen, {-1, 0}, {&found, 1})) return std::nullopt;
        return detail::nearest_of<N>(data_, found.key, center);
    }

    // NOLINTBEGIN(modernize-use-nodiscard): a callback gets the results, so their number may be ignored

    /// Calls `on_hit(hit)` for each shape on a path or in the way of a `Swept` solid, nearest first.
    template <GameStruct M = Path, Callback OnHit, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_hit(const M& mover, OnHit&& on_hit, Accept accept = {}) const {
        return each_hit_of(sweep_of(mover, "for_each_hit"), detail::instant, filter(mover, accept), on_hit);
    }

    /// Calls `on_hit(hit)` for each shape that a mover met in the last `dt` seconds while both moved, earliest first.
    /// The mover is a path, a `Swept` solid, or a solid that has a `velocity` or a `previous_position`.
    template <GameStruct M = Path, Number Seconds, Callback OnHit, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_hit(const M& mover, Seconds dt, OnHit&& on_hit, Accept accept = {}) const {
        const auto tick = static_cast<T>(dt);
        if (!detail::check_input(detail::non_negative<"dt">(tick), "for_each_hit")) return 0;
        return each_hit_of(detail::mover_of<N, T>(mover, tick, "for_each_hit"), tick, filter(mover, accept), on_hit);
    }

    /// Calls `on_index(i)` for each shape that a solid, a `Sector` or `{center, radius}` touches, lowest index first.
    template <GameStruct S = detail::BracedBall<N, T>, Callback OnIndex, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_overlap(const S& shape, OnIndex&& on_index, Accept accept = {}) const {
        static_assert(detail::Takes<OnIndex, std::size_t>,
                      "thwack: write for_each_overlap's callback as [](std::size_t i) {}");
        detail::Tally found;
        const auto report_near = [&, seen = filter(shape, accept)](const BasicSweptSphere<T>& bounds, auto touches) {
            detail::for_each_near(detail::search<N, T>, data_, bounds, [&](std::size_t i) {
                if (!found.stopped && detail::sees(data_, i, seen) && touches(i)) found.report(on_index, i);
            });
        };
        if constexpr (SectorLike<S> && N == 2) {
            const BasicSector<T> sector = detail::sector_of<T>(shape);
            if (!detail::check_input(sector.validity(), "for_each_overlap")) return 0;
            const detail::Vec3d center(detail::lifted(sector.center));
            report_near(detail::rounded_outward<T>(center, center, static_cast<double>(sector.outer_radius)),
                        [&](std::size_t i) { return detail::touches(sector, data_.solid_at(i)); });
        } else {
            const detail::Solid<T> solid = detail::solid_of<N, T>(shape);
            if (!detail::check_input(solid.validity(N), "for_each_overlap")) return 0;
            report_near(detail::bounding_capsule(solid),
                        [&](std::size_t i) THWACK_INLINE_LAMBDA { return detail::touches(solid, data_.records[i]); });
        }
        return found.count;
    }

    /// Calls `on_nearest(nearest)` for each shape within `max_distance` of a point, nearest surface first. Its cost
    /// follows the number of shapes that the callback takes.
    template <Callback OnNearest, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_nearest(const Point& point, T max_distance, OnNearest&& on_nearest,
                                            Accept accept = {}) const {
        static_assert(detail::Takes<OnNearest, BasicNearest<T, N>>,
                      "thwack: write for_each_nearest's callback as [](const thwack::Nearest& next) {}, or Nearest2D");
        const Vec3<T> center = detail::lifted_point<N, T>(point);
        if (!is_valid(center, max_distance, "for_each_nearest")) return 0;
        return detail::for_each_nearest<N>(data_, center, max_distance, detail::narrowed({}, accept), on_nearest);
    }

    /// Calls `on_pair(a, b)` once for each two shapes that touch, with a < b, in order of a and then b.
    template <Callback OnPair, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_pair(OnPair&& on_pair, Accept accept = {}) const {
        static_assert(detail::Takes<OnPair, std::size_t, std::size_t>,
                      "thwack: write for_each_pair's callback as [](std::size_t a, std::size_t b) {}, or give `dt` "
                      "first to get a hit too");
        detail::Tally pairs;
        const detail::Filter seen = detail::narrowed({}, accept);
        detail::for_each_near_pair<N>(data_, detail::instant, [&](std::size_t a, std::size_t b) THWACK_INLINE_LAMBDA {
            if (!detail::sees(data_, a, seen) || !detail::sees(data_, b, seen)) return true;
            if (detail::touches(data_.solid_at(a), data_.records[b])) pairs.report(on_pair, a, b);
            return !pairs.stopped;
        });
        return pairs.count;
    }

    /// Calls `on_pair(a, b, hit)` once for each a < b that met in the last `dt` seconds, in order. The hit is on b.
    template <Number Seconds, Callback OnPair, IndexFilter Accept = AcceptAll>
    THWACK_API std::size_t for_each_pair(Seconds dt, OnPair&& on_pair, Accept accept = {}) const {
        static_assert(detail::Takes<OnPair, std::size_t, std::size_t, BasicHit<T, N>>,
                      "thwack: with `dt`, write for_each_pair's callback as [](std::size_t a, std::size_t b, const "
                      "thwack::Hit& hit) {}, or with Hit2D");
        const auto tick = static_cast<T>(dt);
        if (!detail::check_input(detail::non_negative<"dt">(tick), "for_each_pair")) return 0;
        detail::Tally pairs;
        const detail::Filter seen = detail::narrowed({}, accept);
        detail::for_each_near_pair<N>(data_, tick, [&, rewind = data_.rewind(tick)](std::uint32_t a, std::uint32_t b) {
            if (!detail::sees(data_, a, seen) || !detail::sees(data_, b, seen)) return true;
            const detail::Sweep mover = data_.sweep_at(a, rewind);
            const detail::Cast<T> cast = detail::cast_of<N>(data_, mover, rewind, {});
            if (BasicHit<T> hit; cast.test(cast, b, hit))
                pairs.report(on_pair, std::size_t{a}, std::size_t{b}, detail::lowered<N>(hit));
            return !pairs.stopped;
        });
        return pairs.count;
    }

    /// `first_hit` for many paths, and several times as fast. Calls `on_hit(index of the path, hit)`, in order, for
    /// each living one that hits. A projection may stand in place of `accept`.
    template <Range R, Callback OnHit, std::destructible Accept = AcceptAll, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t for_each_first_hit(R&& paths, OnHit&& on_hit, Accept accept = {}, P projection = {}) const {
        static_assert(detail::Takes<OnHit, std::size_t, Hit>,
                      "thwack: write for_each_first_hit's callback as [](std::size_t path, const thwack::IndexedHit& "
                      "hit) {}, or with IndexedHit2D");
        detail::Tally hits;
        if constexpr (OnlyProjection<Accept, P, R>) {
            hits.count = for_each_first_hit(paths, on_hit, AcceptAll{}, accept);
        } else {
            const auto report = [&](std::size_t path, const Hit* hit) {
                if (hit != nullptr) hits.report(on_hit, path, *hit);
                return !hits.stopped;
            };
            detail::for_each_first_hit<N>(data_, paths, projection, accept, "for_each_first_hit", report);
        }
        return hits.count;
    }

    /// `segment_clear` for many sight lines. Calls `on_line(index of the line)`, in order, for each living one that
    /// is not clear. A projection may stand in place of `accept`.
    template <Range R, Callback OnLine, std::destructible Accept = AcceptAll, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t for_each_blocked(R&& lines, OnLine&& on_line, Accept accept = {}, P projection = {}) const {
        static_assert(detail::Takes<OnLine, std::size_t>,
                      "thwack: write for_each_blocked's callback as [](std::size_t line) {}");
        if constexpr (OnlyProjection<Accept, P, R>) {
            return for_each_blocked(lines, on_line, AcceptAll{}, accept);
        } else {
            return detail::for_each_blocked<N>(data_, lines, projection, accept, on_line);
        }
    }

    // NOLINTEND(modernize-use-nodiscard)

    /// Hides the element at `index` from every query until the next `update`. A callback may call it.
    THWACK_API void remove(std::size_t index) noexcept { data_.remove(index); }

    /// The number of elements in the latest `update`, skipped ones too.
    [[nodiscard]] THWACK_INLINE std::size_t size() const noexcept { return data_.size(); }

    /// Whether queries see the element at `index`.
    [[nodiscard]] THWACK_API bool contains(std::size_t index) const noexcept { return data_.is_live(index); }

    /// The shape at `index`, where it ends the tick; a point at the origin where `contains` is false.
    [[nodiscard]] THWACK_API BasicShape<T, N> shape(std::size_t index) const noexcept {
        return contains(index) ? BasicShape<T, N>(data_.solid_at(index)) : BasicShape<T, N>();
    }

    /// The id at `index`; `no_id` where it has none, or `contains` is false.
    [[nodiscard]] THWACK_INLINE std::uint64_t id(std::size_t index) const noexcept {
        return index < size() ? data_.records[index].id : no_id;
    }

protected:
    friend detail::IndexAccess;
    detail::IndexData<T> data_; ///< For thwack's own use.

private:
    template <GameStruct Query, IndexFilter Accept>
    [[nodiscard]] THWACK_INLINE static detail::Filter filter(const Query& query, Accept& accept) noexcept {
        return detail::narrowed(detail::filter_of(query), accept);
    }

    [[nodiscard]] THWACK_INLINE static bool is_valid(const Vec3<T>& point, T limit, const char* call) noexcept {
        return detail::check_input(detail::number<"point">(point) & detail::non_negative<"max_distance">(limit), call);
    }

    /// The mover of a call that has no `dt`, which must say by itself how it moves.
    template <GameStruct M>
    [[nodiscard]] THWACK_INLINE static auto sweep_of(const M& mover, const char* call) noexcept {
        static_assert(detail::PlainPath<M> || detail::HasTwoPoses<M>,
                      "thwack: cast a path that has `from` and `to`, or a thwack::Swept{before, after}; or give `dt`");
        if constexpr (detail::PlainPath<M>) return detail::mover_of<3, T>(detail::path_of<N, T>(mover), T{0}, call);
        if constexpr (!detail::PlainPath<M>) return detail::mover_of<N, T>(mover, T{0}, call);
    }

    [[nodiscard]] THWACK_INLINE std::optional<Hit> answer(const detail::Earliest<T>& first) const noexcept {
        if (!first.found()) return std::nullopt;
        return detail::indexed<N>(data_, first.index, first.hit);
    }

    template <detail::Mover<T> M>
    [[nodiscard]] THWACK_API auto first_hit_of(const std::optional<M>& mover, T dt, const detail::Filter& seen) const {
        return mover ? answer(earliest(detail::cast_of<N>(data_, *mover, data_.rewind(dt), seen))) : std::nullopt;
    }

    template <detail::Mover<T> M, Callback OnHit>
    [[nodiscard]] THWACK_API std::size_t each_hit_of(const std::optional<M>& mover, T dt, const detail::Filter& seen,
                                                     OnHit& on_hit) const {
        static_assert(detail::Takes<OnHit, Hit>,
                      "thwack: write for_each_hit's callback as [](const thwack::IndexedHit& hit) {}, or IndexedHit2D");
        if (!mover) return 0;
        const detail::Cast<T> casts[]{detail::cast_of<N>(data_, *mover, data_.rewind(dt), seen)};
        const auto report = [&](std::uint32_t /*set*/, std::uint32_t i, const BasicHit<T>& hit) {
            return detail::call_back<Reaction::pierce>(on_hit, detail::indexed<N>(data_, i, hit));
        };
        return detail::report_in_order<16384, T>(casts, {-1, 0}, detail::changes_of<T>(casts), report);
    }
};

} // namespace thwack
