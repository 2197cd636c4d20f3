// Every operation of the vector layer on every pair of awkward numbers, as a hash that no width changes.
#pragma once

#include "platform/digest.hpp"
#include "thwack/simd/simd.hpp"
#include "thwack/simd/vectors.hpp"

#include <array>
#include <cmath>
#include <limits>

namespace platform {

template <class T>
Digest lanes() {
    using Simd = thwack::detail::Simd<T>;
    using Limits = std::numeric_limits<T>;
    const std::array<T, 8> numbers{
        0, -T{0}, 1, -T{7} / 3, 1 / Limits::epsilon(), Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()};

    Digest digest;
    const auto add_row = [&](auto operation) {
        std::array<T, numbers.size()> row{};
        for (std::size_t i = 0; i < row.size(); i += Simd::width) operation(Simd::load(&numbers[i])).store(&row[i]);
        // Processors disagree on the sign and payload of a NaN that they make.
        for (const T value : row) digest.add(std::isnan(value) ? T{-1} : value);
    };
    const auto add_flags = [&](auto operation) {
        unsigned bits = 0;
        for (std::size_t i = 0; i < numbers.size(); i += Simd::width)
            bits |= operation(Simd::load(&numbers[i])).bits() << i;
        digest.add(bits);
    };

    add_row([](Simd a) { return abs(a); });
    add_row([](Simd a) { return sqrt(a); });
    for (const T number : numbers) {
        const Simd b = Simd(number);
        add_row([&](Simd a) { return a + b; });
        add_row([&](Simd a) { return a - b; });
        add_row([&](Simd a) { return a * b; });
        add_row([&](Simd a) { return a / b; });
        add_row([&](Simd a) { return smaller(a, b); });
        add_row([&](Simd a) { return larger(a, b); });
        add_row([&](Simd a) { return select(a <= b, a, a + b); });
        add_flags([&](Simd a) { return (a < b) | (b < a); });
        add_flags([&](Simd a) { return (a <= b) & (b <= a); });
    }
    return digest;
}

/// The integer lanes, and the operations that move numbers between lanes.
inline Digest integers_and_shuffles() {
    using namespace thwack::detail;
    using Ints = Simd<std::int32_t>;
    const std::array<float, 11> numbers{0, -0.0F, 1.75F, -2.5F, 16'777'215, -2e9F, 70'001, -16'385, 3, -4, 5};

    Digest digest;
    const auto add_row = [&](auto operation) {
        std::array<std::int32_t, 8> row{};
        for (std::size_t i = 0; i < row.size(); i += Ints::width) operation(i).store(&row[i]);
        for (const std::int32_t value : row) digest.add(value);
    };
    const auto floats = [&](std::size_t i) { return Simd<float>::load(&numbers[i]); };
    const auto columns = [&](std::size_t i) {
        return load_columns<float>([&](std::size_t k) { return &numbers[i + k]; });
    };
    add_row([&](std::size_t i) { return bits_of(columns(i).xyz.x); });
    add_row([&](std::size_t i) { return bits_of(columns(i).xyz.y); });
    add_row([&](std::size_t i) { return bits_of(columns(i).xyz.z); });
    add_row([&](std::size_t i) { return bits_of(columns(i).w); });
    for (const std::int32_t number : {0, -1, 0x7fffffff, -0x2e4ab5cd}) {
        const Ints b = Ints(number);
        add_row([&](std::size_t i) { return truncate(floats(i)) * b; });
        add_row([&](std::size_t i) { return shift_right(truncate(floats(i)) - b, 14); });
        add_row([&](std::size_t i) { return bits_of(to_float(truncate(floats(i)) + b)); });
        add_row([&](std::size_t i) { return bits_of(floats(i)) | b; });
        unsigned below = 0, negative = 0;
        for (std::size_t i = 0; i < 8; i += Ints::width) {
            below |= (truncate(floats(i)) < b).bits() << i;
            negative |= (truncate(floats(i)) + b).sign_bits() << i;
        }
        digest.add(below, negative);
    }

    for (std::size_t i = 0; i < 8; ++i) {
        const Float4 a = Float4::load(&numbers[i]), b = load_row(-0.0F, 1.75F, -1, 3);
        digest.add(to_vec3(min_xyz(a)), to_vec3(max_xyz(a)), to_vec3(sum_xyz(a)), to_vec3(flip_sign(b, a)),
                   to_vec3(masked(a < b, b)), a.sign_bits(), (identical(a, b) & identical(a, a)).bits());
    }

    const std::array<std::uint32_t, 8> from{0x100, 0x200, 0x300, 0x400, 0x500, 0x600, 0x700, 0xffffff00};
    for (unsigned chosen = 0; chosen < 256; ++chosen) {
        std::array<std::uint32_t, 8> kept{};
        const std::size_t count = compress(kept.data(), from.data(), chosen, 0x81);
        for (std::size_t i = 0; i < count; ++i) digest.add(kept[i]);
    }
    return digest;
}

} // namespace platform
