// SrcOrder: which source register each of two buffers goes to.
#pragma once

#include "api/compute/common_globals.h"
