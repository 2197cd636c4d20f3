// Reads and bakes scene JSON. This header alone needs nlohmann/json.
#pragma once

#include "thwack/field.hpp"
#include "thwack/scene/asteroid_json.hpp"
#include "thwack/scene/bake.hpp"
#include "thwack/scene/names.hpp"
#include "thwack/scene/read.hpp"
#include "thwack/scene/scene.hpp"
