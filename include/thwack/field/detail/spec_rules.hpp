// The rules that a field's spec must keep, and the error message for the first one that it breaks.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/core/validity.hpp"
#include "thwack/field/detail/lattice.hpp"

#include <array>
#include <charconv>
#include <optional>
#include <string>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::int64_t most_field_slots = 10'000'000;
inline constexpr std::int64_t most_attempts = 10'000;              ///< For one slot.
inline constexpr std::int64_t most_total_attempts = 1'000'000'000; ///< Summed over all slots.
inline constexpr float longest_length = 1e9F;                      ///< In the game's units.
inline constexpr float most_stretch = 16;

/// A callable that is invoked as `visit(validity, value)` for each rule. A rule on two props passes both values.
template <class F>
concept RuleVisitor = std::invocable<F&, Validity, float> && std::invocable<F&, Validity, float, float>;

/// A number's fewest digits that read back, in any locale.
template <Number N>
[[nodiscard]] std::string text_of(N value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

/// Whether |value| <= bound, once `value` is rounded to float. False for a NaN.
template <Scalar T>
[[nodiscard]] bool is_within(T value, float bound) noexcept {
    return is_number(value) && !(soft(bound) < soft_prop(value));
}

template <Text Prop, Scalar T>
void visit_length(T value, const RuleVisitor auto& visit) {
    visit(rule<Prop, " must be from 0 to 1e9">(is_within(value, longest_length) && !is_negative(value)), value);
}

template <Text Whose, Scalar T>
void visit_point(const Vec3<T>& point, const RuleVisitor auto& visit) {
    visit(rule<Whose, "'s x must be from -1e9 to 1e9">(is_within(point.x, longest_length)), point.x);
    visit(rule<Whose, "'s y must be from -1e9 to 1e9">(is_within(point.y, longest_length)), point.y);
    visit(rule<Whose, "'s z must be from -1e9 to 1e9">(is_within(point.z, longest_length)), point.z);
}

template <Scalar T>
void visit_exclusion_rules(const BasicSphere<T>& sphere, const RuleVisitor auto& visit) {
    visit_point<"an exclusion">(sphere.center, visit);
    visit_length<"an exclusion's radius">(sphere.radius, visit);
}

/// The limit on half extents is that of a field's own rocks, so that any of them can be an obstacle.
template <Scalar T>
void visit_obstacle_rules(const BasicBox<T>& box, const RuleVisitor auto& visit) {
    visit_point<"an obstacle">(box.center, visit);
    for (const T half : {box.half_extents.x, box.half_extents.y, box.half_extents.z}) {
        const bool holds = is_within(half, most_stretch * longest_length) && !is_negative(half);
        visit(rule<"each of an obstacle's half extents", " must be from 0 to 1.6e10">(holds), half);
    }
    for (const T part : {box.orientation.x, box.orientation.y, box.orientation.z, box.orientation.w}) {
        visit(rule<"an obstacle's orientation", " must have parts from -3.4e38 to 3.4e38">(is_number(part)), part);
    }
}

/// Visits the rules for every prop but the lists. Those for single props come before those that combine several.
template <Scalar T>
void visit_prop_rules(const BasicFieldSpec<T>& spec, const RuleVisitor auto& visit) {
    const std::int64_t count = clamped(spec.count, 0, most_field_slots);
    const std::int64_t attempts = clamped(spec.max_attempts, 1, most_attempts);
    const SoftFloat min_radius = is_negative(spec.min_radius) ? SoftFloat{} : soft_prop(spec.min_radius);
    visit(rule<"count", " must be from 0 to 10,000,000">(spec.count == count), spec.count);
    visit(rule<"kind", " must be asteroid or oil_blob">(spec.kind <= Kind::oil_blob), static_cast<int>(spec.kind));
    visit_length<"shell_inner">(spec.shell_inner, visit);
    visit_length<"shell_range">(spec.shell_range, visit);
    visit(rule<"density_count", " must be at least 1">(spec.density_count > 0), spec.density_count);
    visit(rule<"min_radius", " must be above 0">(SoftFloat{} < min_radius), spec.min_radius);
    visit_length<"min_radius">(spec.min_radius, visit);
    visit_length<"max_radius">(spec.max_radius, visit);
    visit_length<"gap">(spec.gap, visit);
    visit_length<"vertical_squash">(spec.vertical_squash, visit);
    visit_length<"drift_speed">(spec.drift_speed, visit);
    visit_length<"spin_speed">(spec.spin_speed, visit);
    visit_length<"avoid_radius">(spec.avoid_radius, visit);
    visit(rule<"max_attempts", " must be from 1 to 10,000">(spec.max_attempts == attempts), spec.max_attempts);
    visit(rule<"spacing", " must be hitbox or radius">(spec.spacing <= Spacing::radius),
          static_cast<int>(spec.spacing));
    visit(rule<"growth", " must be thickness or volume">(spec.growth <= Growth::volume), static_cast<int>(spec.growth));
    visit(rule<"up", " must be y or z">(spec.up <= Up::z), static_cast<int>(spec.up));
    visit_point<"shell_center">(spec.shell_center, visit);

    const bool in_order = !(soft_prop(spec.max_radius) < min_radius);
    const std::int64_t total = count * attempts; // Both are clamped, so this cannot overflow.
    const float outer = to_float(soft_prop(spec.shell_inner) + soft(thickness_of(spec)));
    const float height = to_float(soft(outer) * soft_prop(spec.vertical_squash));
    visit(rule<"min_radius", " must be at most max_radius">(in_order), spec.min_radius, spec.max_radius);
    visit(rule<"count times max_attempts", " must be at most 1,000,000,000">(total <= most_total_attempts), total);
    visit_length<"the shell's outer radius (shell_inner, and shell_range grown with count)">(outer, visit);
    visit_length<"the shell's outer radius times vertical_squash">(height, visit);
    const SoftFloat reach = soft(outer) < soft(height) ? soft(height) : soft(outer);
    const float farthest = to_float(soft_max(detail::rounded(spec.shell_center)) + reach);
    visit_length<"shell_center's farthest coordinate plus the shell's outer radius">(farthest, visit);
}

/// A visitor that sets `error` from the first broken rule: "min_radius must be at most max_radius (20), but is 40".
[[nodiscard]] auto keep_first_error(std::same_as<std::optional<Error>> auto& error) {
    return [&error](Validity validity, Number auto value, Number auto... other_prop) {
        if (validity.valid || error) return;
        std::string broken(*validity.reason);
        ((broken += " (" + text_of(other_prop) + ")"), ...);
        error = Error{broken + ", but is " + text_of(value)};
    };
}

/// Why this spec cannot be laid out. Empty for a valid spec.
template <Scalar T>
[[nodiscard]] std::optional<Error> spec_error(const BasicFieldSpec<T>& spec) {
    std::optional<Error> error;
    visit_prop_rules(spec, keep_first_error(error));
    for (std::size_t i = 0; i < spec.exclusions.size() && !error; ++i) {
        visit_exclusion_rules(spec.exclusions[i], keep_first_error(error));
        if (error) error = Error{"exclusions[" + text_of(i) + "]: " + error->message};
    }
    for (std::size_t i = 0; i < spec.obstacles.size() && !error; ++i) {
        visit_obstacle_rules(spec.obstacles[i], keep_first_error(error));
        if (error) error = Error{"obstacles[" + text_of(i) + "]: " + error->message};
    }
    return error;
}

} // namespace thwack::detail::inline THWACK_ISA

template <thwack::Scalar T>
thwack::detail::Validity thwack::BasicFieldSpec<T>::validity() const noexcept {
    detail::Validity all{true, nullptr};
    const auto combine = [&](detail::Validity rule, Number auto...) { all = all & rule; };
    detail::visit_prop_rules(*this, combine);
    for (const BasicSphere<T>& sphere : exclusions) detail::visit_exclusion_rules(sphere, combine);
    for (const BasicBox<T>& box : obstacles) detail::visit_obstacle_rules(box, combine);
    return all;
}
