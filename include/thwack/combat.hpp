// Bullets against any shapes, and cooldowns for hits.
#pragma once

#include "thwack/combat/contacts.hpp"
#include "thwack/combat/hit_cooldowns.hpp"
#include "thwack/combat/projectile.hpp"
#include "thwack/combat/reaction.hpp"
#include "thwack/combat/shoot.hpp"
#include "thwack/geometry.hpp"
