// What `sem::name` is.
#pragma once

#include <stdint.h>

// A mover's semaphore on Blackhole is always of the first kind: a plain word in L1.
enum class SemScope : uint8_t { LOCAL_NONATOMIC, DM_LOCAL_CACHED, EXTERNAL, COMPUTE_ATOMIC };

struct SemaphoreBindingToken {
    uint32_t id;
    SemScope scope;
};
