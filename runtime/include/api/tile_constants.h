// Where tt-metal's newest examples look for the sizes of a tile.
#pragma once

#include "tt-metalium/constants.hpp"
