// Each form of the lanes must give, lane by lane, the bits that plain arithmetic gives.
#include "support/test.hpp"
#include "thwack/simd/simd.hpp"
#include "thwack/simd/vectors.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace lanes_test {

using namespace thwack::detail;

template <class T>
using Row = std::array<T, Simd<T>::width>;

template <class T>
Row<T> awkward_row(test::Dice& dice) {
    const std::array<T, 6> special{0, -T{0}, 1, test::infinity<T>, test::nan<T>, std::numeric_limits<T>::denorm_min()};
    Row<T> row{};
    for (T& value : row) value = dice.one_in(2) ? special.at(dice.below(special.size())) : dice.between<T>(-9, 9);
    return row;
}

/// Any NaN is the same as any other, and 0 is not -0.
template <class T, class F>
bool holds(Simd<T> lanes, F expected) {
    Row<T> row{};
    lanes.store(row.data());
    for (std::size_t i = 0; i < row.size(); ++i) {
        const T value = expected(i);
        const bool same = row[i] == value && std::signbit(row[i]) == std::signbit(value);
        if (!same && !(std::isnan(row[i]) && std::isnan(value))) return false;
    }
    return true;
}

template <class T, class F>
bool holds(SimdMask<T> mask, F expected) {
    unsigned bits = 0;
    for (std::size_t i = 0; i < Simd<T>::width; ++i) bits |= (expected(i) ? 1U : 0U) << i;
    return mask.bits() == bits;
}

TEMPLATE_TEST_CASE("each lane holds what plain arithmetic gives", "[lanes][property]", float, double) {
    using T = TestType;
    using I = std::size_t;
    for (std::uint64_t seed = 0; seed < test::trials(300, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const Row<T> a = awkward_row<T>(dice);
        const Row<T> b = awkward_row<T>(dice);
        const auto x = Simd<T>::load(a.data());
        const auto y = Simd<T>::gather([&](I i) { return b[i]; });
        const auto one = Simd<T>(1);

        REQUIRE(holds(x + y, [&](I i) { return a[i] + b[i]; }));
        REQUIRE(holds(x - y, [&](I i) { return a[i] - b[i]; }));
        REQUIRE(holds(x * y, [&](I i) { return a[i] * b[i]; }));
        REQUIRE(holds(x / y, [&](I i) { return a[i] / b[i]; }));
        REQUIRE(holds(smaller(x, y), [&](I i) { return a[i] < b[i] ? a[i] : b[i]; }));
        REQUIRE(holds(larger(x, y), [&](I i) { return a[i] > b[i] ? a[i] : b[i]; }));
        REQUIRE(holds(abs(x), [&](I i) { return std::abs(a[i]); }));
        REQUIRE(holds(sqrt(x), [&](I i) { return std::sqrt(a[i]); }));
        REQUIRE(holds(select(x < one, x, y), [&](I i) { return a[i] < 1 ? a[i] : b[i]; }));
        REQUIRE(holds(x < y, [&](I i) { return a[i] < b[i]; }));
        REQUIRE(holds(x <= y, [&](I i) { return a[i] <= b[i]; }));
        REQUIRE(holds((x < one) & (y < one), [&](I i) { return a[i] < 1 && b[i] < 1; }));
        REQUIRE(holds((x < one) | (y < one), [&](I i) { return a[i] < 1 || b[i] < 1; }));

        const auto points = SimdVec2<T>::gather([&](I i) { return thwack::Vec2<T>{a[i], b[i]}; });
        const auto axis = SimdVec2<T>::splat(thwack::Vec2<T>{2, 4});
        REQUIRE(holds((points - axis).x, [&](I i) { return a[i] - 2; }));
        REQUIRE(holds((points - axis).y, [&](I i) { return b[i] - 4; }));
        REQUIRE(holds(dot(axis, points), [&](I i) { return 2 * a[i] + 4 * b[i]; }));
        REQUIRE(holds(cross(axis, points), [&](I i) { return 2 * b[i] - 4 * a[i]; }));
    }
}

TEMPLATE_TEST_CASE("rows are transposed into a vector in each lane", "[lanes]", float, double) {
    using T = TestType;
    using I = std::size_t;
    test::Dice dice(1);
    std::array<std::array<T, 4>, Simd<T>::width> rows{};
    for (auto& row : rows)
        row = {dice.between<T>(-9, 9), dice.between<T>(-9, 9), dice.between<T>(-9, 9), dice.between<T>(-9, 9)};
    const auto [v, w] = load_columns<T>([&](I i) { return rows[i].data(); });

    CHECK(holds(w, [&](I i) { return rows[i][3]; }));
    CHECK(holds((v - yzx(v)).x, [&](I i) { return rows[i][0] - rows[i][1]; }));
    CHECK(holds((v * yzx(v)).y, [&](I i) { return rows[i][1] * rows[i][2]; }));
    CHECK(holds((abs(v) + yzx(v)).z, [&](I i) { return std::abs(rows[i][2]) + rows[i][0]; }));
    CHECK(holds(sum_xyz(v), [&](I i) { return rows[i][0] + rows[i][1] + rows[i][2]; }));
    CHECK(holds(min_component(v), [&](I i) { return std::min({rows[i][0], rows[i][1], rows[i][2]}); }));
}

TEST_CASE("32-bit lanes wrap, shift and convert as plain integers do", "[lanes][property]") {
    using Ints = Simd<std::int32_t>;
    for (std::uint64_t seed = 0; seed < test::trials(100, 100'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        Row<float> numbers{};
        for (float& number : numbers) number = dice.between<float>(-1, 1) * dice.scale<float>(0.1, 2e9);
        const auto b = static_cast<std::int32_t>(dice.bits());
        const Simd<float> floats = Simd<float>::load(numbers.data());
        const Ints x = truncate(floats), y = Ints(b);
        for (std::size_t lane = 0; lane < Ints::width; ++lane) {
            const auto is = [&]<class T>(Simd<T> lanes, auto expected) {
                Row<T> row{};
                lanes.store(row.data());
                return row[lane] == static_cast<T>(expected);
            };
            const auto a = static_cast<std::int64_t>(numbers[lane]);
            REQUIRE((is(x, a) && is(x + y, a + b) && is(x - y, a - b) && is(x * y, a * b) && is(x | y, a | b)));
            REQUIRE((is(shift_right(x, 14), a >> 14) && is(to_float(y), b)));
            REQUIRE(is(bits_of(floats), std::bit_cast<std::int32_t>(numbers[lane])));
            REQUIRE((((x < y).bits() >> lane) % 2 == 1) == (a < b));
            REQUIRE(((x.sign_bits() >> lane) % 2 == 1) == (a < 0));
        }
    }
}

TEST_CASE("compress keeps the chosen lanes in order, and tags them", "[lanes]") {
    const std::array<std::uint32_t, 8> from{0x100, 0x200, 0x300, 0x400, 0x500, 0x600, 0x700, 0xffffff00};
    for (unsigned lanes = 0; lanes < 256; ++lanes) {
        std::vector<std::uint32_t> kept(from.size()), expected;
        kept.resize(compress(kept.data(), from.data(), lanes, 0x81));
        for (std::size_t i = 0; i < from.size(); ++i) {
            if ((lanes >> i) % 2 == 1) expected.push_back(from[i] + 0x81);
        }
        REQUIRE(kept == expected);
    }
}

} // namespace lanes_test
