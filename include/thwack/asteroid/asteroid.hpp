// A rock's size and proportions, and how shots wear it down.
#pragma once

#include "thwack/core/integer_maths.hpp"
#include "thwack/core/validity.hpp"

namespace thwack {

/// A rock's size: eight numbers and nothing else. The defaults are a whole cube of radius 10.
template <Scalar T>
struct BasicAsteroid {
    T radius = 10;                             ///< The mean radius now. It measures wear; no query culls by it.
    Vec3<T> half_extents{10, 10, 10};          ///< The hitbox now, along the rock's own axes.
    T original_radius = 10;                    ///< The mean radius when whole.
    Vec3<T> original_half_extents{10, 10, 10}; ///< The hitbox when whole.

    /// Converts implicitly between float and double, which positions do not: `Asteroid rock = make_asteroid(57.5)`.
    template <Scalar U>
    THWACK_INLINE constexpr operator BasicAsteroid<U>() const noexcept {
        return {static_cast<U>(radius), Vec3<U>(half_extents), static_cast<U>(original_radius),
                Vec3<U>(original_half_extents)};
    }

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::positive<"radius">(radius) & detail::non_negative<"half_extents">(half_extents) &
               detail::positive<"original_radius">(original_radius) &
               detail::non_negative<"original_half_extents">(original_half_extents);
    }
    THWACK_INLINE friend bool operator==(const BasicAsteroid&, const BasicAsteroid&) = default;
};

/// How fast rocks wear, in fractions of the original radius.
template <Scalar T>
struct BasicWear {
    T per_hit = static_cast<T>(0.015); ///< What one hit takes off.
    T floor = static_cast<T>(0.40);    ///< A rock below this is spent.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::non_negative<"per_hit">(per_hit) & detail::non_negative<"floor">(floor);
    }
    THWACK_INLINE friend bool operator==(const BasicWear&, const BasicWear&) = default;
};

using Asteroid = BasicAsteroid<float>;
using Wear = BasicWear<float>;

namespace detail::inline THWACK_ISA {

/// Half extents times numerator / denominator, and no more than `largest`. In double, so that floats round once.
template <Scalar T>
THWACK_INLINE Vec3<T> rescaled(const Vec3<T>& half_extents, T numerator, T denominator) noexcept {
    constexpr double most_ratio = 1e260; // Times any valid size, this is still a number.
    const double ratio = smaller(to_double(numerator) / to_double(denominator), most_ratio);
    const auto scale = [ratio](T half) { return is_number(half) ? capped<T>(to_double(half) * ratio) : half; };
    return {scale(half_extents.x), scale(half_extents.y), scale(half_extents.z)};
}

/// The rock with `wear` taken off its radius, which stops at 0, and its hitbox in proportion.
template <Scalar T>
THWACK_INLINE BasicAsteroid<T> shrunk(const BasicAsteroid<T>& rock, T wear) noexcept {
    const auto& [before, half, first_radius, first_half] = rock;
    const T radius = larger(before - wear, 0);
    return {radius, rescaled(first_half, radius, first_radius), first_radius, first_half};
}

template <Scalar T>
THWACK_INLINE bool is_below_floor(const BasicAsteroid<T>& rock, T floor) noexcept {
    // Hit 40 leaves exactly 40 %. Without the tolerance, rounding would end half of all rocks there and half at 41.
    constexpr T tolerance = static_cast<T>(1e-5);
    return rock.radius == 0 || rock.radius < rock.original_radius * (floor - tolerance);
}

} // namespace detail::inline THWACK_ISA

/// A rock that has been worn from `original_radius` down to `radius`. Its next hit shrinks the box without a jump.
template <Scalar T = float>
[[nodiscard]] THWACK_API BasicAsteroid<T> make_asteroid(std::type_identity_t<T> radius, const Vec3<T>& half_extents,
                                                        std::type_identity_t<T> original_radius) noexcept {
    return {radius, half_extents, original_radius,
            radius > 0 ? detail::rescaled(half_extents, original_radius, radius) : half_extents};
}

/// A whole rock with this hitbox.
template <Number N = float>
[[nodiscard]] THWACK_API BasicAsteroid<Real<N>> make_asteroid(N radius, const Vec3<Real<N>>& half_extents) noexcept {
    return {static_cast<Real<N>>(radius), half_extents, static_cast<Real<N>>(radius), half_extents};
}

/// A whole rock, in the precision of its hitbox.
template <Scalar T, Number N>
    requires(!std::same_as<T, Real<N>>)
[[nodiscard]] THWACK_API BasicAsteroid<T> make_asteroid(N radius, const Vec3<T>& half_extents) noexcept {
    return make_asteroid(static_cast<T>(radius), half_extents);
}

/// A whole rock whose hitbox is a cube.
template <Number N = float>
[[nodiscard]] THWACK_API BasicAsteroid<Real<N>> make_asteroid(N radius = 10) noexcept {
    return make_asteroid(radius, Vec3<Real<N>>(static_cast<Real<N>>(radius)));
}

/// The rock after one more hit, by the spec's formulas. The radius stops at 0.
///
///     radius       = radius - original_radius * 0.015
///     half_extents = original_half_extents * radius / original_radius
///
/// If either argument is invalid, the rock comes back unchanged.
template <Scalar T = float>
[[nodiscard]] THWACK_API BasicAsteroid<T> worn(BasicAsteroid<T> asteroid, const BasicWear<T>& wear = {}) noexcept {
    if (!detail::check_input(asteroid.validity() & wear.validity(), "worn")) return asteroid;
    return detail::shrunk(asteroid, asteroid.original_radius * wear.per_hit);
}

/// Whether a rock that has just been hit is destroyed: radius < original_radius * 0.40, or the radius is 0.
template <Scalar T = float>
[[nodiscard]] THWACK_API bool is_spent(const BasicAsteroid<T>& asteroid, const BasicWear<T>& wear = {}) noexcept {
    const detail::Validity radii =
        detail::non_negative<"radius">(asteroid.radius) & detail::positive<"original_radius">(asteroid.original_radius);
    if (!detail::check_input(radii & wear.validity(), "is_spent")) return false;
    return detail::is_below_floor(asteroid, wear.floor);
}

/// The scale of a rock along each of its local axes, from its mesh seed. For x, y and z in turn, with u uniform:
///
///     factor  = 0.6 + 0.8 u
///     stretch = factor / (the mean of the three factors)
///
/// The rock's half extents are radius * stretch if a field laid it out. The result is rounded to float
/// even when `T` is double, and is the same on every platform and in every release.
template <Scalar T = float>
[[nodiscard]] THWACK_API Vec3<T> asteroid_stretch(std::uint64_t seed) noexcept {
    detail::Random random{seed};
    // 3 + 4 u is five times the factor. The five cancels in the division by the mean.
    const auto draw = [&] { return 3 * detail::fixed_one + 4 * detail::draw_fraction(random); };
    const std::int64_t x = draw(), y = draw(), z = draw();
    const auto over_mean = [sum = x + y + z](std::int64_t factor) {
        constexpr int bits = 28; // The most fraction bits for which the dividend fits in 64 bits.
        return static_cast<T>(detail::to_float((3 * factor << bits) / sum, detail::soft_scaled(1, -bits)));
    };
    return {over_mean(x), over_mean(y), over_mean(z)};
}

} // namespace thwack
