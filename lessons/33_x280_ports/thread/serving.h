// What both threads need in order to serve.
#pragma once

#include "../x280_ports.h"
#include "kmx.h"

enum { kDone, kBadInput, kCutShort };  // a thread's code

// The Tensix cores below `limit` that this X280 core serves. Returns how many they are.
static inline int list_served(int x280_core, int limit, int* cores) {
    int count = 0;
    for (int core = 0; core < limit; ++core) {
        if (kmx_port_owner(core) == x280_core) cores[count++] = core;
    }
    return count;
}

// Never 0, so that the host can tell a line that nobody wrote.
static inline uint32_t server_id(int cluster, int x280_core) {
    return 1 + (cluster << 2 | x280_core);
}

// All that a cluster other than the lead does.
static inline int follow_the_lead(void) { return kmx_serve() == KMX_OK ? kDone : kCutShort; }
