// The Semaphore class, for the reader and the writer.
#pragma once

#if defined(COMPILE_FOR_TRISC)
#error "semaphores in the compute kernel are not on the virtual card"
#else
#include "api/dataflow/noc_semaphore.h"
#endif
