// Values that cannot be made. Case 0 makes the sound ones.

#include "thwack/orbit.hpp"

#if CASE == 1
// error: RequiredId
const thwack::Target target{.position = {0, 0}, .radius = 1};
#elif CASE == 2
// error: xy(v) and xz(v) drop one
const auto flat = thwack::as<glm::vec2>(glm::vec3{1, 2, 3});
#else
const thwack::Target target{.id = 7, .position = {0, 0}, .radius = 1};
const auto flat = thwack::xy(glm::vec3{1, 2, 3});
#endif
