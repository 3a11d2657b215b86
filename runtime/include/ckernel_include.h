// What the virtual card has of this header comes with ckernel.h.
#pragma once

#include "ckernel.h"
