// The one bullet pass. It takes each bullet through any number of sets of targets, nearest first, until one stops it.
//
// `for_each_path` finds the candidates of a batch of bullets. For a bullet that has any, each set then gives a `Cast`.
// `earliest`, in index/detail/queries.hpp, finds the hit to report. If the bullet flies on, `report_in_order` goes on.
#pragma once

#include "thwack/combat/bullets.hpp"
#include "thwack/index/detail/batch_queries.hpp"
#include "thwack/index/detail/ordered.hpp"
#include "thwack/index/detail/update.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A copy of what the pass needs of a bullet, since a callback may change the game's own.
template <Scalar T>
struct Bullet {
    Path<T> path; ///< In the plane z = 0, if the pass is 2D.
    T dt;
    std::size_t index;
    std::uint64_t id, shooter_id;
    std::uint64_t mask; ///< A `Filter::own_mask`.

    [[nodiscard]] THWACK_INLINE Filter filter() const noexcept { return {mask, no_mask, shooter_id}; }
};

/// What `against` returns: one kind of thing that bullets may hit, and the game's callback for it.
template <class S, class T = typename S::Precision>
concept Targets = requires(S& targets, T dt, const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& hit) {
    { S::dimensions } -> std::convertible_to<int>;
    { S::may_pierce } -> std::convertible_to<bool>;                  // Whether the callback returns a `Reaction`.
    { targets.begin(dt) } -> std::same_as<bool>;                     // Before the pass. False ends it, as invalid.
    { targets.index() } -> std::convertible_to<const IndexData<T>*>; // Null if there is none, as for shields.
    { targets.cast(bullet) } -> std::same_as<Cast<T>>;               // How to test a bullet that may hit.
    { targets.report(bullet, i, hit) } -> std::same_as<Reaction>;    // Calls the game back.
    targets.end();                                                   // After a pass that reported anything.
};

/// The path that a bullet flew in the last `dt` seconds. An invalid velocity gives an invalid path.
template <int N, Scalar T, GameStruct E>
THWACK_INLINE Path<T> shot_of(const E& bullet, [[maybe_unused]] T dt) noexcept {
    if constexpr (PlainPath<E>) {
        return detail::path_of<N, T>(bullet);
    } else if constexpr (!HasPreviousPosition<E> && !HasVelocity<E, N>) {
        static_assert(never<E>, "thwack: a bullet needs `from` and `to`, or a position and a `velocity` or a "
                                "`previous_position`; or pass a projection");
        return {};
    } else if constexpr (HasShape<E> || HasRadius<E> || HintsAtHalfExtents<E>) {
        return detail::path_to<N>(detail::sphere_of<N, T>(bullet), bullet, dt);
    } else {
        const auto radius = static_cast<T>(detail::radius_or_zero(bullet));
        return detail::path_to<N>(BasicSphere<T>{lifted(detail::position_of<N, T>(bullet)), radius}, bullet, dt);
    }
}

template <Scalar T, GameStruct E>
THWACK_INLINE Bullet<T> bullet_of(const E& bullet, const Path<T>& path, T dt, std::size_t index) noexcept {
    const Path<T> copy{lowered<3>(path.from), lowered<3>(path.to), path.radius};
    return {copy, dt, index, detail::id_of(bullet), detail::shooter_id_of(bullet), detail::filter_of(bullet).own_mask};
}

/// A path's direction as a unit vector, or -normal if it has no length.
template <Scalar T>
THWACK_INLINE Vec3d direction_of(const Path<T>& path, const Vec3<T>& normal) noexcept {
    const Vec3d travel = Vec3d(path.to) - Vec3d(path.from);
    const double distance = length(travel);
    return distance > negligible ? travel / distance : Vec3d(0) - Vec3d(normal);
}

template <int N, Scalar T>
THWACK_INLINE BasicTargetHit<T, N> target_hit(const Bullet<T>& bullet, std::size_t target, std::uint64_t target_id,
                                              const BasicHit<T>& hit) noexcept {
    const auto [t, point, normal, is_inside] = lowered<N>(hit);
    const VecN<N, T> direction = lowered<N>(Vec3<T>(direction_of(bullet.path, hit.normal)));
    return {bullet.index, target, bullet.id, bullet.shooter_id, target_id, t, point, normal, direction, is_inside};
}

/// Calls `report(cast, target, hit)` for the earliest hit of some casts, with a tie going to the earlier cast. If
/// `MayPierce`, and the answer lets the mover fly on, it reports the later hits too.
template <bool MayPierce, Scalar T, std::size_t Count, Callback Report>
THWACK_INLINE std::size_t fly_through(const Cast<T> (&casts)[Count], Report report) {
    Earliest<T> first = earliest(casts[0]);
    std::uint32_t set = 0;
    for (std::uint32_t k = 1; k < Count; ++k) {
        const Earliest<T> other = earliest(casts[k]);
        if (other.hit.t >= first.hit.t) continue;
        first = other;
        set = k;
    }
    if (!first.found()) return 0;

    Tally hits;
    [[maybe_unused]] Changes before;
    if constexpr (MayPierce) before = changes_of<T>(casts);
    hits.add(report(set, first.index, first.hit));
    if constexpr (MayPierce) {
        // The buffer is small, because a batch is on the stack too, and a callback may start another.
        const Rank<T> after = first.won_tie ? Rank<T>{-1, 0} : Rank<T>{first.hit.t, set << 24U | first.index};
        const auto report_rest = [&](std::uint32_t k, std::uint32_t i, const BasicHit<T>& hit) {
            return k == set && i == first.index ? Reaction::ignore : report(k, i, hit);
        };
        if (!hits.stopped && !has_one_candidate<T>(casts, before))
            hits.count += report_in_order<4096, T>(casts, after, before, report_rest);
    }
    return hits.count;
}

/// Takes one bullet through the sets, and returns how many hits counted. `reported` is set if there were any at all.
template <Scalar T, Targets... Sets>
THWACK_NOINLINE std::size_t fly(const Bullet<T>& bullet, const Candidates* candidates, bool& reported, Sets&... sets) {
    // A batch has validated each bullet that it searched for.
    if (candidates == nullptr && !check_input(bullet.path.validity(), "shoot", bullet.index)) return 0;
    Cast<T> casts[]{sets.cast(bullet)...}; // Each is only the path and a pointer to a test. `fly_through` runs them.
    for (std::size_t k = 0; candidates != nullptr && k < sizeof...(Sets); ++k) casts[k].candidates = candidates[k];

    return detail::fly_through<(Sets::may_pierce || ...)>(casts, [&](std::uint32_t set, auto i, const auto& hit) {
        reported = true;
        Reaction reaction = Reaction::stop;
        std::uint32_t k = 0;
        static_cast<void>(((k++ == set && (reaction = sets.report(bullet, i, hit), true)) || ...));
        return reaction;
    });
}

template <Range R, ElementFunction<R> P, Targets First, Targets... Others>
std::size_t bullet_pass(R& bullets, typename First::Precision dt, P& projection, First& first, Others&... others) {
    using T = typename First::Precision;
    constexpr int n = First::dimensions;
    if constexpr (!((std::same_as<typename Others::Precision, T> && Others::dimensions == n) && ...) ||
                  sizeof...(Others) >= max_sets) {
        static_assert(never<First>, "thwack: shoot takes up to 32 sets of targets, all in 2D or all in 3D, and all in "
                                    "float or all in double");
        return 0;
    } else {
        // Naming these first gives a misread member or a wrong callback an error whose backtrace is short.
        using E = EntityOf<R, P>;
        static_cast<void>(&is_alive<E>), static_cast<void>(&shot_of<n, T, E>), static_cast<void>(&bullet_of<T, E>);
        (static_cast<void>(&First::report), ..., static_cast<void>(&Others::report));

        if (!check_input(non_negative<"dt">(dt), "shoot") || !(first.begin(dt) && ... && others.begin(dt))) return 0;
        std::size_t hits = 0;
        bool reported = false;
        const auto read = [dt](const auto& bullet) THWACK_INLINE_LAMBDA { return detail::shot_of<n, T>(bullet, dt); };
        const auto resolve = [&](std::size_t index, const auto& bullet, const Path<T>& path,
                                 const Candidates* candidates) THWACK_INLINE_LAMBDA {
            hits += detail::fly(detail::bullet_of(bullet, path, dt, index), candidates, reported, first, others...);
            return true;
        };
        // The loop over the bullets: it calls `resolve` for each in turn, but may skip one that surely misses.
        detail::for_each_path<n, Wanted::first_hit, T>({first.index(), others.index()...}, dt, bullets, projection,
                                                       read, resolve);
        if (reported) (first.end(), ..., others.end());
        return hits;
    }
}

/// The shapes of an index, which may be const. `OnHit` is a reference, unless the callback was a temporary.
template <Scalar T, int N, bool IsConst, Callback OnHit>
struct ShapeTargets {
    using Precision = T;
    static constexpr int dimensions = N;
    static constexpr bool may_pierce = Returns<OnHit, Reaction, BasicTargetHit<T, N>>;

    std::conditional_t<IsConst, const IndexData<T>, IndexData<T>>& data;
    OnHit on_hit;

    bool begin(T dt) {
        if constexpr (!IsConst) cover_motion<N>(data, dt); // The queries of a const index widen instead.
        return true;
    }

    [[nodiscard]] auto* index() const noexcept { return &data; }

    [[nodiscard]] THWACK_INLINE Cast<T> cast(const Bullet<T>& bullet) const noexcept {
        return cast_of<N>(data, bullet.path, data.rewind(bullet.dt), bullet.filter()); // In narrow_phase.hpp.
    }

    THWACK_INLINE Reaction report(const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& contact) {
        static_assert(Takes<OnHit, BasicTargetHit<T, N>>,
                      "thwack: for shapes, write the callback as [](const thwack::TargetHit& hit) {}, or with "
                      "TargetHit2D; a BulletHit needs a RockIndex that is not const");
        return detail::call_back<Reaction::stop>(on_hit, target_hit<N>(bullet, i, data.records[i].id, contact));
    }

    void end() const noexcept {}
};

template <class R>
concept RandomAccess = requires(R& r) { detail::first_of(r) + (detail::end_of(r) - detail::first_of(r)); };

/// Any indexed `Targets`, less those dead in the game's list. `R` is a reference, unless the list was a temporary.
template <Targets Base, Range R, ElementFunction<R> P>
struct LivingTargets : Base {
    using T = typename Base::Precision;

    R list;
    P projection;
    std::size_t count = 0;

    bool begin(T dt) {
        count = static_cast<std::size_t>(detail::end_of(list) - detail::first_of(list));
        return Base::begin(dt);
    }

    /// An element that the list does not reach is taken to be alive.
    bool is_living(std::size_t i) {
        bool living = i >= count;
        const auto read = [&](const auto& entity) { living = detail::is_alive(detail::members_of(entity)); };
        if (!living) detail::visit_entity(*(detail::first_of(list) + static_cast<std::ptrdiff_t>(i)), projection, read);
        return living;
    }

    THWACK_INLINE Cast<T> cast(const Bullet<T>& bullet) noexcept {
        Cast<T> cast = Base::cast(bullet);
        cast.filter.accept = [](void* self, std::size_t i) { return static_cast<LivingTargets*>(self)->is_living(i); };
        cast.filter.context = this;
        return cast;
    }

    THWACK_INLINE Reaction report(const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& contact) {
        const Reaction reaction = Base::report(bullet, i, contact);
        if (!is_living(i)) Base::index()->remove(i);
        return reaction;
    }

    /// A callback may have killed others too, as with a splash.
    void end() {
        for (std::size_t i = 0; i < count; ++i)
            if (!is_living(i)) Base::index()->remove(i);
    }
};

} // namespace thwack::detail::inline THWACK_ISA
