// Not flecs: the few calls of flecs 4 that examples/engines/flecs.cpp makes, so that its use of thwack is tested.
#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <typeindex>

namespace flecs {

using Entities = std::map<std::uint64_t, std::map<std::type_index, std::any>>;

class entity {
public:
    entity(Entities& entities, std::uint64_t id) : entities_(&entities), id_(id) {}

    std::uint64_t id() const { return id_; }
    bool is_alive() const { return entities_->contains(id_); }
    void destruct() const { entities_->erase(id_); }

    template <class C>
    const entity& set(const C& component) const {
        entities_->at(id_)[typeid(C)] = component;
        return *this;
    }

    template <class C>
    const entity& add() const {
        return set(C{});
    }

private:
    Entities* entities_;
    std::uint64_t id_;
};

template <class... C>
struct query {
    Entities* entities;

    template <class F>
    void each(F call) const {
        for (auto& [id, components] : *entities) {
            if (!(components.contains(typeid(C)) && ...)) continue;
            call(entity{*entities, id}, std::any_cast<C&>(components.at(typeid(C)))...);
        }
    }
};

class world {
public:
    flecs::entity entity(std::uint64_t id) { return {entities_, id}; }

    flecs::entity entity() {
        entities_[++last_id_];
        return entity(last_id_);
    }

    template <class... C>
    flecs::query<C...> query() {
        return {&entities_};
    }

private:
    Entities entities_;
    std::uint64_t last_id_ = 0;
};

} // namespace flecs
