// What holds under -ffast-math and fused multiply-add: fields keep their bits, and invalid input is still refused.

#include "platform/scenarios.hpp"

#include <array>

namespace {

/// Makes the number at run time, as a game's bug would.
template <class T, class Bits>
T from_bits(Bits bits) {
    const volatile Bits hidden = bits;
    return std::bit_cast<T>(Bits{hidden});
}

/// How many of the calls hit, or accept, something at x. With x = 0 all do.
template <class T>
std::size_t hits_at(T x) {
    const thwack::BasicBox<T> box{{0, 0, 0}, {5, 5, 5}};
    const thwack::BasicSegment<T> shot{{0, -9, 0}, {0, 9, 0}};
    const thwack::BasicSegment<T> stray{{x, -9, 0}, {0, 9, 0}};
    const thwack::BasicSphere<T> ball{{x, 0, 0}, 1};
    const thwack::BasicWedge<T> disc{{0, 0}, 100, 0, 7, 3};
    const std::array<platform::Enemy<T>, 1> enemies{{{1, {x, 0}, {0, 0}, 10}}};

    thwack::BasicBoxIndex<T> index;
    index.update(std::array{box});
    thwack::BasicBoxIndex<T> strays;
    strays.update(std::array{thwack::BasicBox<T>{{x, 0, 0}, {5, 5, 5}}});

    auto swing = thwack::fire<T>(thwack::weapons::sweep, 1, 0);
    thwack::advance(swing, 0.1);
    thwack::BasicFieldSpec<T> spec;
    spec.gap = x;

    std::size_t hits = 0;
    for (const bool hit :
         {!thwack::why_invalid(ball), thwack::cast(stray, box).has_value(),
          thwack::cast(thwack::BasicSweptSphere<T>{shot.from, shot.to, x}, box).has_value(),
          thwack::cast(stray, thwack::Swept<thwack::BasicBox<T>>{box, box}).has_value(),
          thwack::sweep_sample(stray, box).has_value(), thwack::overlaps(ball, box), thwack::in_grown_box(ball, box),
          thwack::in_wedge(disc, enemies[0]), thwack::for_each_in_wedge(disc, enemies, [](const auto&) {}) > 0,
          thwack::strike(swing, disc.pivot, enemies, [](const auto&) {}) > 0, index.first_hit(stray).has_value(),
          strays.first_hit(shot).has_value(), static_cast<bool>(thwack::sample_field(spec))}) {
        hits += hit ? 1 : 0;
    }
    return hits;
}

template <class T, class Bits>
bool refuses(Bits nan, Bits infinity) {
    const std::size_t valid = hits_at(from_bits<T>(Bits{0}));
    const std::size_t invalid = hits_at(from_bits<T>(nan)) + hits_at(from_bits<T>(infinity));
    std::printf("of 13 calls, %zu hit a valid value and %zu an invalid one\n", valid, invalid);
    return valid == 13 && invalid == 0;
}

} // namespace

int main() {
    bool good = platform::fields_are_as_pinned();
    good &= refuses<float, std::uint32_t>(0x7fc00000, 0x7f800000);
    good &= refuses<double, std::uint64_t>(0x7ff8000000000000, 0x7ff0000000000000);
    return good ? 0 : 1;
}
