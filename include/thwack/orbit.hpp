// Blades, orbs and shields that swing round a ship: weapons, swings and their hits.
#pragma once

#include "thwack/geometry/sector.hpp"
#include "thwack/geometry/wedge.hpp"
#include "thwack/orbit/formulas.hpp"
#include "thwack/orbit/strike.hpp"
#include "thwack/orbit/swing.hpp"
#include "thwack/orbit/weapon.hpp"
