// Lists whose elements come, go and change places. An index that has followed them answers as a new one does.
#include "thwack/combat.hpp"

#include "support/test.hpp"

#include <algorithm>
#include <forward_list>
#include <vector>

namespace shifting_test {

using namespace thwack;
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// Balls that drift, stand still or share a spot, and some walls and bosses.
template <int N, class T>
class Crowd {
public:
    std::vector<BasicCollider<T, N>> list;
    test::Dice dice;

    explicit Crowd(std::uint64_t seed) : dice(seed), walls_in_(seed % 3 == 0 ? 3 : 60) {
        while (list.size() < 150) list.push_back(spawn());
    }

    VecN<N, T> point() { return VecN<N, T>(dice.in_cube<T>(N == 2 ? 60 : 20)); }

    void change() {
        const auto somewhere = [&] { return list.begin() + static_cast<std::ptrdiff_t>(dice.below(list.size())); };
        for (std::size_t changes = dice.below(5); changes > 0; --changes) {
            const auto at = somewhere();
            switch (dice.below(8)) {
            case 0:
                list.erase(at);
                break;
            case 1:
                list.insert(at, spawn());
                break;
            case 2:
                list.insert(list.begin(), dice.below(20), spawn());
                break;
            case 3:
                list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(dice.below(list.size() / 8)));
                break;
            case 4:
                std::swap(*at, list.back()), list.pop_back();
                break;
            case 5:
                at->alive = !at->alive;
                break;
            case 6:
                std::rotate(list.begin(), at, list.end());
                break;
            default:
                *at = spawn();
            }
        }
    }

private:
    BasicCollider<T, N> spawn() {
        BasicCollider<T, N> spawned;
        const VecN<N, T> center = dice.one_in(10) ? VecN<N, T>(0) : point();
        VecN<N, T> half(dice.one_in(50) ? 15 : dice.between<T>(1, 2));
        spawned.shape = std::conditional_t<N == 2, BasicCircle<T>, BasicSphere<T>>{center, half.x};
        if (dice.one_in(2)) spawned.velocity = point();
        if (!dice.one_in(walls_in_)) return spawned;
        half.x = 30;
        if constexpr (N == 2) {
            return {BasicRect<T>{center, half, 0}};
        } else {
            return {BasicBox<T>{center, half}};
        }
    }

    std::size_t walls_in_;
};

template <int N, class T>
Pairs answers_of(const BasicShapeIndex<T, N>& index, const std::vector<BasicProjectile<T, N>>& shots) {
    Pairs answers;
    index.for_each_pair([&](std::size_t a, std::size_t b) { answers.emplace_back(a, b); });
    index.for_each_first_hit(shots, [&](std::size_t shot, const auto& hit) { answers.emplace_back(shot, hit.index); });
    for (const auto& shot : shots) {
        if (const auto hit = index.first_hit(shot)) answers.emplace_back(0, hit->index);
    }
    for (std::size_t i = 0; i < index.size(); ++i) { // Each finds itself, at least.
        if (index.contains(i)) answers.emplace_back(i, index.for_each_overlap(index.shape(i), [](std::size_t) {}));
    }
    return answers;
}

template <int N, class T>
void follow_changes() {
    for (std::uint64_t seed = 0; seed < test::trials(6, 300); ++seed) {
        Crowd<N, T> crowd(seed);
        BasicShapeIndex<T, N> index;
        for (int frame = 0; frame < 15; ++frame, crowd.change()) {
            CAPTURE(N, seed, frame);
            // A list that does not know its size makes the index grow as it goes.
            seed % 2 == 0 ? index.update(crowd.list)
                          : index.update(std::forward_list(crowd.list.begin(), crowd.list.end()));
            BasicShapeIndex<T, N> fresh;
            fresh.update(crowd.list);
            std::vector<BasicProjectile<T, N>> shots(30);
            for (auto& shot : shots) {
                shot.from = crowd.point();
                shot.to = crowd.dice.one_in(2) ? shot.from : crowd.point();
            }
            REQUIRE(answers_of(index, shots) == answers_of(fresh, shots));

            Pairs touching, in_any_order;
            index.for_each_pair([&](std::size_t a, std::size_t b) { touching.emplace_back(a, b); });
            if constexpr (N == 2) {
                detail::find_neighbours(detail::IndexAccess::data(index), [&](detail::PairList& list,
                                                                              const std::uint32_t* own) {
                    for (std::size_t k = 0, count = std::exchange(list.count, 0); k < count; ++k) {
                        const std::uint32_t a = own[detail::path_in(list.pairs[k])], b = detail::id_in(list.pairs[k]);
                        if (overlaps(index.shape(a), index.shape(b)))
                            in_any_order.emplace_back(std::min(a, b), std::max(a, b));
                    }
                });
                std::sort(in_any_order.begin(), in_any_order.end());
                REQUIRE(in_any_order == touching);
            }
            REQUIRE(!touching.empty());
        }
    }
}

TEST_CASE("an index whose list shifts answers as a new one does", "[index][property]") {
    follow_changes<3, float>();
    follow_changes<2, float>();
    follow_changes<3, double>();
}

TEST_CASE("an element keeps its proxy when its place in the list changes", "[index]") {
    test::Dice dice(1);
    std::vector<Sphere> balls(200);
    for (Sphere& ball : balls) ball = {dice.in_cube<float>(100), 1};
    ShapeIndex index;
    index.update(balls);
    balls.erase(balls.begin() + 100, balls.begin() + 103);
    balls.insert(balls.begin(), {{0, 0, 0}, 1});
    index.update(balls);
    const auto& proxy_at = detail::IndexAccess::data(index).broad_phase.proxy_at;
    CHECK(proxy_at[50] == 49);
    CHECK(proxy_at[150] == 152);
}

} // namespace shifting_test
