// A game's entity ids, as 64-bit numbers.
#pragma once

#include "thwack/core/scalar.hpp"

namespace thwack {

/// The id of what has none: a struct with no `id`, an id of -1, or a null pointer. 0 is an id like any other.
inline constexpr std::uint64_t no_id = ~std::uint64_t{0};

/// An integer, an enum or a pointer.
template <class V>
concept IdLike = (std::integral<V> && !std::same_as<V, bool>) || std::is_enum_v<V> || std::is_pointer_v<V> ||
                 std::is_null_pointer_v<V>;

/// An id that must be given. It converts from any `IdLike` and to `std::uint64_t`.
class RequiredId {
public:
    /// A pointer gives its address, and a negative integer wraps.
    template <IdLike V>
    constexpr RequiredId([[maybe_unused]] V id) noexcept { // NOLINT(google-explicit-constructor): for `.id = 7`
        if constexpr (std::is_pointer_v<V>) {
            if (id != nullptr) value_ = reinterpret_cast<std::uintptr_t>(id);
        } else if constexpr (!std::is_null_pointer_v<V>) {
            value_ = static_cast<std::uint64_t>(id);
        }
    }

    /// The id, as hits report it.
    constexpr operator std::uint64_t() const noexcept { return value_; } // NOLINT(google-explicit-constructor)

private:
    std::uint64_t value_ = no_id;
};

/// An id that is `no_id` when left out.
class Id : public RequiredId {
public:
    using RequiredId::RequiredId;
    constexpr Id() noexcept : RequiredId(no_id) {}
};

namespace detail {

/// Whether two ids name one entity. `no_id` names none.
constexpr bool same_entity(std::uint64_t a, std::uint64_t b) noexcept {
    return a == b && a != no_id;
}

} // namespace detail
} // namespace thwack
