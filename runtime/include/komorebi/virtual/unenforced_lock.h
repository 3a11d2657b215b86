// What `scoped_lock` gives. On Blackhole a lock keeps nobody out: it only informs tt-metal's NoC
// debugger. The virtual card's rules follow every access, with a lock or without.
#pragma once

namespace km::detail {

struct UnenforcedLock {
    UnenforcedLock() = default;
    UnenforcedLock(const UnenforcedLock&) = delete;
};

}  // namespace km::detail
