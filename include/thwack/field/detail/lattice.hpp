// The spec's formulas, in whole steps of a lattice about `shell_center`. Layouts depend on every rounding here.
#pragma once

#include "thwack/field/field.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The shell and `max_radius` each fit in 2^24 steps, so a float holds every lattice coordinate exactly.
inline constexpr int lattice_bits = 24;

/// Twice the most that rounding to float moves a number, as a share of it. A point moves sqrt(3) times as far.
inline constexpr SoftFloat float_error = soft_scaled(1, -23);
/// The least normal float, in the game's units. Anything below it is flushed to 0.
inline constexpr SoftFloat least_float = soft_scaled(1, -126);

/// The shell's inner radius and thickness, in 64ths of a step. The extra bits are rounded off last.
struct ShellSpan {
    static constexpr int extra_bits = 6;
    std::int64_t inner, thickness;
};

struct Shell {
    int step_exponent;    ///< One step is 2^step_exponent of the game's units.
    ShellSpan horizontal; ///< In the plane of the belt.
    ShellSpan vertical;   ///< Scaled by `vertical_squash`.
    Up up;
    Vec3<float> center; ///< The lattice's origin, in world space.
};

template <Scalar T>
Vec3<float> rounded(const Vec3<T>& v) noexcept {
    return {nearest_float(v.x), nearest_float(v.y), nearest_float(v.z)};
}

template <Scalar T>
Sphere rounded(const BasicSphere<T>& sphere) noexcept {
    return {detail::rounded(sphere.center), nearest_float(sphere.radius)};
}

/// The absolute value of a prop. It is rounded to float first, so that float and double specs agree.
constexpr SoftFloat soft_prop(Scalar auto value) noexcept {
    return soft(nearest_float(value));
}

/// A draw clamped to [0, 1], in fixed point. A NaN gives 0.
template <Scalar T>
Fixed fraction_of(Number auto draw) noexcept {
    const auto value = static_cast<T>(draw);
    if (!is_number(value) || is_negative(value)) return 0;
    return smaller(ceil_steps(soft_prop(value), -fixed_bits), fixed_one);
}

/// min * (1 - u^2) + max * u^2. This form of the spec's formula needs no SoftFloat subtraction, and stays in range.
template <Scalar T>
float radius_at(const BasicFieldSpec<T>& spec, Fixed u) noexcept {
    const auto weight = static_cast<std::uint64_t>(u * u);
    const auto rest = static_cast<std::uint64_t>(fixed_one * fixed_one) - weight;
    return to_float(soft_prop(spec.min_radius) * soft_scaled(rest, -2 * fixed_bits) +
                    soft_prop(spec.max_radius) * soft_scaled(weight, -2 * fixed_bits));
}

/// The largest float t for which volume(t) / count <= volume(shell_range) / density_count.
template <Scalar T>
float thickness_of(const BasicFieldSpec<T>& spec) noexcept {
    // volume(t) = (inner + t)^3 - inner^3, expanded to avoid cancellation. With inner = 0, t is the spec's cube root.
    const SoftFloat inner = spec.growth == Growth::volume ? soft_prop(spec.shell_inner) : SoftFloat{};
    const auto volume = [&](SoftFloat t) { return t * (t * t + soft_scaled(3) * inner * (inner + t)); };
    const auto soft_count = [](std::int64_t n) { return soft_scaled(static_cast<std::uint64_t>(larger(n, 0))); };
    const SoftFloat allowed = volume(soft_prop(spec.shell_range)) * soft_count(spec.count);
    const SoftFloat density_count = soft_count(spec.density_count);

    // Binary search on the bits of t: positive floats sort in the same order as their bit patterns.
    std::uint32_t bits = 0;
    for (std::uint32_t bit = 1U << 30U; bit != 0; bit >>= 1U) {
        if ((bits | bit) >= 0x7F80'0000U) continue; // Infinity or NaN.
        if (!(allowed < volume(soft(std::bit_cast<float>(bits | bit))) * density_count)) bits |= bit;
    }
    return nearest_float(std::bit_cast<float>(bits));
}

/// Chooses the finest lattice that holds the field, and measures the shell on it.
template <Scalar T>
Shell shell_of(const BasicFieldSpec<T>& spec) noexcept {
    const SoftFloat inner = soft_prop(spec.shell_inner), thickness = soft(thickness_of(spec));
    const SoftFloat squash = soft_prop(spec.vertical_squash);
    const int shell_bits = larger(binary_exponent(inner + thickness), binary_exponent((inner + thickness) * squash));
    const int size_bits = larger(shell_bits, binary_exponent(soft_prop(spec.max_radius)));
    const int exponent = larger(size_bits - lattice_bits, -126); // A step must not be subnormal.
    const auto fine = [&](SoftFloat length) { return ceil_steps(length, exponent - ShellSpan::extra_bits); };
    const ShellSpan horizontal{fine(inner), fine(thickness)}, vertical{fine(inner * squash), fine(thickness * squash)};
    return {exponent, horizontal, vertical, spec.up, detail::rounded(spec.shell_center)};
}

/// The unit vector at the polar angle acos(2u - 1) from +y, and the azimuth 2 pi v from +x toward +z.
THWACK_INLINE Int3 shell_direction(Fixed u, Fixed v) noexcept {
    const Fixed cos_polar = 2 * u - fixed_one;
    const Fixed sin_polar = isqrt(fixed_one * fixed_one - cos_polar * cos_polar);
    return {fixed_mul(sin_polar, fixed_cos(v)), cos_polar, fixed_mul(sin_polar, fixed_sin(v))};
}

/// Converts a y-up vector to the game's axes.
inline Int3 from_y_up(const Int3& v, Up up) noexcept {
    return up == Up::z ? Int3{v.x, v.z, v.y} : v;
}

/// (inner + w * thickness) * direction, rounded to the nearest step.
THWACK_INLINE Int3 point_at(const Shell& shell, Fixed u, Fixed v, Fixed w) noexcept {
    const auto along = [w](const ShellSpan& span, Fixed component) {
        constexpr int bits = ShellSpan::extra_bits;
        return (fixed_mul(span.inner + fixed_mul(span.thickness, w), component) + (1 << (bits - 1))) >> bits;
    };
    const Int3 d = shell_direction(u, v);
    const Int3 point{along(shell.horizontal, d.x), along(shell.vertical, d.y), along(shell.horizontal, d.z)};
    return from_y_up(point, shell.up);
}

/// v * unit, with each component rounded to the nearest float.
inline Vec3<float> to_vector(const Int3& v, SoftFloat unit) noexcept {
    return {to_float(v.x, unit), to_float(v.y, unit), to_float(v.z, unit)};
}

/// The float nearest a + b, in any rounding mode. The double is either exact, or far from a tie between two floats.
constexpr float float_sum(float a, float b) noexcept {
    return nearest_float(to_double(a) + to_double(b));
}

/// The largest magnitude among a vector's components.
inline SoftFloat soft_max(const Vec3<float>& v) noexcept {
    const auto higher = [](SoftFloat a, SoftFloat b) { return a < b ? b : a; };
    return higher(higher(soft(v.x), soft(v.y)), soft(v.z));
}

/// A float that is at least `value`.
constexpr float float_above(SoftFloat value) noexcept {
    return to_float(value + value * float_error + least_float);
}

inline Vec3<float> to_world(const Shell& shell, const Int3& point) noexcept {
    const Vec3<float> local = to_vector(point, soft_scaled(1, shell.step_exponent));
    return {float_sum(local.x, shell.center.x), float_sum(local.y, shell.center.y), float_sum(local.z, shell.center.z)};
}

struct LocalPoint {
    Vec3<float> point; ///< As seen from the shell's centre.
    SoftFloat error;   ///< How much nearer a rock can be to it in world space, once both have been rounded to float.
};

inline LocalPoint to_local(const Shell& shell, const Vec3<float>& world) noexcept {
    const Vec3<float>& center = shell.center;
    if (soft_max(center).mantissa == 0) return {world, {}};
    const Vec3<float> from{float_sum(world.x, -center.x), float_sum(world.y, -center.y), float_sum(world.z, -center.z)};
    const SoftFloat farthest_rock = soft_max(center) + soft_scaled(1, shell.step_exponent + lattice_bits);
    return {from, (soft_max(from) + farthest_rock) * float_error + soft_scaled(4) * least_float};
}

} // namespace thwack::detail::inline THWACK_ISA
