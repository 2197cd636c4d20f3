// CI also runs this under ThreadSanitizer.
#include "thwack/asteroid.hpp"

#include "support/colliders.hpp"
#include "support/test.hpp"

#include <array>
#include <thread>
#include <vector>

TEST_CASE("const queries share one index between threads", "[index]") {
    test::Dice dice(1);
    std::vector<thwack::Rock> rocks(300);
    for (thwack::Rock& rock : rocks) {
        rock = {.position = dice.in_cube<float>(200), .orientation = dice.orientation<float>(), .id = dice.below(1000)};
    }
    std::vector<thwack::Ship> ships(200);
    for (thwack::Ship& ship : ships) ship = {dice.in_cube<float>(200), 15, dice.in_cube<float>(dice.scale(1, 200))};
    thwack::RockIndex index;
    index.update(rocks);
    thwack::ShapeIndex shapes;
    shapes.update(test::colliders_like<3>(rocks));

    const auto ask_everything = [&ships, &shared = std::as_const(index),
                                 &mixed = std::as_const(shapes)](std::vector<std::size_t>& answers) {
        const thwack::BoxIndex& boxes = shared.boxes();
        for (const thwack::Ship& ship : ships) {
            const thwack::Segment ahead{ship.position, ship.position + ship.velocity};
            answers.push_back(boxes.first_hit(ahead).value_or(thwack::IndexedHit{}).index);
            answers.push_back(boxes.segment_clear(ahead) ? 1 : 0);
            answers.push_back(boxes.nearest(ship.position).value().index);
            boxes.for_each_hit({ahead.from, ahead.to, ship.radius}, [&](auto& hit) { answers.push_back(hit.index); });
            boxes.for_each_overlap({ship.position, ship.radius}, [&](std::size_t i) { answers.push_back(i); });
        }
        const auto flight = [](const thwack::Ship& ship) {
            return thwack::Segment{ship.position, ship.position + ship.velocity};
        };
        boxes.for_each_first_hit(ships, [&](std::size_t i, auto& hit) { answers.push_back(i + hit.index); }, flight);
        boxes.for_each_blocked(ships, [&](std::size_t i) { answers.push_back(i); }, flight);
        thwack::ram(shared, ships, 1, [&](const thwack::RamHit& hit) { answers.push_back(hit.rock); });
        thwack::shoot(mixed, ships, 1, [&](const thwack::TargetHit& hit) { answers.push_back(hit.target); });
        mixed.for_each_pair([&](std::size_t a, std::size_t b) { answers.push_back(a + b); });
        mixed.for_each_pair(1, [&](std::size_t a, std::size_t b, const thwack::Hit&) { answers.push_back(a + b); });
        for (const thwack::Ship& ship : ships) {
            mixed.for_each_hit(ship, 1, [&](const thwack::IndexedHit& hit) { answers.push_back(hit.index); });
            mixed.for_each_nearest(ship.position, 30,
                                   [&](const thwack::Nearest& next) { answers.push_back(next.index); });
        }
        for (const thwack::Ship& ship : ships) answers.push_back(thwack::slide(mixed, ship, ship.velocity, 1).contacts);
    };

    std::array<std::vector<std::size_t>, 4> answers;
    std::vector<std::thread> threads;
    threads.reserve(answers.size());
    for (auto& mine : answers) threads.emplace_back(ask_everything, std::ref(mine));
    for (std::thread& thread : threads) thread.join();

    std::vector<std::size_t> alone;
    ask_everything(alone);
    CHECK(alone.size() > 4 * ships.size());
    for (const auto& mine : answers) CHECK(mine == alone);
}
