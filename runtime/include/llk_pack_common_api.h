// What the virtual card has of this header comes with every compute header.
#pragma once

#include "api/compute/common.h"
