#include "support/test.hpp"

#include "thwack/asteroid/asteroid.hpp"

TEST_CASE("a seed's stretch never changes", "[asteroid]") {
    const glm::vec3 stretch = thwack::asteroid_stretch(1337);
    CHECK(stretch.x == 1.10801077F);
    CHECK(stretch.y == 1.16963637F);
    CHECK(stretch.z == 0.722352922F);
}
