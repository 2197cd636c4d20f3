#include "support/test.hpp"

#include "thwack/core/trio.hpp"

TEST_CASE("a trio does to each component what plain floats would", "[core]") {
    using thwack::detail::Trio;
    using thwack::detail::vector_of;
    const glm::vec3 p{1.5F, -2, 7}, q{3, -0.0F, -0.1F};
    const Trio a = Trio::of(p), b = Trio::of(q);

    CHECK(vector_of(Trio::of(thwack::detail::make_quat<float>(1, 2, 3, -4))) == glm::vec3(1, 2, 3));
    CHECK(vector_of(a.yzx()) == glm::vec3(-2, 7, 1.5F));
    CHECK(vector_of(a.zxy()) == glm::vec3(7, 1.5F, -2));
    CHECK(vector_of(a + b) == p + q);
    CHECK(vector_of(a - b) == p - q);
    CHECK(vector_of(a * b) == p * q);
    CHECK(vector_of(b / a) == glm::vec3(2, 0, -0.1F / 7));
    CHECK(vector_of(smaller(a, b)) == glm::vec3(1.5F, -2, -0.1F));
    CHECK(vector_of(larger(a, b)) == glm::vec3(3, 0, 7));
    CHECK(vector_of(magnitude(a)) == glm::vec3(1.5F, 2, 7));
    CHECK(vector_of(flipped_by(a, b)) == glm::vec3(1.5F, 2, -7));
    CHECK(vector_of(one_if_less(a, Trio::all(1.5F))) == glm::vec3(0, 1, 0));
    CHECK(vector_of(total(a)) == glm::vec3(6.5F));

    CHECK_FALSE(Trio::of(thwack::detail::make_quat<float>(1, 0, 3, -4)).any_sign_bit());
    const Trio one_sign = Trio::of(glm::vec3(1, -0.0F, 1));
    for (const Trio turned : {one_sign, one_sign.yzx(), one_sign.zxy()}) CHECK(turned.any_sign_bit());
}
