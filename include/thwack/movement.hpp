// Moving bodies among an index's shapes: `slide`, `walk` and `push_apart`.
#pragma once

#include "thwack/index/shape_index.hpp"
#include "thwack/movement/move.hpp"
#include "thwack/movement/push_apart.hpp"
