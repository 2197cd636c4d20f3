// Bullets against any shapes, cooldowns for hits, and enter and exit events.
#pragma once

#include "thwack/combat/bullets.hpp"
#include "thwack/combat/contacts.hpp"
#include "thwack/combat/hit_cooldowns.hpp"
#include "thwack/combat/shoot.hpp"
#include "thwack/geometry.hpp"
