#pragma once
#include <stdint.h>

// TODO: your handler, and your buffers' numbers.
