// Bullets against ships, enemies, walls, rocks and shields, all in one pass.
#pragma once

#include "thwack/combat/detail/bullet_pass.hpp"
#include "thwack/index/shape_index.hpp"

#include <tuple>

namespace thwack {

/// What `against` returns.
template <class S>
concept TargetSet = detail::Targets<S>;

/// Any index, const or not.
template <class Reference, class Index = std::remove_cvref_t<Reference>>
concept AnyIndex = detail::OneIn<Index, 2, SpatialIndex> || detail::OneIn<Index, 3, SpatialIndex>;

/// The shapes of a `ShapeIndex`, `ShapeIndex2D` or `BoxIndex`, as targets for `shoot`. `on_hit` takes a `TargetHit`, or
/// in the plane a `TargetHit2D`. A `RockIndex` has its own `against` in asteroid/rock_index.hpp, unless it is const.
template <Scalar T, int N, Callback OnHit>
[[nodiscard]] THWACK_API auto against(SpatialIndex<T, N>& index, OnHit&& on_hit) {
    return detail::ShapeTargets<T, N, false, OnHit>{detail::IndexAccess::data(index), std::forward<OnHit>(on_hit)};
}

/// A const index's shapes, as targets for `shoot`. It may be slower, as it cannot fit fast shapes' bounds to a tick.
template <Scalar T, int N, Callback OnHit>
[[nodiscard]] THWACK_API auto against(const SpatialIndex<T, N>& index, OnHit&& on_hit) {
    return detail::ShapeTargets<T, N, true, OnHit>{detail::IndexAccess::data(index), std::forward<OnHit>(on_hit)};
}

/// An index's shapes or rocks, with the range and the projection of its latest `update`. `shoot` reads `alive` from
/// those, so a target that a callback kills stops no later bullet, and leaves the index.
template <AnyIndex Index, Range R, Callback OnHit, ElementFunction<R> P = std::identity>
[[nodiscard]] THWACK_API auto against(Index& index, R&& targets, OnHit&& on_hit, P projection = {}) {
    auto all = against(index, std::forward<OnHit>(on_hit));
    static_assert(!std::is_const_v<Index>, "thwack: the dead cannot leave a const index; leave the targets out");
    static_assert(detail::RandomAccess<R> || std::is_const_v<Index>,
                  "thwack: these targets have no random access; leave them out, and call index.remove(i) on a kill");
    if constexpr (std::is_const_v<Index> || !detail::RandomAccess<R>) {
        return all;
    } else {
        return detail::LivingTargets<decltype(all), R, P>{std::move(all), std::forward<R>(targets), projection};
    }
}

/// Takes each bullet in turn along the path that it flew in the last `dt` seconds, while the targets moved too. It
/// calls back with each target that the bullet meets, nearest first, and the earlier `against` on a tie. The first one
/// stops the bullet, unless its callback returns another `Reaction`. Returns the number of hits.
///
/// After the last `against` may come a projection for the bullets. A bullet has `from` and `to`, or a position and a
/// `velocity` or a `previous_position`. It may have a `radius`, a `mask`, an `id`, `alive`, and a `shooter_id`, whose
/// shapes it never hits. None of the game's structs is written.
template <Range R, Number Seconds, TargetSet First, std::destructible... Rest>
THWACK_API std::size_t shoot(R&& bullets, Seconds dt, First first, Rest... rest) {
    const auto tick = static_cast<typename First::Precision>(dt);
    if constexpr ((TargetSet<Rest> && ...)) {
        std::identity projection;
        return detail::bullet_pass(bullets, tick, projection, first, rest...);
    } else {
        return [&]<std::size_t... Sets>(std::index_sequence<Sets...>, std::tuple<Rest&...> all) {
            return detail::bullet_pass(bullets, tick, std::get<sizeof...(Sets)>(all), first, std::get<Sets>(all)...);
        }(std::make_index_sequence<sizeof...(Rest) - 1>{}, {rest...});
    }
}

/// `shoot` at one index: short for `shoot(bullets, dt, against(index, on_hit), projection)`.
template <AnyIndex Index, Range R, Number Seconds, Callback OnHit, ElementFunction<R> P = std::identity>
THWACK_API std::size_t shoot(Index&& index, R&& bullets, Seconds dt, OnHit&& on_hit, P projection = {}) {
    auto targets = against(index, on_hit);
    return detail::bullet_pass(bullets, static_cast<typename decltype(targets)::Precision>(dt), projection, targets);
}

} // namespace thwack
