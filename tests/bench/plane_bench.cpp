// A `ShapeIndex2D` of a crowd, beside the uniform grid that a game would write for itself.
#include "bench/duel.hpp"
#include "support/dice.hpp"

#include "thwack/combat.hpp"
#include "thwack/movement.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <numeric>

namespace {

constexpr float tick = 1.0F / 60, least_radius = 8, most_radius = 16, boss_radius = 240;

/// An enemy or a bullet, in pixels.
struct Body {
    glm::vec2 position, velocity;
    float radius;
    std::uint32_t id;
};

struct Scene {
    std::size_t enemies, bullets;
    float coverage;    ///< The enemies' discs add up to this share of the arena.
    bool pile = false; ///< Four in five mill about in a disc round the player, which they cover three times over.
    std::size_t bosses = 0, walls = 0;
};

/// A square arena. Everything bounces off its sides, and in each frame 1 % of the enemies are erased from the middle of
/// their list, and as many spawn.
class Arena {
public:
    std::vector<Body> enemies, bullets;
    std::vector<thwack::Rect> walls;
    std::vector<thwack::Collider2D> colliders; ///< The enemies and then the walls, if there are any.
    float side;

    explicit Arena(const Scene& scene)
        : side(12 * std::sqrt(std::numbers::pi_v<float> * static_cast<float>(scene.enemies) / scene.coverage)),
          pile_radius_(scene.pile ? 12 * std::sqrt(0.8F * static_cast<float>(scene.enemies) / 3) : 0) {
        while (enemies.size() < scene.enemies) enemies.push_back(enemy());
        for (std::size_t i = 0; i < scene.bosses; ++i) enemies[dice_.below(enemies.size())].radius = boss_radius;
        while (bullets.size() < scene.bullets) bullets.push_back(body(900, 3));
        while (walls.size() < scene.walls)
            walls.push_back({place(), {dice_.between<float>(200, 800), 8}, dice_.between<float>(0, 3)});
    }

    glm::vec2 place() {
        const bool piled = pile_radius_ > 0 && !dice_.one_in(5);
        for (;;) {
            const glm::vec2 at = dice_.in_square<float>(1) * (piled ? pile_radius_ : 0.49F * side) + side / 2;
            if (!piled || is_in_pile(at)) return at;
        }
    }

    void step() {
        for (auto* bodies : {&enemies, &bullets}) {
            for (auto& [position, velocity, radius, id] : *bodies) {
                const glm::vec2 next = position + velocity * tick;
                for (int axis = 0; axis < 2; ++axis) {
                    if (next[axis] <= 0 || next[axis] >= side) velocity[axis] *= -1;
                }
                if (is_in_pile(position) && !is_in_pile(next)) velocity *= -1;
                position += velocity * tick;
            }
        }
        for (std::size_t i = 0; i < enemies.size() / 100; ++i) {
            const auto gone = enemies.begin() + static_cast<std::ptrdiff_t>(dice_.below(enemies.size()));
            const bool was_boss = gone->radius == boss_radius;
            enemies.erase(gone);
            enemies.push_back(enemy());
            if (was_boss) enemies.back().radius = boss_radius;
        }
        if (walls.empty()) return;
        colliders.clear();
        for (const Body& body : enemies)
            colliders.push_back(
                {.shape = thwack::Circle{body.position, body.radius}, .velocity = body.velocity, .id = body.id});
        for (const thwack::Rect& wall : walls) colliders.push_back({.shape = wall});
    }

private:
    [[nodiscard]] bool is_in_pile(glm::vec2 at) const { return glm::length(at - side / 2) < pile_radius_; }

    Body enemy() {
        const auto speed = dice_.between<float>(30, 90);
        return body(speed, least_radius + (most_radius - least_radius) * dice_.between<float>(0, 1));
    }

    Body body(float speed, float radius) {
        const auto angle = dice_.between<float>(0, 2 * std::numbers::pi);
        return {place(), glm::vec2(std::cos(angle), std::sin(angle)) * speed, radius, ++ids_};
    }

    test::Dice dice_{1};
    float pile_radius_;
    std::uint32_t ids_ = 0;
};

using Pair = std::pair<std::uint32_t, std::uint32_t>;

/// Enemies are counting-sorted by the cell of their centre, so that a run of cells in a row is a run of memory. It
/// knows the arena's bounds and the largest radius, checks no input, follows no motion, and gives pairs in any order.
/// Bosses are a list of their own, and each wall is listed, once and for all, in the cells from which it can be hit.
class Grid {
public:
    Grid(const Arena& arena, float cell)
        : per_cell_(1 / cell), width_(static_cast<int>(arena.side / cell) + 1), walls_near_(cell_at(0, width_)) {
        for (std::uint32_t wall = 0; wall < arena.walls.size(); ++wall) {
            for (int y = 0; y < width_; ++y) {
                for (int x = 0; x < width_; ++x) {
                    const thwack::Circle reach{(glm::vec2(x, y) + 0.5F) * cell, 0.71F * cell + 900 * tick + 3};
                    if (thwack::overlaps(reach, arena.walls[wall])) walls_near_[cell_at(x, y)].push_back(wall);
                }
            }
        }
    }

    void update(const std::vector<Body>& enemies) {
        const std::uint32_t boss_cell = cell_at(0, width_);
        starts_.assign(std::size_t{boss_cell} + 3, 0);
        cells_.resize(enemies.size());
        entries_.resize(enemies.size());
        for (std::size_t i = 0; i < enemies.size(); ++i) {
            const auto& [position, velocity, radius, id] = enemies[i];
            cells_[i] = radius > most_radius ? boss_cell : cell_at(column(position.x), column(position.y));
            ++starts_[cells_[i] + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t i = 0; i < enemies.size(); ++i) {
            entries_[starts_[cells_[i] + 1]++] = {enemies[i].position, enemies[i].radius, i};
        }
        first_boss_ = starts_[boss_cell];
    }

    /// Each bullet's hits, nearest first.
    void shoot(const Arena& arena, std::vector<thwack::TargetHit2D>& hits) const {
        for (std::size_t place = 0; place < arena.bullets.size(); ++place) {
            const Body& bullet = arena.bullets[place];
            const glm::vec2 travel = bullet.velocity * tick, from = bullet.position - travel;
            const float speed_squared = glm::dot(travel, travel), reach = bullet.radius + most_radius;
            const std::size_t first = hits.size();
            const auto add = [&](const thwack::TargetHit2D& hit) {
                hits.push_back(hit);
                for (std::size_t i = hits.size() - 1; i > first && hits[i].t < hits[i - 1].t; --i)
                    std::swap(hits[i], hits[i - 1]);
            };
            for_each_between(
                glm::min(from, bullet.position) - reach, glm::max(from, bullet.position) + reach, 0,
                [&](const Entry& enemy) {
                    const glm::vec2 offset = from - enemy.position;
                    const float radius = bullet.radius + enemy.radius, approach = -glm::dot(offset, travel);
                    const float gap = glm::dot(offset, offset) - radius * radius;
                    const float nearest = std::min(std::max(approach / speed_squared, 0.0F), 1.0F);
                    if (gap - nearest * (2 * approach - nearest * speed_squared) > 0) return;
                    const float root = std::sqrt(std::max(approach * approach - speed_squared * gap, 0.0F));
                    const float t = std::max((approach - root) / speed_squared, 0.0F);
                    const glm::vec2 normal = glm::normalize(offset + travel * t);
                    add({place, enemy.place, bullet.id, thwack::no_id, arena.enemies[enemy.place].id, t,
                         enemy.position + normal * enemy.radius, normal, glm::normalize(travel), gap <= 0});
                });
            if (arena.walls.empty()) continue;
            for (const std::uint32_t wall : walls_near_[cell_at(column(from.x), column(from.y))]) {
                if (const auto hit =
                        thwack::cast(thwack::SweptCircle{from, bullet.position, bullet.radius}, arena.walls[wall])) {
                    add({place, arena.enemies.size() + wall, bullet.id, thwack::no_id, thwack::no_id, hit->t,
                         hit->point, hit->normal, glm::normalize(travel), hit->started_inside});
                }
            }
        }
    }

    /// Calls `on_pair(a, b, offset, reach)` for each two that touch, where the offset runs from b to a.
    template <class OnPair>
    void for_each_pair(OnPair on_pair) const {
        for (std::uint32_t i = 0; i < entries_.size(); ++i) {
            const Entry& a = entries_[i];
            const float reach = a.radius + most_radius;
            for_each_between({a.position.x - reach, a.position.y}, a.position + reach, i + 1, [&](const Entry& b) {
                const glm::vec2 offset = a.position - b.position;
                if (glm::dot(offset, offset) <= (a.radius + b.radius) * (a.radius + b.radius))
                    on_pair(a.place, b.place, offset, a.radius + b.radius);
            });
        }
    }

    /// The distances of the `count` nearest, in order, from a search that widens until it has them.
    const std::vector<std::pair<float, std::uint32_t>>& nearest(glm::vec2 point, std::size_t count) {
        found_.clear();
        for (float radius = 0.75F / per_cell_; found_.size() < count; radius *= 2) {
            found_.clear();
            for_each_between(point - (radius + most_radius), point + (radius + most_radius), 0, [&](const Entry& b) {
                const float distance = std::max(glm::length(point - b.position) - b.radius, 0.0F);
                if (distance <= radius) found_.emplace_back(distance, b.place);
            });
        }
        std::partial_sort(found_.begin(), found_.begin() + static_cast<std::ptrdiff_t>(count), found_.end());
        found_.resize(count);
        return found_;
    }

private:
    struct Entry {
        glm::vec2 position;
        float radius;
        std::uint32_t place;
    };

    [[nodiscard]] int column(float x) const { return std::clamp(static_cast<int>(x * per_cell_), 0, width_ - 1); }
    [[nodiscard]] std::uint32_t cell_at(int x, int y) const { return static_cast<std::uint32_t>(y * width_ + x); }

    /// The entries from `first` on whose cells touch a rectangle, and the bosses.
    template <class Visit>
    void for_each_between(glm::vec2 low, glm::vec2 high, std::uint32_t first, Visit visit) const {
        const int left = column(low.x), right = column(high.x), top = column(high.y);
        for (int y = column(low.y); y <= top; ++y) {
            const std::uint32_t end = starts_[cell_at(right, y) + 1];
            for (std::uint32_t i = std::max(first, starts_[cell_at(left, y)]); i < end; ++i) visit(entries_[i]);
        }
        for (std::size_t i = std::max(first, first_boss_); i < entries_.size(); ++i) visit(entries_[i]);
    }

    float per_cell_;
    int width_;
    std::vector<std::uint32_t> starts_, cells_;
    std::vector<Entry> entries_;
    std::uint32_t first_boss_ = 0;
    std::vector<std::vector<std::uint32_t>> walls_near_;
    std::vector<std::pair<float, std::uint32_t>> found_;
};

/// Times `ours(index)` and `theirs(grid)`, each after an update. Both count their results. The grid's cell is the
/// fastest of a trial.
template <class Ours, class Theirs>
void beside_grid(benchmark::State& state, const std::string& job, double target, Arena& arena, Ours ours,
                 Theirs theirs) {
    constexpr std::array cells{16.0F, 24.0F, 32.0F, 40.0F, 48.0F, 64.0F, 96.0F, 128.0F, 192.0F};
    std::vector<Grid> grids;
    grids.reserve(cells.size());
    for (const float cell : cells) grids.emplace_back(arena, cell);
    const auto play_grid = [&](std::size_t i) {
        grids[i].update(arena.enemies);
        return theirs(grids[i]);
    };
    thwack::ShapeIndex2D index;
    const auto play_index = [&] {
        arena.walls.empty() ? index.update(arena.enemies) : index.update(arena.colliders);
        return ours(index);
    };

    std::array<std::vector<double>, cells.size()> seconds;
    for (std::size_t frame = 0; frame < 11 * cells.size(); ++frame) {
        arena.step();
        play_index();
        bench::timed(seconds.at(frame % cells.size()), [&] { return play_grid(frame % cells.size()); });
    }
    for (auto& times : seconds) std::sort(times.begin(), times.end());
    const auto by_median = [](const auto& a, const auto& b) { return a[a.size() / 2] < b[b.size() / 2]; };
    const auto best =
        static_cast<std::size_t>(std::min_element(seconds.begin(), seconds.end(), by_median) - seconds.begin());

    // The grid follows no motion, so the two differ on grazes.
    const auto agree = [](std::size_t a, std::size_t b) {
        return a > 0 && std::max(a, b) - std::min(a, b) <= 12 + a / 50;
    };
    const std::string peer = "a uniform grid, cells of " + std::to_string(static_cast<int>(cells.at(best)));
    bench::duel(
        state, {job, peer, target, 1, bench::Average::median}, play_index, [&] { return play_grid(best); },
        [&] { arena.step(); }, agree);
}

/// A row of an awkward scene only has to be no cliff.
constexpr double no_cliff = 0.5;

void shoot(benchmark::State& state, const std::string& job, const Scene& scene, double target) {
    Arena arena(scene);
    std::vector<thwack::TargetHit2D> hits;
    const auto ours = [&](thwack::ShapeIndex2D& index) {
        hits.clear();
        return thwack::shoot(index, arena.bullets, tick, [&](const thwack::TargetHit2D& hit) {
            hits.push_back(hit);
            return thwack::Reaction::pierce;
        });
    };
    beside_grid(state, "`shoot`, 5,000 circles × " + job, target, arena, ours, [&](const Grid& grid) {
        hits.clear();
        grid.shoot(arena, hits);
        return hits.size();
    });
}
BENCHMARK_CAPTURE(shoot, plane_500, "500 piercing bullets", {5000, 500, 0.15F}, 0.85)->Iterations(240);
BENCHMARK_CAPTURE(shoot, plane_5k, "5,000 piercing bullets", {5000, 5000, 0.15F}, 1.4)->Iterations(240);
BENCHMARK_CAPTURE(shoot, plane_pile, "500, piled round the player", {5000, 500, 0.15F, true}, no_cliff)
    ->Iterations(240);
BENCHMARK_CAPTURE(shoot, plane_bosses, "5,000, with 8 bosses", {5000, 5000, 0.15F, false, 8}, no_cliff)
    ->Iterations(240);
BENCHMARK_CAPTURE(shoot, plane_walls, "5,000, with 300 walls", {5000, 5000, 0.15F, false, 0, 300}, no_cliff)
    ->Iterations(120);

void pairs(benchmark::State& state, const std::string& job, const Scene& scene, double target) {
    Arena arena(scene);
    std::vector<Pair> found;
    const auto ours = [&](const thwack::ShapeIndex2D& index) {
        found.clear();
        return index.for_each_pair([&](std::size_t a, std::size_t b) { found.emplace_back(a, b); });
    };
    beside_grid(state, "`for_each_pair`, 10,000 circles " + job, target, arena, ours, [&](const Grid& grid) {
        found.clear();
        grid.for_each_pair([&](std::uint32_t a, std::uint32_t b, glm::vec2, float) { found.emplace_back(a, b); });
        return found.size();
    });
}
BENCHMARK_CAPTURE(pairs, crowd, "in a crowd", {10'000, 0, 0.5F}, 0.5)->Iterations(120);
BENCHMARK_CAPTURE(pairs, pile, "piled round the player", {10'000, 0, 0.5F, true}, no_cliff / 2)->Iterations(60);
BENCHMARK_CAPTURE(pairs, bosses, "with 8 bosses", {10'000, 0, 0.5F, false, 8}, no_cliff / 2)->Iterations(120);

/// Each side counts the circles that it pushes.
void push_apart(benchmark::State& state, const std::string& job, const Scene& scene, double target) {
    Arena arena(scene);
    std::vector<glm::vec2> offsets;
    const auto ours = [&](thwack::ShapeIndex2D& index) {
        offsets.assign(arena.enemies.size(), {0, 0});
        return thwack::push_apart(index, [&](std::size_t i, glm::vec2 offset) { offsets[i] = offset; });
    };
    beside_grid(state, "`push_apart`, 10,000 circles " + job, target, arena, ours, [&](const Grid& grid) {
        offsets.assign(arena.enemies.size(), {0, 0});
        grid.for_each_pair([&](std::uint32_t a, std::uint32_t b, glm::vec2 offset, float reach) {
            const float distance = std::max(glm::length(offset), 1e-6F);
            const glm::vec2 push = offset * ((reach - distance) / (2 * distance));
            offsets[a] += push;
            offsets[b] -= push;
        });
        std::size_t pushed = 0;
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            const float squared = glm::dot(offsets[i], offsets[i]), radius = arena.enemies[i].radius;
            if (squared > radius * radius) offsets[i] *= radius / std::sqrt(squared);
            pushed += squared > 0 ? 1 : 0;
        }
        return pushed;
    });
}
BENCHMARK_CAPTURE(push_apart, crowd, "in a crowd", {10'000, 0, 0.5F}, 1.3)->Iterations(120);
BENCHMARK_CAPTURE(push_apart, pile, "piled round the player", {10'000, 0, 0.5F, true}, no_cliff)->Iterations(60);
BENCHMARK_CAPTURE(push_apart, bosses, "with 8 bosses", {10'000, 0, 0.5F, false, 8}, no_cliff)->Iterations(120);

/// Each side sums the distances that it finds, in whole pixels.
void nearest(benchmark::State& state, const std::string& job, const Scene& scene, double target) {
    Arena arena(scene);
    const auto ours = [&](const thwack::ShapeIndex2D& index) {
        std::size_t sum = 0;
        for (const Body& bullet : arena.bullets) {
            int left = 8;
            index.for_each_nearest(bullet.position, 1e30F, [&](const thwack::Nearest2D& next) {
                sum += static_cast<std::size_t>(next.distance);
                return --left > 0 ? thwack::Reaction::pierce : thwack::Reaction::stop;
            });
        }
        return sum;
    };
    beside_grid(state, "The 8 nearest to 1,000 points, of 5,000 circles" + job, target, arena, ours, [&](Grid& grid) {
        std::size_t sum = 0;
        for (const Body& bullet : arena.bullets) {
            for (const auto& [distance, place] : grid.nearest(bullet.position, 8))
                sum += static_cast<std::size_t>(distance);
        }
        return sum;
    });
}
BENCHMARK_CAPTURE(nearest, plane, "", {5000, 1000, 0.15F}, 1.5)->Iterations(120);
BENCHMARK_CAPTURE(nearest, plane_pile, ", piled round the player", {5000, 1000, 0.15F, true}, no_cliff)->Iterations(60);

/// 5,000 circles of radius 10 that mill about within 60 of a point.
void moving_pile(benchmark::State& state) {
    test::Dice dice(1);
    std::vector<Body> pile(5000);
    const auto stir = [&] {
        for (Body& body : pile) {
            do body = {dice.in_square<float>(60), dice.in_square<float>(60), 10, 0};
            while (glm::length(body.position) > 60);
        }
    };
    thwack::ShapeIndex2D index;
    std::vector<Pair> found;
    bench::duel(
        state,
        {"`for_each_pair`, 5,000 circles in one moving pile", "a double loop", 1 / 1.5, 1, bench::Average::median},
        [&] {
            found.clear();
            index.update(pile);
            return index.for_each_pair([&](std::size_t a, std::size_t b) { found.emplace_back(a, b); });
        },
        [&] {
            found.clear();
            for (std::size_t a = 0; a < pile.size(); ++a) {
                for (std::size_t b = a + 1; b < pile.size(); ++b) {
                    const glm::vec2 offset = pile[a].position - pile[b].position;
                    const float reach = pile[a].radius + pile[b].radius;
                    if (glm::dot(offset, offset) <= reach * reach) found.emplace_back(a, b);
                }
            }
            return found.size();
        },
        stir, [](std::size_t a, std::size_t b) { return std::max(a, b) - std::min(a, b) <= 12; });
}
BENCH_ROW(moving_pile, 7);

} // namespace
