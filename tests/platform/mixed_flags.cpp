// Compiled twice, once with -mavx2 -DWIDE, and linked into one program. An index filled under either set of flags
// must answer the same under both.

#include "platform/scenarios.hpp"

thwack::BoxIndex fill_wide();
platform::Digest search_wide(const thwack::BoxIndex& index);

namespace {

thwack::BoxIndex fill() {
    thwack::BoxIndex index;
    index.update(platform::boxes<float>());
    return index;
}

} // namespace

#ifdef WIDE

thwack::BoxIndex fill_wide() {
    return fill();
}

platform::Digest search_wide(const thwack::BoxIndex& index) {
    return platform::searches(index);
}

#else

int main() {
    const platform::Digest expected = platform::searches(fill());
    return platform::searches(fill_wide()) == expected && search_wide(fill()) == expected ? 0 : 1;
}

#endif
