// Lays out a belt of rocks from a few numbers, with the same bits everywhere.
#pragma once

#include "thwack/field/field.hpp"
#include "thwack/field/sample.hpp"
