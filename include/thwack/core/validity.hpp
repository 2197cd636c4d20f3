// Tells valid numbers from NaN, infinity and negative sizes, and says which field is at fault.
//
// Each value type has a member `validity()` that lists its fields. Per-frame calls pass the result to `check_input`,
// and the optimiser then drops the unused messages. `why_invalid` returns the message.
#pragma once

#include "thwack/core/vector.hpp"

#if !defined(THWACK_ON_INVALID) && !defined(NDEBUG)
#include <cstdio>

/// Called with each invalid value that a per-frame call skips. Without `NDEBUG`, the default prints to standard error.
#define THWACK_ON_INVALID(call, index, reason)                                                                         \
    static_cast<void>(std::fprintf(stderr, "thwack: %s skipped an invalid value (index %lu): %s\n", call,              \
                                   static_cast<unsigned long>(index), reason))
#endif

namespace thwack {
namespace detail {

template <Scalar T>
using Bits = std::conditional_t<std::same_as<T, float>, std::uint32_t, std::uint64_t>;

template <Scalar T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);

/// A string literal as a template argument.
template <std::size_t N>
struct Text {
    char letters[N]{}; // NOLINT(*-avoid-c-arrays)

    constexpr Text() noexcept = default;
    constexpr Text(const char (&literal)[N]) noexcept { // NOLINT(google-explicit-constructor, *-avoid-c-arrays)
        for (std::size_t i = 0; i < N; ++i) letters[i] = literal[i];
    }
};

template <Text Field, Text Cause>
inline constexpr auto joined_text = [] {
    constexpr std::size_t split = sizeof(Field.letters) - 1;
    Text<split + sizeof(Cause.letters)> joined;
    for (std::size_t i = 0; i < split; ++i) joined.letters[i] = Field.letters[i];
    for (std::size_t i = 0; i < sizeof(Cause.letters); ++i) joined.letters[split + i] = Cause.letters[i];
    return joined;
}();

/// The length is given because GCC 12 wrongly warns about a `strlen` of these letters. They do end in a zero.
template <Text Field, Text Cause>
inline constexpr std::string_view message{&joined_text<Field, Cause>.letters[0], sizeof(joined_text<Field, Cause>) - 1};

struct Validity {
    bool valid;
    const std::string_view* reason; ///< Meaningful only when not valid.
};

/// Valid when both are. It does not branch, and keeps the first fault.
THWACK_INLINE constexpr Validity operator&(Validity a, Validity b) noexcept {
    return {(static_cast<unsigned>(a.valid) & static_cast<unsigned>(b.valid)) != 0, a.valid ? b.reason : a.reason};
}

} // namespace detail

namespace detail::inline THWACK_ISA {

template <Scalar T>
THWACK_INLINE Bits<T> bits_of(T value) noexcept {
    auto bits = std::bit_cast<Bits<T>>(value);
#if defined(THWACK_FAST_MATH) && (defined(__GNUC__) || defined(__clang__))
    __asm__("" : "+r"(bits)); // Hides where the bits came from: the optimiser takes every float to be finite.
#endif
    return bits;
}

/// The top bit is set when a magnitude is above `largest`, as those of NaN and infinity are.
template <Scalar T>
THWACK_INLINE Bits<T> overflow_bit(T value) noexcept {
    return std::bit_cast<Bits<T>>(largest<T>) - (bits_of(value) & ~sign_bit<T>);
}

/// The top bit is set below zero. Taking 1 off the bits of -0 clears it.
template <Scalar T>
THWACK_INLINE Bits<T> negative_bit(T value) noexcept {
    return bits_of(value) & (bits_of(value) - 1);
}

/// A number, or a glm vector or quaternion.
template <class V>
concept Numeric = Scalar<V> || Scalar<typename V::value_type>;

template <Numeric V>
THWACK_INLINE bool is_number(const V& v) noexcept {
    if constexpr (Scalar<V>) {
        return overflow_bit(v) < sign_bit<V>;
    } else {
        auto bits = overflow_bit(v.x) | overflow_bit(v.y);
        if constexpr (requires { v.z; }) bits |= overflow_bit(v.z);
        if constexpr (requires { v.w; }) bits |= overflow_bit(v.w);
        return bits < sign_bit<typename V::value_type>;
    }
}

template <Scalar T>
THWACK_INLINE bool is_negative(T value) noexcept {
    return negative_bit(value) >= sign_bit<T>;
}

template <Scalar T>
THWACK_INLINE bool is_negative(const Vec3<T>& v) noexcept {
    return (negative_bit(v.x) | negative_bit(v.y) | negative_bit(v.z)) >= sign_bit<T>;
}

template <Text Field, Text Cause>
THWACK_INLINE constexpr Validity rule(bool holds) noexcept {
    return {holds, &message<Field, Cause>};
}

template <Text Field, Numeric V>
THWACK_INLINE Validity number(const V& value) noexcept {
    return {is_number(value), &message<Field, " is NaN, infinite or beyond 3.4e38">};
}

template <Text Field, Numeric V>
THWACK_INLINE Validity non_negative(const V& value) noexcept {
    return number<Field>(value) & Validity{!is_negative(value), &message<Field, " is negative">};
}

template <Text Field, Scalar T>
THWACK_INLINE Validity positive(T value) noexcept {
    return non_negative<Field>(value) & rule<Field, " is zero">(value > 0);
}

/// Whether a per-frame call may use a value. If it may not, this calls `THWACK_ON_INVALID`, where that is defined.
/// `index` is the element's index in its range, or 0.
[[nodiscard]] THWACK_INLINE bool check_input(Validity validity, [[maybe_unused]] const char* call,
                                             [[maybe_unused]] std::size_t index = 0) noexcept {
#ifdef THWACK_ON_INVALID
    if (!validity.valid) {
        // It is volatile to hide the letters from GCC 12, which would wrongly warn of a hook that prints them.
        const char* const volatile hidden = validity.reason->data(); // NOLINT(*-stringview-data-usage): see `message`
        [[maybe_unused]] const char* const reason = hidden;
        THWACK_ON_INVALID(call, index, reason);
    }
#endif
    return validity.valid;
}

} // namespace detail::inline THWACK_ISA

/// One of thwack's shapes, entities or settings.
template <class V>
concept Checkable = requires(const V& value) {
    { value.validity() } -> std::same_as<detail::Validity>;
};

/// The field that makes calls skip a value, and the cause, as in "radius is negative". Empty for a valid value.
template <Checkable V>
[[nodiscard]] THWACK_API std::optional<std::string_view> why_invalid(const V& value) noexcept {
    const auto validity = value.validity();
    return validity.valid ? std::nullopt : std::optional(*validity.reason);
}

} // namespace thwack
