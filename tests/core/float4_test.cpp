#include "support/test.hpp"

#include "thwack/simd/vectors.hpp"

TEST_CASE("a Float4 does to each component what plain floats would", "[core]") {
    using thwack::detail::Float4;
    using thwack::detail::load_xyz;
    using thwack::detail::to_vec3;
    const glm::vec3 p{1.5F, -2, 7}, q{3, -0.0F, -0.1F};
    const Float4 a = load_xyz(p), b = load_xyz(q);

    CHECK(to_vec3(load_xyz(thwack::detail::make_quat<float>(1, 2, 3, -4))) == glm::vec3(1, 2, 3));
    CHECK(to_vec3(yzx(a)) == glm::vec3(-2, 7, 1.5F));
    CHECK(to_vec3(zxy(a)) == glm::vec3(7, 1.5F, -2));
    CHECK(to_vec3(a + b) == p + q);
    CHECK(to_vec3(a - b) == p - q);
    CHECK(to_vec3(a * b) == p * q);
    CHECK(to_vec3(b / a) == glm::vec3(2, 0, -0.1F / 7));
    CHECK(to_vec3(smaller(a, b)) == glm::vec3(1.5F, -2, -0.1F));
    CHECK(to_vec3(larger(a, b)) == glm::vec3(3, 0, 7));
    CHECK(to_vec3(abs(a)) == glm::vec3(1.5F, 2, 7));
    CHECK(to_vec3(flip_sign(a, b)) == glm::vec3(1.5F, 2, -7));
    CHECK(to_vec3(masked(a < Float4(1.5F), Float4(1))) == glm::vec3(0, 1, 0));
    CHECK(to_vec3(sum_xyz(a)) == glm::vec3(6.5F));
    CHECK(to_vec3(min_xyz(a)) == glm::vec3(-2));
    CHECK(to_vec3(max_xyz(a)) == glm::vec3(7));
    CHECK(identical(thwack::detail::load_row(3, 0, -0.1F, 0), b).bits() == 0b1101);
    CHECK(b.sign_bits() == 0b0110);

    CHECK_FALSE(any_negative(load_xyz(thwack::detail::make_quat<float>(1, 0, 3, -4))));
    const Float4 one_sign = load_xyz(glm::vec3(1, -0.0F, 1));
    for (const Float4 turned : {one_sign, yzx(one_sign), zxy(one_sign)}) CHECK(any_negative(turned));
}
