// Every operation of the vector layer on every pair of awkward numbers, as a hash that no width changes.
#pragma once

#include "platform/digest.hpp"
#include "thwack/core/lanes.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace platform {

template <class T>
Digest lanes() {
    using Lanes = thwack::detail::Lanes<T>;
    using Limits = std::numeric_limits<T>;
    const std::array<T, 8> numbers{
        0, -T{0}, 1, -T{7} / 3, 1 / Limits::epsilon(), Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()};

    Digest digest;
    const auto add_row = [&](auto operation) {
        std::array<T, numbers.size()> row{};
        for (std::size_t i = 0; i < row.size(); i += Lanes::width) operation(Lanes::load(&numbers[i])).store(&row[i]);
        // Processors disagree on the sign and payload of a NaN that they make.
        for (const T value : row) digest.add(std::isnan(value) ? T{-1} : value);
    };
    const auto add_flags = [&](auto operation) {
        unsigned bits = 0;
        for (std::size_t i = 0; i < numbers.size(); i += Lanes::width)
            bits |= operation(Lanes::load(&numbers[i])).bits() << i;
        digest.add(bits);
    };

    add_row([](Lanes a) { return magnitude(a); });
    add_row([](Lanes a) { return root(a); });
    for (const T number : numbers) {
        const Lanes b = Lanes::all(number);
        add_row([&](Lanes a) { return a + b; });
        add_row([&](Lanes a) { return a - b; });
        add_row([&](Lanes a) { return a * b; });
        add_row([&](Lanes a) { return a / b; });
        add_row([&](Lanes a) { return smaller(a, b); });
        add_row([&](Lanes a) { return larger(a, b); });
        add_row([&](Lanes a) { return select(a <= b, a, a + b); });
        add_flags([&](Lanes a) { return (a < b) | (b < a); });
        add_flags([&](Lanes a) { return (a <= b) & (b <= a); });
    }
    return digest;
}

} // namespace platform
