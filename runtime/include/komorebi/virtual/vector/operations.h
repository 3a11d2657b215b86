// Every operation of the vector unit that works value by value. A row in one of these files is all
// that the virtual card needs of one, and a header under api/compute/ gives it tt-metal's name.
// Whoever includes this file defines
//
//   KM_VECTOR_OPERATION(name, inputs, cost, init, constants, result)
//
// name        If it ends with Int, or with an integer format, so is the result.
// inputs      How many dest registers it reads.
// cost        Its instructions for each 32 values, from card/costs.hpp.
// init        The init that it needs, as a report spells it; "" if it has none.
// constants   Which constants that init loads, over those of the init before; "" if none.
// result      One value of it, in the terms of `Lane` in card/math/lane.hpp.

#include "activations.h"
#include "arithmetic.h"
#include "comparisons.h"
#include "conversions.h"
#include "functions.h"
#include "integers.h"

#undef KM_VECTOR_OPERATION
