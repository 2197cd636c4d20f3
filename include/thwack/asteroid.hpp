// Rocks that stop bullets, shrink as they are shot, and kill the ships that ram them.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/asteroid/ram.hpp"
#include "thwack/asteroid/rock.hpp"
#include "thwack/asteroid/rock_index.hpp"
#include "thwack/combat.hpp"
