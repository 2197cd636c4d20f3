// What a set-up call returns: a value, or the reason that there is none.
#pragma once

#include "thwack/core/scalar.hpp"

#include <string>

namespace thwack {

/// Why a set-up call failed.
struct Error {
    std::string message; ///< Names what was wrong, its value and what is allowed.

    THWACK_INLINE friend bool operator==(const Error&, const Error&) = default;
};

/// A `T` or an `Error`. It reads like `std::expected`, but never throws: a failed result's value is an empty `T`.
template <std::default_initializable T>
class [[nodiscard]] Result {
public:
    using value_type = T;     ///< What a success holds.
    using error_type = Error; ///< What a failure holds.

    // NOLINTBEGIN(google-explicit-constructor): a function returns either as it is
    /// A success.
    THWACK_INLINE Result(T value) : value_(std::move(value)) {}
    /// A failure.
    THWACK_INLINE Result(Error error) : error_(std::move(error)), failed_(true) {}
    // NOLINTEND(google-explicit-constructor)

    /// Whether the call succeeded.
    [[nodiscard]] bool has_value() const noexcept { return !failed_; }
    /// The same as `has_value()`.
    explicit operator bool() const noexcept { return has_value(); }

    /// @name The value
    /// It is moved out of a temporary, so a range-for over `sample_field(spec).value().rocks` is safe.
    /// @{

    /// The value, or an empty `T` after a failure.
    [[nodiscard]] T& value() & noexcept { return value_; }
    [[nodiscard]] const T& value() const& noexcept { return value_; }
    [[nodiscard]] THWACK_INLINE T value() && { return std::move(value_); }

    [[nodiscard]] T& operator*() & noexcept { return value_; }
    [[nodiscard]] const T& operator*() const& noexcept { return value_; }
    [[nodiscard]] THWACK_INLINE T operator*() && { return std::move(value_); }
    T* operator->() noexcept { return &value_; }
    const T* operator->() const noexcept { return &value_; }
    /// @}

    /// The value, or `fallback` after a failure.
    [[nodiscard]] THWACK_INLINE T value_or(const T& fallback) const { return failed_ ? fallback : value_; }

    /// The failure. Its message is empty after a success.
    [[nodiscard]] const Error& error() const noexcept { return error_; }

private:
    T value_{};
    Error error_;
    bool failed_ = false;
};

} // namespace thwack
