// Collide and slide (Fauerby, "Improved Collision detection and Response", 2003), in double whatever the index holds.
//
// A solid keeps a skin of clear space around it. Whenever something comes within half a skin, the solid is pushed out
// to a whole one, and casts stop at a quarter. So a cast never starts in contact, and never meets a surface that the
// solid is leaving or gliding over. That includes the edge of the next floor tile.
#pragma once

#include "thwack/geometry/detail/half_spaces.hpp"
#include "thwack/index/detail/queries.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace thwack::detail::inline THWACK_ISA {

/// The most surfaces that one slide meets, or that it is held by at once.
inline constexpr std::size_t max_slide_contacts = 16;

/// Several times what rounding to `T` can move a solid that stays within `extent` of the origin. It is a power of two,
/// so that it is the same from tick to tick.
template <Scalar T>
[[nodiscard]] double skin_for(double extent) noexcept {
    const double skin = larger(extent * (std::same_as<T, float> ? 0x1p-19 : 0x1p-28), 0x1p-100);
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(skin) & std::uint64_t{0x7ff} << 52U);
}

template <int N, Scalar T>
class Slider {
public:
    struct Contact {
        std::uint32_t slot = no_index;
        Vec3d normal{0, 0, 0};
    };

    Vec3d offset{0, 0, 0};
    Contact last;          ///< The latest surface met.
    std::size_t count = 0; ///< How many surfaces were met.

    Slider(const IndexData<T>& index, const Solid<T>& solid, double skin, const Filter& accept) noexcept
        : index_(index), start_(widened<double>(solid)), skin_(skin), accept_(accept) {}

    /// Moves the solid clear of all that it is in or too near. Returns false if it finds no way out.
    [[nodiscard]] bool push_out() {
        for (int round = 0; round < 24; ++round) {
            find_neighbours();
            if (neighbour_count_ == 0 || neighbours_[0].gap >= skin_ / 2) return true;

            // The deepest contact goes first, alone. That usually clears the others, and avoids their push
            // directions, which at the seam between two floor tiles may point sideways.
            if (round < 2 && neighbours_[0].gap <= 0) neighbour_count_ = 1;
            for (const Neighbour& other : neighbours()) {
                if (other.gap <= 0) note(other.contact);
            }
            const auto wanted = [this](const Neighbour& other) { return skin_ - other.gap; };
            const auto push = constrain({0, 0, 0}, skin_ / 64, wanted);
            if (!push) {
                // The surfaces face each other. If they are curved, a step to one side opens a way out between them.
                if (round > 3) return false;
                const Vec3d& normal = neighbours_[0].contact.normal;
                const Vec3d side =
                    std::abs(normal.z) < 0.5 ? Vec3d{-normal.y, normal.x, 0} : Vec3d{0, -normal.z, normal.y};
                advance(side * (skin_ - neighbours_[0].gap));
                continue;
            }

            // Curved surfaces that nearly face each other ask for too long a push, so the first pushes are kept short.
            const double limit = (skin_ - neighbours_[0].gap) * (2 << round);
            advance(*push * smaller(limit / detail::length(*push), 1));
        }
        return false;
    }

    /// Moves a solid that is clear for `time` seconds, and returns the velocity that it is left with.
    [[nodiscard]] Vec3d slide(Vec3d wanted, double time, double bounce) {
        const Vec3d start = offset;
        Vec3d velocity = wanted;
        for (std::size_t step = 0; step < max_slide_contacts; ++step) {
            const Vec3d clear = offset;
            const auto [fraction, contact] = advance(velocity * time);
            if (contact.slot != no_index) note(contact);
            if (!push_out()) { // It has entered a gap that is only just wide enough.
                offset = clear;
                return {0, 0, 0};
            }
            if (contact.slot == no_index) break;
            time *= 1 - fraction;

            // Without a bounce it is always the first velocity that is clipped. Clipping what is left of it would
            // carry the solid past a corner, and the next tick would bring it back.
            if (bounce > 0)
                wanted = velocity - contact.normal * ((1 + bounce) * smaller(detail::dot(velocity, contact.normal), 0));
            const auto if_met = [this](const Neighbour& other) { return has_met(other.contact.slot) ? 0 : -1e300; };
            velocity = constrain(wanted, detail::length(wanted) * 0x1p-40, if_met).value_or(Vec3d(0));
        }
        // A solid that was already held where it is stays exactly there, so that it does not jitter within its skin.
        bool is_held = count > 0 && length_squared(velocity) <= length_squared(wanted) * 0x1p-60;
        for (const Neighbour& other : neighbours()) {
            is_held = is_held && std::abs(detail::dot(other.contact.normal, offset - start)) <= 2 * skin_;
        }
        if (is_held && bounce == 0) offset = start;
        return velocity;
    }

private:
    struct Neighbour {
        Contact contact;
        double gap = 0;
    };

    struct Move {
        double fraction = 1;
        Contact contact;
    };

    [[nodiscard]] Solid<double> solid(const Vec3d& moved, double margin) const noexcept {
        Solid<double> now = start_;
        now.core.center += moved;
        now.radius += margin;
        if (now.kind == SolidKind::box) now.kind = SolidKind::rounded_box;
        return now;
    }

    template <std::invocable<std::uint32_t, const Solid<double>&> Visit>
    void for_each_near(const BasicSweptSphere<double>& path, Visit visit) const {
        detail::for_each_near(index_, rounded_outward<T>(path.from, path.to, path.radius), [&](std::uint32_t slot) {
            if (sees(index_, slot, accept_)) visit(slot, widened<double>(solid_at(index_, slot)));
        });
    }

    /// Lists what is within two skins, nearest first.
    void find_neighbours() {
        neighbour_count_ = 0;
        for_each_near(bounding_capsule(solid(offset, 2 * skin_)), [&](std::uint32_t slot, const Solid<double>& other) {
            // A cast's error grows with its target, so a planet needs a thicker skin than the solid alone would.
            const double size = detail::length(other.core.half_extents) + other.radius;
            skin_ = larger(skin_, skin_for<double>(size * 0x1p-13));
            const auto apart = separation_of<N>(solid(offset, 0), other);
            if (apart.distance > 2 * skin_) return;
            std::size_t i = neighbour_count_;
            for (; i > 0 && neighbours_[i - 1].gap > apart.distance; --i) neighbours_[i] = neighbours_[i - 1];
            neighbours_[i] = {{slot, apart.normal}, apart.distance};
            neighbour_count_ = smaller(neighbour_count_ + 1, max_slide_contacts);
        });
    }

    [[nodiscard]] std::span<const Neighbour> neighbours() const noexcept {
        return {neighbours_.data(), neighbour_count_};
    }

    /// The vector nearest to `target` that goes at least `least(neighbour)` along each normal.
    template <std::invocable<const Neighbour&> Least>
    [[nodiscard]] auto constrain(const Vec3d& target, double tolerance, Least least) const noexcept {
        std::array<HalfSpace, max_slide_contacts> spaces{};
        for (std::size_t i = 0; i < neighbour_count_; ++i)
            spaces[i] = {neighbours_[i].contact.normal, least(neighbours_[i])};
        return nearest_within(spaces.data(), neighbour_count_, target, tolerance);
    }

    /// Moves by as much of `travel` as it can. What the solid is leaving, or already inside, does not stop it.
    Move advance(const Vec3d& travel) {
        const Sweep swept = sweep_of(Swept{solid(offset, skin_ / 4), solid(offset + travel, skin_ / 4)});
        Move move;
        for_each_near(bounding_path<double>(swept), [&](std::uint32_t slot, const Solid<double>& other) {
            std::optional<BasicHit<double>> hit(std::in_place);
            if (!find_hit<N>(swept, other, *hit) || hit->started_inside || detail::dot(travel, hit->normal) >= 0)
                return;
            if (hit->t < move.fraction) move = {hit->t, {slot, hit->normal}};
        });
        offset += travel * move.fraction;
        return move;
    }

    [[nodiscard]] bool has_met(std::uint32_t slot) const noexcept {
        bool found = false;
        for (std::size_t i = 0; i < count; ++i) found = found || met_[i] == slot;
        return found;
    }

    void note(const Contact& contact) noexcept {
        last = contact;
        if (!has_met(contact.slot) && count < met_.size()) met_[count++] = contact.slot;
    }

    const IndexData<T>& index_;
    Solid<double> start_;
    double skin_;
    const Filter& accept_;
    std::array<Neighbour, max_slide_contacts + 1> neighbours_{}; ///< The last entry is room for one that is dropped.
    std::size_t neighbour_count_ = 0;
    std::array<std::uint32_t, 2 * max_slide_contacts> met_{};
};

} // namespace thwack::detail::inline THWACK_ISA
