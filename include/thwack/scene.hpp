// Reads and bakes scene JSON, and saves weapons and swings as JSON. This header alone needs nlohmann/json.
#pragma once

#include "thwack/field.hpp"
#include "thwack/scene/read.hpp"
#include "thwack/scene/saves.hpp"
