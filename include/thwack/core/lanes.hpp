// As many numbers as one vector register holds, with the arithmetic of one number.
//
// Every operation rounds as IEEE 754 says and none mixes lanes, so the width never changes an answer.
#pragma once

#include "thwack/core/lanes_avx2.hpp"
#include "thwack/core/lanes_neon.hpp"
#include "thwack/core/lanes_plain.hpp"
#include "thwack/core/lanes_sse2.hpp"

#include <cstddef>
#include <utility>

// Before a short loop over lanes, which -O2 would leave rolled.
#if defined(__clang__)
#define THWACK_UNROLL _Pragma("unroll 4")
#elif defined(__GNUC__)
#define THWACK_UNROLL _Pragma("GCC unroll 4")
#else
#define THWACK_UNROLL
#endif

namespace thwack::detail::inline THWACK_ISA {

/// A yes or a no for each lane.
template <Scalar T>
struct Mask {
    typename Native<T>::Flags flags;

    /// Bit i is lane i.
    [[nodiscard]] unsigned bits() const noexcept { return Native<T>::bits(flags); }

    friend Mask operator&(Mask a, Mask b) noexcept { return {Native<T>::both(a.flags, b.flags)}; }
    friend Mask operator|(Mask a, Mask b) noexcept { return {Native<T>::either(a.flags, b.flags)}; }
};

template <Scalar T>
struct Lanes {
    static constexpr std::size_t width = Native<T>::width;
    typename Native<T>::Values values;

    [[nodiscard]] static Lanes all(T value) noexcept { return {Native<T>::all(value)}; }
    [[nodiscard]] static Lanes load(const T* from) noexcept { return {Native<T>::load(from)}; }
    void store(T* to) const noexcept { Native<T>::store(to, values); }

    /// Lane i is `value(i)`.
    template <std::invocable<std::size_t> F>
    [[nodiscard]] THWACK_INLINE static Lanes each(F value) noexcept {
        return each(value, std::make_index_sequence<width>{});
    }

    template <std::invocable<std::size_t> F, std::size_t... I>
    [[nodiscard]] THWACK_INLINE static Lanes each(F value, std::index_sequence<I...> /*lanes*/) noexcept {
        return {Native<T>::of(value(I)...)};
    }

    friend Lanes operator+(Lanes a, Lanes b) noexcept { return {Native<T>::add(a.values, b.values)}; }
    friend Lanes operator-(Lanes a, Lanes b) noexcept { return {Native<T>::subtract(a.values, b.values)}; }
    friend Lanes operator*(Lanes a, Lanes b) noexcept { return {Native<T>::multiply(a.values, b.values)}; }
    friend Lanes operator/(Lanes a, Lanes b) noexcept { return {Native<T>::divide(a.values, b.values)}; }
    friend Mask<T> operator<(Lanes a, Lanes b) noexcept { return {Native<T>::less(a.values, b.values)}; }
    friend Mask<T> operator<=(Lanes a, Lanes b) noexcept { return {Native<T>::at_most(a.values, b.values)}; }
};

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> smaller(Lanes<T> a, Lanes<T> b) noexcept {
    return {Native<T>::smaller(a.values, b.values)};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> larger(Lanes<T> a, Lanes<T> b) noexcept {
    return {Native<T>::larger(a.values, b.values)};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> magnitude(Lanes<T> a) noexcept {
    return {Native<T>::magnitude(a.values)};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> root(Lanes<T> a) noexcept {
    return {Native<T>::root(a.values)};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> select(Mask<T> mask, Lanes<T> yes, Lanes<T> no) noexcept {
    return {Native<T>::select(mask.flags, yes.values, no.values)};
}

} // namespace thwack::detail::inline THWACK_ISA
