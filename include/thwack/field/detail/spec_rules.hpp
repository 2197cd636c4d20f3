// The rules that a field's spec must keep, and the error message for the first one that it breaks.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/field/detail/lattice.hpp"

#include <charconv>
#include <string>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::int64_t most_field_slots = 10'000'000;
inline constexpr std::int64_t most_attempts = 10'000;              ///< For one slot.
inline constexpr std::int64_t most_total_attempts = 1'000'000'000; ///< Summed over all slots.
inline constexpr float longest_length = 1e9F;                      ///< In the game's units.
inline constexpr float most_stretch = 16;

/// A number's fewest digits that read back, in any locale.
std::string text_of(Number auto value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

/// Whether |value| <= bound, once `value` is rounded to float. False for a NaN.
bool is_within(Scalar auto value, float bound) noexcept {
    return is_number(value) && !(soft(bound) < soft_prop(value));
}

/// Applies rules in turn, and keeps the first that is broken.
struct Rules {
    const std::string_view* broken = nullptr; ///< As in "min_radius must be at most max_radius".
    std::optional<Error> error;               ///< The rule, and then its values, as in " (20), but is 40".

    template <Text Prop, Text Rule>
    void apply(bool holds, Number auto value, Number auto... other_prop) {
        if (holds || error) return;
        broken = &message<Prop, Rule>;
        error = Error{(std::string(*broken) + ... + (" (" + text_of(other_prop) + ")")) + ", but is " + text_of(value)};
    }

    template <Text Prop>
    void length(Scalar auto value) {
        apply<Prop, " must be from 0 to 1e9">(is_within(value, longest_length) && !is_negative(value), value);
    }

    template <Text Whose, Scalar T>
    void point(const Vec3<T>& v) {
        apply<Whose, "'s x must be from -1e9 to 1e9">(is_within(v.x, longest_length), v.x);
        apply<Whose, "'s y must be from -1e9 to 1e9">(is_within(v.y, longest_length), v.y);
        apply<Whose, "'s z must be from -1e9 to 1e9">(is_within(v.z, longest_length), v.z);
    }

    /// Ends the rules for an item of a list. If it broke one, the message starts with the item's index, between these.
    void locate(const char* before, std::unsigned_integral auto index, const char* after) {
        if (error) error = Error{before + text_of(index) + after + error->message};
    }
};

/// The rules for single props come first, then those that combine several, then those for the lists.
template <Scalar T>
Rules apply_rules(const BasicFieldSpec<T>& spec) {
    Rules rules;
    const std::int64_t count = clamped(spec.count, 0, most_field_slots);
    const std::int64_t attempts = clamped(spec.max_attempts, 1, most_attempts);
    const SoftFloat min_radius = is_negative(spec.min_radius) ? SoftFloat{} : soft_prop(spec.min_radius);
    rules.apply<"count", " must be from 0 to 10,000,000">(spec.count == count, spec.count);
    rules.apply<"kind", " must be asteroid or oil_blob">(spec.kind <= Kind::oil_blob, int(spec.kind));
    rules.length<"shell_inner">(spec.shell_inner);
    rules.length<"shell_range">(spec.shell_range);
    rules.apply<"density_count", " must be at least 1">(spec.density_count > 0, spec.density_count);
    rules.apply<"min_radius", " must be above 0">(SoftFloat{} < min_radius, spec.min_radius);
    rules.length<"min_radius">(spec.min_radius);
    rules.length<"max_radius">(spec.max_radius);
    rules.length<"gap">(spec.gap);
    rules.length<"vertical_squash">(spec.vertical_squash);
    rules.length<"drift_speed">(spec.drift_speed);
    rules.length<"spin_speed">(spec.spin_speed);
    rules.length<"avoid_radius">(spec.avoid_radius);
    rules.apply<"max_attempts", " must be from 1 to 10,000">(spec.max_attempts == attempts, spec.max_attempts);
    rules.apply<"spacing", " must be hitbox or radius">(spec.spacing <= Spacing::radius, int(spec.spacing));
    rules.apply<"growth", " must be thickness or volume">(spec.growth <= Growth::volume, int(spec.growth));
    rules.apply<"up", " must be y or z">(spec.up <= Up::z, int(spec.up));
    rules.point<"shell_center">(spec.shell_center);

    const bool in_order = !(soft_prop(spec.max_radius) < min_radius);
    const std::int64_t total = count * attempts; // Both are clamped, so this cannot overflow.
    const float outer = to_float(soft_prop(spec.shell_inner) + soft(thickness_of(spec)));
    const float height = to_float(soft(outer) * soft_prop(spec.vertical_squash));
    const float farthest = to_float(soft_max(detail::rounded(spec.shell_center)) + soft_max({outer, height, 0}));
    rules.apply<"min_radius", " must be at most max_radius">(in_order, spec.min_radius, spec.max_radius);
    rules.apply<"count times max_attempts", " must be at most 1,000,000,000">(total <= most_total_attempts, total);
    rules.length<"the shell's outer radius (shell_inner, and shell_range grown with count)">(outer);
    rules.length<"the shell's outer radius times vertical_squash">(height);
    rules.length<"shell_center's farthest coordinate plus the shell's outer radius">(farthest);

    for (std::size_t i = 0; i < spec.exclusions.size() && !rules.error; ++i) {
        rules.point<"an exclusion">(spec.exclusions[i].center);
        rules.length<"an exclusion's radius">(spec.exclusions[i].radius);
        rules.locate("exclusions[", i, "]: ");
    }
    for (std::size_t i = 0; i < spec.obstacles.size() && !rules.error; ++i) {
        const BasicBox<T>& box = spec.obstacles[i];
        rules.point<"an obstacle">(box.center);
        for (const T half : {box.half_extents.x, box.half_extents.y, box.half_extents.z}) {
            const bool holds = is_within(half, most_stretch * longest_length) && !is_negative(half); // As a rock's do.
            rules.apply<"each of an obstacle's half extents", " must be from 0 to 1.6e10">(holds, half);
        }
        for (const T part : {box.orientation.x, box.orientation.y, box.orientation.z, box.orientation.w})
            rules.apply<"an obstacle's orientation", " must have parts from -3.4e38 to 3.4e38">(is_number(part), part);
        rules.locate("obstacles[", i, "]: ");
    }
    return rules;
}

} // namespace thwack::detail::inline THWACK_ISA

template <thwack::Scalar T>
thwack::detail::Validity thwack::BasicFieldSpec<T>::validity() const noexcept {
    const detail::Rules rules = detail::apply_rules(*this);
    return {!rules.error, rules.broken};
}
