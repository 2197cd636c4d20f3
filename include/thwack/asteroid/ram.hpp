// The asteroid spec's second pass: ships against rocks.
#pragma once

#include "thwack/asteroid/rock_index.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// The `Cast::test` of the spec's ship: a point, against a box that is grown by the radius that is the context.
template <Scalar T>
bool test_grown_box(const Cast<T>& cast, std::uint32_t i, BasicHit<T>& hit) {
    const IndexData<T>& index = *cast.index;
    const T radius = *static_cast<const T*>(cast.context);
    if (!sees(index, i, cast.filter)) return false;
    if (cast.path.from == cast.path.to && !index.moves(i, cast.rewind)) {
        hit = {0, cast.path.to, {0, 0, 0}, true};
        return touches_grown(BasicSphere<T>{cast.path.to, radius}, index.records[i].core());
    }
    Sweep rock = index.sweep_at(i, cast.rewind);
    rock.frame.half += to_double(radius) * rock.frame.scale;
    return find_hit(Path<T>{cast.path.from, cast.path.to, 0}, rock, hit);
}

/// Reports the rocks that one valid ship touched, and returns how many hits counted.
template <Scalar T, Mover<T> M, Callback OnHit>
std::size_t ram_rocks(const BasicRockIndex<T>& rocks, M ship, T dt, Filter filter, BasicRamHit<T> hit, OnHit& on_hit) {
    const IndexData<T>& index = IndexAccess::data(rocks);
    const BasicRockRules<T>& rules = rocks.rules();
    if (!rules.follow_motion) {
        if constexpr (std::same_as<M, Sweep>) ship = sweep_to(pose_at(ship, 1), Vec3d(0), Vec3d(0));
        if constexpr (std::same_as<M, Path<T>>) ship.from = ship.to;
    }
    Cast<T> cast = cast_of<3>(index, ship, index.rewind(dt), filter);
    const T radius = cast.path.radius;
    const bool is_grown = !rules.exact_ships && rules.rounding == 0 && !cast.is_bound;
    if (is_grown) {
        // The corner of a grown box is sqrt(3) radii from the rock.
        cast.test = test_grown_box<T>;
        cast.path.radius = saturated_sum(radius, radius * T{0.75});
        cast.context = &radius;
        cast.is_bound = true;
    }
    return fly_through<Returns<OnHit, Reaction, BasicRamHit<T>>, T>({cast}, [&](auto /*set*/, auto i, auto& contact) {
        const Solid<T> rock = index.solid_at(i);
        BasicSeparation<T> surface{0, contact.point, contact.normal};
        if (contact.started_inside || is_grown) surface = nearest_surface(rock, contact.point);
        const BasicRipple<T> ripple{to_local(rock.core, surface.point), 4};
        const T t = rules.follow_motion ? contact.t : 1;
        hit = {hit.ship, i, hit.ship_id, index.records[i].id, surface.point, surface.normal, ripple, t};
        return detail::call_back<Reaction::stop>(on_hit, hit);
    });
}

} // namespace detail::inline THWACK_ISA

/// Calls `on_hit` with a `RamHit` for each ship that touched a rock in the last `dt` seconds, while both moved. It
/// names the first rock, and the lowest index on a tie; if `on_hit` returns `Reaction::pierce` or `ignore`, the next
/// one too. A ship is any solid. Nothing is changed. Returns the number of hits.
template <Scalar T, Range R, Number Seconds, Callback OnHit, ElementFunction<R> P = std::identity>
THWACK_API std::size_t ram(const BasicRockIndex<T>& index, R&& ships, Seconds dt, OnHit&& on_hit, P projection = {}) {
    using namespace detail;
    static_assert(Takes<OnHit, BasicRamHit<T>>, "thwack: write ram's callback as [](const thwack::RamHit& hit) {}");
    const auto tick = static_cast<T>(dt);
    if (!check_input(index.rules().validity() & non_negative<"dt">(tick), "ram")) return 0;
    std::size_t hits = 0;
    detail::for_each_entity(ships, projection, [&](std::size_t i, const auto& ship) {
        if (!detail::is_alive(detail::members_of(ship))) return;
        const BasicRamHit<T> named{.ship = i, .ship_id = detail::id_of(detail::members_of(ship))};
        if (const auto mover = detail::mover_of<3, T>(ship, tick, "ram", i))
            hits += detail::ram_rocks<T>(index, *mover, tick, detail::filter_of(ship), named, on_hit);
    });
    return hits;
}

} // namespace thwack
