// A swing's blades as targets of the bullet pass.
#pragma once

#include "thwack/combat/detail/bullet_pass.hpp"
#include "thwack/orbit/detail/time_of_impact.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The `Targets` of a swing, one for each blade. `Ship` and `OnBlock` are references, unless they were temporaries.
template <Scalar T, class Ship, Callback OnBlock>
struct BladeTargets {
    using Precision = T;
    static constexpr int dimensions = 2;
    static constexpr bool may_pierce = Returns<OnBlock, Reaction, BasicTargetHit2D<T>>;

    const BasicSwing<T>& swing;
    Ship ship;
    OnBlock on_block;
    mutable std::optional<TurningBlades<T>> blades{}; ///< Empty if there are none to hit.
    Vec2d pivot{0, 0}, travel{0, 0};                  ///< Where the ship ends the tick, and how far it came.

    /// An idle, finished or invalid swing blocks nothing, and the other targets are still served.
    bool begin(T dt) noexcept {
        const auto seconds = to_double(dt);
        const Vec2<T> center = detail::pivot_of<T>(ship);
        const Vec2d velocity = detail::velocity_in_tick(ship, center, seconds);
        pivot = Vec2d(center);
        travel = velocity * seconds;
        blades.reset();
        if (swing.blades == 0 || !detail::is_alive(ship)) return true;
        if (!check_input(validate_on(swing, center, velocity), "shoot")) return true;
        if (!blades.emplace(swing, center).keep_last(seconds)) blades.reset();
        return true;
    }

    [[nodiscard]] const IndexData<T>* index() const noexcept { return nullptr; }

    [[nodiscard]] Cast<T> cast(const Bullet<T>& bullet) const noexcept {
        Cast<T> cast{.test = test, .path = bullet.path, .context = this};
        const std::uint64_t layers = detail::layers_of(ship) | no_mask;
        if (!blades || (layers & bullet.mask) == 0 || same_entity(detail::id_of(ship), bullet.shooter_id)) return cast;
        if (blades->may_reach(motion_of(bullet.path))) cast.count = static_cast<std::uint32_t>(swing.blades);
        return cast;
    }

    /// The callback may break the shield or kill the ship, so both are read again.
    Reaction report(const Bullet<T>& bullet, std::uint32_t k, const BasicHit<T>& contact) {
        static_assert(Takes<OnBlock, BasicTargetHit2D<T>>,
                      "thwack: write a shield's callback as [](const thwack::TargetHit2D& hit) {}");
        const BasicTargetHit2D<T> hit = target_hit<2>(bullet, k, detail::id_of(ship), contact);
        const Reaction reaction = detail::call_back<Reaction::stop>(on_block, hit);
        begin(bullet.dt);
        return reaction;
    }

    void end() const noexcept {}

    [[nodiscard]] OrbitMotion motion_of(const Path<T>& path) const noexcept {
        const Vec2d from(path.from), to(path.to);
        return {to - pivot, (to - from - travel) / blades->dt, to_double(path.radius)};
    }

    static bool test(const Cast<T>& cast, std::uint32_t k, BasicHit<T>& hit) noexcept {
        const BladeTargets& self = *static_cast<const BladeTargets*>(cast.context);
        if (!self.blades || std::cmp_greater_equal(k, self.swing.blades)) return false;
        TurningBlades<T>& turning = *self.blades;
        const OrbitMotion path = self.motion_of(cast.path);
        const double age = turning.first_contact(k, path, -unbounded);
        if (age == unbounded) return false;

        // The normal is found in the blade's frame, and the point goes with the blade to the end of the tick.
        const BladeShape& shape = turning.blade;
        const Vec2d axis = turning.axis(k, age), local = to_local(axis, turning.offset_at(path, age));
        const double outer = shape.is_spoke ? shape.reach - shape.size : shape.outer;
        const Vec2d normal = outward_normal({shape.inner, outer, turning.edge}, local);
        const Vec2d point = self.pivot + to_world(turning.axis(k, turning.tick.to), local - normal * path.radius);
        const auto t = static_cast<T>(smaller((age - turning.tick.from) / turning.dt, 1));
        hit = {t, saturated<T>(lifted(point)), lifted(Vec2<T>(to_world(axis, normal))), age == turning.tick.from};
        if (hit.started_inside) hit.point = cast.path.from;
        return true;
    }
};

} // namespace thwack::detail::inline THWACK_ISA
