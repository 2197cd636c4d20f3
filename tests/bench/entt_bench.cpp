// `update` on lists whose elements change places in each frame, beside the same lists left as they are.
#include "bench/duel.hpp"
#include "bench/support/world.hpp"

#include "thwack/asteroid.hpp"

#include <entt/entity/registry.hpp>

namespace {

struct Transform {
    glm::vec3 position;
    glm::quat orientation;
};

struct Velocity {
    glm::vec3 linear, spin;
};

/// A belt of drifting rocks in an EnTT registry.
class EnttBelt {
public:
    explicit EnttBelt(const std::vector<bench::Rock>& rocks) {
        for (const bench::Rock& rock : rocks)
            spawn({rock.position, rock.orientation}, {rock.velocity, rock.spin}, rock.asteroid);
    }

    void drift() {
        for (auto [entity, transform, velocity] : registry_.view<Transform, Velocity>().each())
            transform.position += velocity.linear * bench::tick;
    }

    /// Despawns a rock, and spawns one. A view runs from the back, so its places shift only when its length changes:
    /// one more rock comes in one frame, and goes in the next.
    void churn() {
        grows_ = !grows_;
        const auto& pool = registry_.storage<Transform>();
        for (int i = 0; i < (grows_ ? 1 : 2); ++i) registry_.destroy(pool.data()[dice_.below(pool.size())]);
        for (int i = 0; i < (grows_ ? 2 : 1); ++i) {
            auto [transform, velocity, asteroid] =
                registry_.get<Transform, Velocity, thwack::Asteroid>(pool.data()[dice_.below(pool.size())]);
            spawn({-transform.position, transform.orientation}, velocity, asteroid);
        }
    }

    std::size_t update() {
        return index_.update(registry_.view<Transform, Velocity, thwack::Asteroid>().each(), [](const auto& row) {
            const auto& [entity, transform, velocity, asteroid] = row;
            return bench::Rock{transform.position, transform.orientation, asteroid,
                               velocity.linear,    velocity.spin,         entt::to_integral(entity)};
        });
    }

private:
    void spawn(Transform transform, Velocity velocity, thwack::Asteroid asteroid) {
        const entt::entity rock = registry_.create();
        registry_.emplace<Transform>(rock, transform);
        registry_.emplace<Velocity>(rock, velocity);
        registry_.emplace<thwack::Asteroid>(rock, asteroid);
    }

    entt::registry registry_;
    thwack::RockIndex index_;
    test::Dice dice_{1};
    bool grows_ = false;
};

void entt_view(benchmark::State& state, const std::string& job, std::size_t rocks) {
    const bench::World world({.rocks = rocks, .bullets = 0});
    EnttBelt churning(world.rocks), steady(world.rocks);
    churning.update();
    steady.update();
    bench::duel(
        state,
        {"`update` on an EnTT view of " + job + " rocks, with spawns and despawns in each frame", "the same with none",
         0.5},
        [&] { return churning.update(); }, [&] { return steady.update(); },
        [&] {
            churning.churn();
            churning.drift();
            steady.drift();
        });
}
BENCHMARK_CAPTURE(entt_view, 1k, "1,000", 1000)->Iterations(480);
BENCHMARK_CAPTURE(entt_view, 10k, "10,000", 10'000)->Iterations(240);

/// In each frame, one rock in a thousand is erased from the middle of a vector, and pushed on to its end.
void erased_rocks(benchmark::State& state) {
    const bench::World world({.rocks = 10'000, .bullets = 0});
    std::vector<bench::Rock> churning = world.rocks, steady = world.rocks;
    thwack::RockIndex churning_index, steady_index;
    churning_index.update(churning);
    steady_index.update(steady);
    test::Dice dice(1);
    bench::duel(
        state,
        {"`update` on a vector of 10,000 rocks, with 10 erased and 10 added in each frame", "the same with none", 0.5},
        [&] { return churning_index.update(churning); }, [&] { return steady_index.update(steady); },
        [&] {
            for (int i = 0; i < 10; ++i) {
                const auto gone = churning.begin() + static_cast<std::ptrdiff_t>(dice.below(churning.size()));
                bench::Rock rock = *gone;
                rock.position = -rock.position;
                churning.erase(gone);
                churning.push_back(rock);
            }
            for (auto* rocks : {&churning, &steady}) {
                for (bench::Rock& rock : *rocks) rock.position += rock.velocity * bench::tick;
            }
        });
}
BENCH_ROW(erased_rocks, 240);

} // namespace
