// Outlines of shapes, as lines for the game's own renderer.
#pragma once

#include "thwack/draw/outline.hpp"
