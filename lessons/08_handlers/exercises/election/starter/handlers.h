#pragma once
#include <stdint.h>

// TODO: a number for each handler.
