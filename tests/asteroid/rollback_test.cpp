#include "asteroid/range.hpp"
#include "support/test.hpp"

TEMPLATE_TEST_CASE("a fresh index replays a battle to the same hits as one with a history", "[asteroid]", float,
                   double) {
    using T = TestType;
    using Rocks = std::vector<thwack::BasicRock<T>>;
    const auto play = [](thwack::BasicRockIndex<T>& index, Rocks& rocks, std::uint64_t first_frame) {
        std::vector<thwack::BasicBulletHit<T>> hits;
        for (std::uint64_t frame = first_frame; frame < first_frame + 20; ++frame) {
            test::Dice dice(frame);
            for (auto& rock : rocks) rock.position += rock.velocity;
            std::vector<thwack::BasicProjectile<T>> shots(30);
            for (auto& shot : shots) shot = {dice.in_cube<T>(100), dice.in_cube<T>(100)};
            index.update(rocks);
            thwack::shoot(index, shots, 1,
                          [&](const auto& hit) { thwack::apply_hit(hits.emplace_back(hit), rocks[hit.rock]); });
        }
        return hits;
    };

    test::Dice dice(99);
    Rocks rocks(100);
    for (auto& rock : rocks) rock = {.position = dice.in_cube<T>(100), .velocity = dice.in_cube<T>(1)};
    thwack::BasicRockIndex<T> used{{.wear = {.per_hit = 0.125}}};
    play(used, rocks, 0);
    const Rocks saved = rocks;
    const auto first_time = play(used, rocks, 20);
    CHECK(first_time.size() > 50);

    thwack::BasicRockIndex<T> fresh{used.rules()};
    for (auto* index : {&fresh, &used}) {
        Rocks restored = saved;
        CHECK((play(*index, restored, 20) == first_time));
        CHECK((restored == rocks));
    }
}
