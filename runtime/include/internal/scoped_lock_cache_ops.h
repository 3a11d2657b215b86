// Only Quasar has a cache for a lock to look after.
#pragma once

#include <stdint.h>

inline void scoped_lock_acquire_cache_ops(uintptr_t /*address*/, uint32_t /*bytes*/) {}
inline void scoped_lock_release_cache_ops(uintptr_t /*address*/, uint32_t /*bytes*/) {}
