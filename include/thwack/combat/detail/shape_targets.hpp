// A shape index, as the `Targets` of one bullet.
#pragma once

#include "thwack/combat/detail/bullet_pass.hpp"
#include "thwack/geometry/detail/flight.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// `Mask` is `Layers` or `NoMask`.
template <int N, Scalar T, std::invocable<const BasicTargetHit<T, N>&> OnHit, std::copyable Mask>
class ShapeTargets {
public:
    // NOLINTNEXTLINE(*-member-init): `passed_` is written before it is read
    THWACK_INLINE ShapeTargets(const IndexData<T>& index, OnHit& on_hit, const Bullet<T>& bullet, Candidates candidates,
                               Mask mask) noexcept
        : index_(index), on_hit_(on_hit), bullet_(bullet), contacts_(index, candidates), mask_(mask) {}

    [[nodiscard]] THWACK_INLINE Earliest<T> nearest() {
        const auto test = [&shapes = index_, layers = mask_, shot = bullet_](std::uint32_t slot,
                                                                             BasicHit<T>& hit) THWACK_INLINE_LAMBDA {
            const bool is_shooter = same_entity(shapes.records[slot].id, shot.shooter_id);
            if (is_shooter || !passes(shapes, slot, layers)) return false;
            if (!shapes.follows_motion) {
                // Most targets are spheres, so here it is their test that is inlined.
                const Record<T>& record = shapes.records[slot];
                return record.kind == SolidKind::sphere ? find_hit(shot.path, solid_in(record), hit)
                                                        : cast_at(shapes, slot, shot.path, hit);
            }
            const auto found = contact_in_flight(BasicSweptSphere<T>(shot.path), solid_at(shapes, slot),
                                                 shapes.motions[slot], shot.dt);
            if (found) hit = *found;
            return found.has_value();
        };
        // A callback that knocks a shape back and updates the index may put it ahead of the bullet again. The latest
        // ones are remembered, and the limit ends a flight that would go on for ever.
        while (offers_ < index_.records.size() + passed_.size()) {
            const Earliest<T> contact = contacts_.nearest(bullet_, test);
            if (!contacts_.is_outdated() || !has_passed(contact.slot)) return contact;
            contacts_.pass(contact);
        }
        return {};
    }

    [[nodiscard]] THWACK_INLINE Outcome offer(const Earliest<T>& contact) {
        const auto& [t, point, normal, started_inside] = contact.hit;
        const Vec3d travel = Vec3d(bullet_.path.to) - Vec3d(bullet_.path.from);
        const double distance = detail::length(travel);
        const Vec3<T> direction = distance > negligible ? Vec3<T>(travel * (1 / distance)) : Vec3<T>(0) - normal;
        const BasicTargetHit<T, N> hit{bullet_.place,
                                       contact.slot,
                                       bullet_.id,
                                       bullet_.shooter_id,
                                       index_.records[contact.slot].id,
                                       t,
                                       lowered<N>(point),
                                       lowered<N>(normal),
                                       lowered<N>(direction),
                                       started_inside};
        contacts_.pass(contact);
        passed_[offers_++ % passed_.size()] = contact.slot;
        return detail::report_hit(on_hit_, hit);
    }

private:
    [[nodiscard]] THWACK_INLINE bool has_passed(std::uint32_t slot) const noexcept {
        bool found = false;
        for (std::size_t i = 0; i < smaller(offers_, passed_.size()); ++i) found = found || passed_[i] == slot;
        return found;
    }

    const IndexData<T>& index_;
    OnHit& on_hit_;
    const Bullet<T>& bullet_;
    ContactsAhead<T> contacts_;
    Mask mask_;
    std::size_t offers_ = 0;
    std::array<std::uint32_t, 64> passed_;
};

template <int N, Scalar T, std::invocable<const BasicTargetHit<T, N>&> OnHit, GameStruct E>
[[nodiscard]] THWACK_INLINE auto shape_targets(const IndexData<T>& index, OnHit& on_hit, const Bullet<T>& bullet,
                                               Candidates candidates, const E& entity) noexcept {
    auto mask = detail::mask_of<true>(entity);
    return ShapeTargets<N, T, OnHit, decltype(mask)>(index, on_hit, bullet, candidates, mask);
}

} // namespace thwack::detail::inline THWACK_ISA
