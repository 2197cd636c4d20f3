// Lanes in plain C++, one number wide. This is the meaning that the other forms must match.
#pragma once

#include "thwack/core/scalar.hpp"

#ifdef THWACK_LANES_PLAIN

#include <cmath>
#include <cstddef>

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
struct Native {
    using Values = T;
    using Flags = bool;
    static constexpr std::size_t width = 1;

    static Values all(T value) noexcept { return value; }
    static Values load(const T* from) noexcept { return *from; }
    static Values of(T a) noexcept { return a; }
    static void store(T* to, Values a) noexcept { *to = a; }
    static Values add(Values a, Values b) noexcept { return a + b; }
    static Values subtract(Values a, Values b) noexcept { return a - b; }
    static Values multiply(Values a, Values b) noexcept { return a * b; }
    static Values divide(Values a, Values b) noexcept { return a / b; }
    static Values smaller(Values a, Values b) noexcept { return detail::smaller(a, b); }
    static Values larger(Values a, Values b) noexcept { return detail::larger(a, b); }
    static Values magnitude(Values a) noexcept { return std::abs(a); }
    static Values root(Values a) noexcept { return std::sqrt(a); }
    static Flags less(Values a, Values b) noexcept { return a < b; }
    static Flags at_most(Values a, Values b) noexcept { return a <= b; }
    static Flags both(Flags a, Flags b) noexcept { return a && b; }
    static Flags either(Flags a, Flags b) noexcept { return a || b; }
    static Values select(Flags m, Values a, Values b) noexcept { return m ? a : b; }
    static unsigned bits(Flags m) noexcept { return m ? 1U : 0U; }
};

} // namespace thwack::detail::inline THWACK_ISA

#endif
