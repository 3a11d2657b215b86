// DEVICE_PRINT, which is DPRINT by another name.
#pragma once

#include "api/debug/dprint.h"
