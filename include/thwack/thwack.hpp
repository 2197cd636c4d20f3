// All of thwack but scene.hpp, which needs nlohmann/json.
#pragma once

#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"
#include "thwack/draw.hpp"
#include "thwack/field.hpp"
#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"
#include "thwack/orbit.hpp"
