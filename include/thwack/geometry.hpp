// Shapes, the tests between them, the indexes, and moving a body among them.
#pragma once

#include "thwack/core/convert.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"
#include "thwack/geometry/sector.hpp"
#include "thwack/geometry/shapes.hpp"
#include "thwack/geometry/solids.hpp"
#include "thwack/geometry/sweep_sample.hpp"
#include "thwack/geometry/wedge.hpp"
#include "thwack/index/shape_index.hpp"
#include "thwack/movement.hpp"
