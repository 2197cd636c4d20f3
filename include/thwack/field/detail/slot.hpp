// A slot's random draws, and the rock that they become. Saved seeds depend on the order and rounding of every draw.
#pragma once

#include "thwack/field/detail/clearance.hpp"
#include "thwack/field/detail/spec_rules.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// One of a field's `count` chances to place a rock.
struct Slot {
    Random random; ///< Each slot has its own generator, so its draws do not depend on the attempts of any other.
    int refused_by_rocks = 0, refused_by_exclusions = 0, refused_by_obstacles = 0;
    bool prefiltered = false; ///< Whether the next attempt is known to be clear of obstacles and earlier batches.
    LatticeRock rock;         ///< Its centre is that of the latest attempt.
    LatticeRock boxed;        ///< The rock with its box under either spacing, as obstacles see it.

    float radius;
    std::uint32_t mesh_seed;
    FixedQuat orientation;
    std::array<Fixed, 2> drift; ///< The heading in turns, and the fraction of `drift_speed`.
    std::array<Fixed, 3> spin;  ///< The axis, as the u and v of `shell_direction`, and the fraction of `spin_speed`.
    Vec3<float> half_extents;
    std::optional<double> bad_factor; ///< A factor from the game's stretch function that is out of range.
};

/// A uniformly distributed rotation (Shoemake, "Uniform Random Rotations", Graphics Gems III).
inline FixedQuat draw_orientation(Random& random) noexcept {
    const Fixed s = draw_fraction(random), a = draw_fraction(random), b = draw_fraction(random);
    const Fixed xy = isqrt((fixed_one - s) << fixed_bits), zw = isqrt(s << fixed_bits);
    return {fixed_mul(xy, fixed_sin(a)), fixed_mul(xy, fixed_cos(a)), fixed_mul(zw, fixed_sin(b)),
            fixed_mul(zw, fixed_cos(b))};
}

/// Draws everything about the next slot's rock except its position.
template <Scalar T>
Slot draw_slot(const BasicFieldSpec<T>& spec, const Shell& shell, Random& seeds) {
    Slot slot;
    slot.random = {draw_bits(seeds)};
    slot.radius = radius_at(spec, draw_fraction(slot.random));
    slot.mesh_seed = static_cast<std::uint32_t>(draw_bits(slot.random) >> 32U);
    slot.orientation = draw_orientation(slot.random);
    for (Fixed& fraction : slot.drift) fraction = draw_fraction(slot.random);
    for (Fixed& fraction : slot.spin) fraction = draw_fraction(slot.random);

    const Vec3<T> stretch = spec.stretch ? spec.stretch(slot.mesh_seed) : asteroid_stretch<T>(slot.mesh_seed);
    const auto stretched = [&](T factor) {
        if (!is_within(factor, most_stretch) || is_negative(factor)) slot.bad_factor = to_double(factor);
        return slot.bad_factor ? 0.0F : to_float(soft(slot.radius) * soft_prop(factor));
    };
    slot.half_extents = {stretched(stretch.x), stretched(stretch.y), stretched(stretch.z)};

    LatticeRock& rock = slot.boxed;
    rock.radius = rock.bounding_radius = signed_steps(slot.radius, shell.step_exponent);
    slot.rock = rock;
    if (spec.spacing == Spacing::hitbox || !spec.obstacles.empty()) {
        rock.half_extents = signed_steps(slot.half_extents, shell.step_exponent);
        rock.axes = axes_of(slot.orientation);
        rock.bounding_radius = larger(rock.radius, isqrt(length_squared(rock.half_extents)) + 1);
    }
    if (spec.spacing == Spacing::hitbox) slot.rock = rock;
    return slot;
}

/// Draws the position for a slot's next attempt.
THWACK_INLINE Int3 draw_point(const Shell& shell, Random& random) noexcept {
    const Fixed u = draw_fraction(random), v = draw_fraction(random), w = draw_fraction(random);
    return point_at(shell, u, v, w);
}

/// Converts a slot that has found its position to the game's units.
template <Scalar T>
BasicFieldRock<T> rock_of(const BasicFieldSpec<T>& spec, const Shell& shell, const Slot& slot) noexcept {
    const auto part = [&](std::size_t k) { return static_cast<T>(to_float(slot.orientation[k], soft_fixed(1))); };
    // direction * fraction * top speed, less one part in 2^20 so that rounding cannot take it over the top speed.
    const auto motion = [](const Int3& direction, Fixed fraction, T top) {
        return Vec3<T>(to_vector(direction, soft_prop(top) * soft_fixed(fraction - (fraction >> 20)) * soft_fixed(1)));
    };
    const Int3 heading{fixed_cos(slot.drift[0]), 0, fixed_sin(slot.drift[0])};
    return {.position = Vec3<T>(to_world(shell, slot.rock.center)),
            .orientation = make_quat(part(0), part(1), part(2), part(3)),
            .velocity = motion(from_y_up(heading, spec.up), slot.drift[1], spec.drift_speed),
            .spin = motion(shell_direction(slot.spin[0], slot.spin[1]), slot.spin[2], spec.spin_speed),
            .asteroid = thwack::make_asteroid(static_cast<T>(slot.radius), Vec3<T>(slot.half_extents)),
            .mesh_seed = slot.mesh_seed};
}

/// Approximates `draw_point` in float for a batch of attempts, which is accurate enough to reject most of them.
class RoughPoints {
public:
    static constexpr std::size_t capacity = 64;
    /// A bound on the distance from the exact point, in steps. The dozen roundings add up to about 16 at most.
    static constexpr std::int64_t error = 64;

    /// Makes the same three draws as `draw_point`, for point `i`.
    THWACK_INLINE void draw(std::size_t i, Random& random) noexcept {
        const Fixed u = draw_fraction(random);
        cos_polar_[i] = static_cast<float>(2 * u - fixed_one);
        sin_polar_squared_[i] = static_cast<float>(4 * u * (fixed_one - u)); // 1 - cos^2 would cancel at the poles.
        centered_v_[i] = static_cast<float>(draw_fraction(random) - (fixed_one >> 1));
        w_[i] = static_cast<float>(draw_fraction(random));
    }

    /// Computes the first `count` points.
    void solve(const Shell& shell, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; i += Floats::width) {
            // distance = inner + thickness * w
            const Floats w = Floats::load(&w_[i]) * unit;
            const auto distance = [&](const ShellSpan& span) {
                constexpr float scale = unit / (1 << ShellSpan::extra_bits);
                return static_cast<float>(span.inner) * scale + static_cast<float>(span.thickness) * scale * w;
            };
            // With q = 4v - 2, cos(2 pi v) = sin((|q| - 1) pi/2) and sin(2 pi v) = sin((1 - ||q - 1| - 2|) pi/2).
            const Floats q = Floats::load(&centered_v_[i]) * (4 * unit);
            const Floats cos_azimuth = quarter_sin(abs(q) - 1), sin_azimuth = quarter_sin(1 - abs(abs(q - 1) - 2));
            // point = distance * (sin(polar) cos(azimuth), cos(polar), sin(polar) sin(azimuth))
            const Floats ring = distance(shell.horizontal) * sqrt(Floats::load(&sin_polar_squared_[i]));
            (ring * cos_azimuth).store(&points_[0][i]);
            (distance(shell.vertical) * Floats::load(&cos_polar_[i])).store(&points_[shell.up == Up::y ? 1 : 2][i]);
            (ring * sin_azimuth).store(&points_[shell.up == Up::y ? 2 : 1][i]);
        }
    }

    /// Point `i`, in steps.
    Vec3<float> operator[](std::size_t i) const noexcept { return {points_[0][i], points_[1][i], points_[2][i]}; }

private:
    using Column = std::array<float, capacity>;
    static constexpr float unit = 1 / static_cast<float>(fixed_one);

    /// sin(t * pi/2) for t in [-1, 1], by the polynomial that `fixed_sin` uses.
    THWACK_INLINE static Floats quarter_sin(Floats t) noexcept {
        const auto term = [](std::size_t k) { return static_cast<float>(fixed_sin_terms[k]) * unit; };
        const Floats s = t * t;
        return t * (term(0) + s * (term(1) + s * (term(2) + s * (term(3) + s * term(4)))));
    }

    Column cos_polar_{}, sin_polar_squared_{}, centered_v_{}, w_{}; ///< Still scaled as fixed point; `unit` undoes it.
    std::array<Column, 3> points_{};
};

} // namespace thwack::detail::inline THWACK_ISA
