#include "orbit/arena.hpp"

#include <cstdlib>
#include <new>

namespace {

std::size_t allocations = 0;

} // namespace

// Not inlined, or the compiler sees `free` meet `new` and warns.
THWACK_NOINLINE void* operator new(std::size_t size) {
    ++allocations;
    void* const memory = std::malloc(size + 1);
    if (memory == nullptr) std::abort();
    return memory;
}

THWACK_NOINLINE void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(size);
}

THWACK_NOINLINE void operator delete(void* memory) noexcept {
    std::free(memory);
}

THWACK_NOINLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

TEMPLATE_TEST_CASE("a warm swing allocates nothing, even with a rollback each tick", "[orbit]", float, double) {
    test::Dice dice(1);
    const auto enemies = arena::crowd<TestType>(dice, 200);
    for (const thwack::Timing timing : arena::timings) {
        const thwack::OrbitWeapon weapon = arena::timed(thwack::weapons::fire_ring, timing);
        thwack::BasicSwing<TestType> swing;
        thwack::BasicSwing<TestType> saved;
        std::size_t hits = 0;
        const auto allocations_in_a_swing = [&] {
            const std::size_t before = allocations;
            for (thwack::refire(swing, weapon, 20, 0); !thwack::is_finished(swing);) {
                saved = swing;
                swing = saved;
                thwack::advance(swing, 1.0 / 30);
                hits += thwack::strike(swing, {0, 0}, enemies, [](const auto&) {});
                hits += thwack::for_each_in_wedge(thwack::blade_wedge(swing, {0, 0}, 0), enemies, [](const auto&) {});
            }
            return allocations - before;
        };
        CHECK(allocations_in_a_swing() > 0);
        CHECK(allocations_in_a_swing() == 0);
        CHECK(hits > 1000);
    }
}
