// What a scene file holds, once its fields are laid out.
#pragma once

#include "thwack/field/field.hpp"

#include <functional>
#include <string>
#include <vector>

namespace thwack {

/// A rock that collides, placed by hand or laid out by a field. A hand-placed rock's `slot` is 0.
template <Scalar T>
struct BasicSceneRock : BasicFieldRock<T> {
    std::string name{}; ///< Its entity's name, or one like "Belt.17" if a field made it.

    THWACK_API friend bool operator==(const BasicSceneRock&, const BasicSceneRock&) = default;
};

/// A ball of oil, placed by hand or laid out by a field.
template <Scalar T>
struct BasicOilBlob {
    Vec3<T> position{0, 0, 0};          ///< Its centre.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< How its mesh is turned.
    Vec3<T> velocity{0, 0, 0};          ///< In units a second.
    Vec3<T> spin{0, 0, 0};              ///< In radians a second about the world's axes.
    T radius = 10;                      ///< From its centre to its surface.
    std::uint32_t mesh_seed = 0;        ///< Lets the renderer vary its mesh.
    std::string name{};                 ///< Its entity's name, or one like "Belt.17" if a field made it.

    THWACK_API friend bool operator==(const BasicOilBlob&, const BasicOilBlob&) = default;
};

/// Any other entity that has a `Transform6DOF`, such as the player's start.
template <Scalar T>
struct BasicSceneEntity {
    Vec3<T> position{0, 0, 0};          ///< Where it stands.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< As the file gives it. It is not normalised.
    std::vector<std::string> tags{};    ///< Trimmed, and in lower case.
    std::string name{};                 ///< Its key in the file.

    THWACK_API friend bool operator==(const BasicSceneEntity&, const BasicSceneEntity&) = default;
};

/// One `AsteroidField` of a scene, and the outcome of laying it out.
template <Scalar T>
struct BasicSceneField {
    std::string name{};       ///< Its entity's name.
    BasicFieldSpec<T> spec{}; ///< Its props, with the obstacles and exclusions of the rocks and oil it avoids.
    std::size_t first = 0;    ///< The index of its first item in `rocks` or `oil_blobs`.
    std::size_t placed = 0;   ///< How many items it made. `spec.kind` says in which list.
    std::vector<BasicDroppedSlot<T>> dropped{}; ///< The slots that found no room.
    std::vector<BasicSphere<T>> exclusions{};   ///< The spec's exclusions, then one for each avoided entity.
};

/// What `read_scene` returns. Each list is in the file's order, and a field's rocks come where its entity does.
template <Scalar T>
struct BasicScene {
    std::vector<BasicSceneRock<T>> rocks{};      ///< Every rock, whether placed by hand or by a field.
    std::vector<BasicOilBlob<T>> oil_blobs{};    ///< Every oil blob, whether placed by hand or by a field.
    std::vector<BasicSceneEntity<T>> entities{}; ///< Every other entity that has a position.
    std::vector<BasicSceneField<T>> fields{};    ///< Each field, and what it dropped.
    std::vector<std::string> warnings{};         ///< Likely mistakes, one line each.
};

/// Options for `read_scene` and `bake_scene`.
template <Scalar T>
struct BasicSceneOptions {
    StretchFunction<T> stretch{}; ///< Replaces `asteroid_stretch` in every field, unless it is empty.

    /// Called every 400,000 attempts or so with the progress over all fields, unless it is empty.
    std::function<void(std::int64_t slots_done, std::int64_t slot_count)> on_progress{};
};

using SceneRock = BasicSceneRock<float>;
using OilBlob = BasicOilBlob<float>;
using SceneEntity = BasicSceneEntity<float>;
using SceneField = BasicSceneField<float>;
using Scene = BasicScene<float>;
using SceneOptions = BasicSceneOptions<float>;

} // namespace thwack
