// A sword whose wielder would be ignored, so that it cut him. Case 0 is the sound one.

#include "thwack/geometry.hpp"

struct Sword {
    thwack::Swept<thwack::Capsule> shape;
#if CASE == 1
    // error: a shooter must be a member `shooter_id`
    int owner;
#else
    int shooter_id;
#endif
};

bool cuts(const thwack::ShapeIndex& index, const Sword& sword) {
    return index.first_hit(sword, 0.1F).has_value();
}
