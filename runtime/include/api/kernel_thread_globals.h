// On Quasar a kernel has several threads. On Blackhole it has one, which waits for no other.
#pragma once

#include <stdint.h>

inline uint32_t get_num_threads() { return 1; }
inline uint32_t get_my_thread_id() { return 0; }
inline void sync_threads() {}
