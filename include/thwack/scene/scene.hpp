// What a scene file holds, once its fields are laid out.
#pragma once

#include "thwack/field/field.hpp"
#include "thwack/field/spec.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace thwack {

/// A rock that collides, placed by hand or laid out by a field. A placed one's `slot` is 0.
template <Scalar T>
struct BasicSceneRock : BasicFieldRock<T> {
    std::string name{}; ///< Its entity's, or the one that it has in the baked scene.

    friend bool operator==(const BasicSceneRock&, const BasicSceneRock&) = default;
};

/// A ball of oil, placed by hand or laid out by a field.
template <Scalar T>
struct BasicOilBlob {
    Vec3<T> position{0, 0, 0};          ///< Its centre.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< How its mesh is turned.
    Vec3<T> velocity{0, 0, 0};          ///< In units a second.
    Vec3<T> spin{0, 0, 0};              ///< In radians a second about the world's axes.
    T radius = 10;                      ///< From its centre to its surface.
    std::uint32_t mesh_seed = 0;        ///< For the renderer.
    std::string name{};                 ///< Its entity's, or the one that it has in the baked scene.

    friend bool operator==(const BasicOilBlob&, const BasicOilBlob&) = default;
};

/// Any other entity that has a `Transform6DOF`, such as the player's start.
template <Scalar T>
struct BasicSceneEntity {
    Vec3<T> position{0, 0, 0};          ///< Where it stands.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< As the file gives it, which need not be unit.
    std::vector<std::string> tags{};    ///< Trimmed, and in lower case.
    std::string name{};                 ///< Its key in the file.

    friend bool operator==(const BasicSceneEntity&, const BasicSceneEntity&) = default;
};

/// One `AsteroidField` of a scene, and how it fared.
template <Scalar T>
struct BasicSceneField {
    std::string name{};                         ///< Its entity's.
    BasicFieldSpec<T> spec{};                   ///< Its props.
    std::size_t first = 0;                      ///< Where its run starts in `rocks` or `oil_blobs`, by `spec.kind`.
    std::size_t placed = 0;                     ///< How long that run is.
    std::vector<BasicDroppedSlot<T>> dropped{}; ///< The slots that found no room.
    std::vector<BasicSphere<T>> exclusions{};   ///< The spec's, then one for each entity that was avoided.
};

/// What `read_scene` gives. Each list is in the file's order, with a field's rocks at the place of its entity.
template <Scalar T>
struct BasicScene {
    std::vector<BasicSceneRock<T>> rocks{};      ///< All that collides.
    std::vector<BasicOilBlob<T>> oil_blobs{};    ///< All the oil.
    std::vector<BasicSceneEntity<T>> entities{}; ///< Whatever else has a position.
    std::vector<BasicSceneField<T>> fields{};    ///< Each field, and what it dropped.
    std::vector<std::string> warnings{};         ///< Likely mistakes, one line each.
};

/// What a scene file cannot say.
template <Scalar T>
struct BasicSceneOptions {
    StretchFunction<T> stretch{}; ///< An engine's own mesh stretch, for every field. Empty for `asteroid_stretch`.

    /// Told how many of all the fields' slots are done, every few thousand. May be empty.
    std::function<void(std::int64_t slots_done, std::int64_t slot_count)> on_progress{};
};

using SceneRock = BasicSceneRock<float>;
using OilBlob = BasicOilBlob<float>;
using SceneEntity = BasicSceneEntity<float>;
using SceneField = BasicSceneField<float>;
using Scene = BasicScene<float>;
using SceneOptions = BasicSceneOptions<float>;

} // namespace thwack
