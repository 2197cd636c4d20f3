// A job system's fiber, or WebAssembly's default, has a stack of 64 KiB. Debug and sanitized frames are larger.
#include "orbit/arena.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) || __has_feature(thread_sanitizer)
#define STACK_IS_PADDED
#endif
#endif

#if defined(__OPTIMIZE__) && defined(__linux__) && defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) &&            \
    !defined(STACK_IS_PADDED)
#include <list>
#include <pthread.h>

namespace stack_test {

using namespace arena;
using namespace thwack;

TEMPLATE_TEST_CASE("a strike within a strike's callback runs on a stack of 64 KiB", "[orbit]", float, double) {
    using T = TestType;
    struct Job {
        Enemies<T> enemies = Enemies<T>(100);
        std::list<Enemy<T>> crates = std::list<Enemy<T>>(1, {100});
        std::size_t hits = 0;
    } job;
    for (std::size_t i = 0; i < job.enemies.size(); ++i) job.enemies[i].id = i;
    const auto run = [](void* argument) -> void* {
        Job& mine = *static_cast<Job*>(argument);
        auto swing = fire<T>(weapons::fire_ring, 20);
        advance(swing, 0.01);
        const auto count = [&](const auto&) { ++mine.hits; };
        strike(swing, {0, 0}, mine.enemies,
               [&](const auto& hit) { count(hit), strike(swing, {0, 0}, mine.crates, count); });
        return nullptr;
    };

    pthread_attr_t attributes;
    pthread_t thread{};
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstacksize(&attributes, std::size_t{64} << 10U) == 0);
    REQUIRE(pthread_create(&thread, &attributes, run, &job) == 0);
    REQUIRE(pthread_join(thread, nullptr) == 0);
    pthread_attr_destroy(&attributes);
    CHECK(job.hits == 8 * 101);
}

} // namespace stack_test
#endif
