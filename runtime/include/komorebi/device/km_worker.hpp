// The three kernels' command loops.
#pragma once

#include "komorebi/device/km_group.hpp"

#if defined(KM_MAILBOX)
#include "komorebi/attached/platform.h"
#else
#include "komorebi/virtual/platform.h"
#endif

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/cb_api.h"
#endif

namespace km {

// Stands for that many cycles of work, without taking the host's time.
FORCE_INLINE void spin(uint32_t cycles) { platform::spin(cycles); }
// The core's count of cycles. It wraps, so compare differences of it.
FORCE_INLINE uint32_t wall() { return platform::wall(); }

FORCE_INLINE volatile tt_l1_ptr uint32_t* l1(uint32_t address) {
    return reinterpret_cast<volatile tt_l1_ptr uint32_t*>(address);
}

namespace detail {

enum Cpu { kMoverA, kMoverB, kUnpack, kMath, kPack };
#if defined(COMPILE_FOR_TRISC)
constexpr Cpu kThisCpu = static_cast<Cpu>(kUnpack + COMPILE_FOR_TRISC);
#else
constexpr Cpu kThisCpu = static_cast<Cpu>(NOC_INDEX);
#endif

class Worker {
public:
    // This core's number, from 0 to 119.
    uint32_t me() const { return platform::core(); }
    // A word of `Program(args=...)`.
    uint32_t arg(uint32_t index) const { return get_arg_val<uint32_t>(index); }

protected:
    template <typename Body>
    FORCE_INLINE void serve(Body& body) {
        km_command_t command;
        while (platform::take_command(command)) {
            const km_command_t& given = command;
            result_ = 0;
            bool report = true;
            if constexpr (kThisCpu == kMoverB) {
                static_assert(!__is_same(decltype(body(given)), void),
                              "the writer's body must return true to report its command");
                report = body(given);
            } else {
                body(given);
            }
            platform::finish_command(report, result_);
        }
    }

    uint32_t result_ = 0;
};

}  // namespace detail

// Every wait returns false if it gave up. The body should then return.

class Reader : public detail::Worker {
public:
    template <bool kHere = detail::kThisCpu == detail::kMoverA>
    Reader() {
        static_assert(kHere, "km::Reader belongs in the reader kernel");
    }

    template <typename Body>
    FORCE_INLINE void run(Body&& body) {
        serve(body);
    }
    bool reserve(uint32_t cb, uint32_t pages) { return platform::wait_room(cb, pages, 1); }
};

class Writer : public detail::Worker {
public:
    template <bool kHere = detail::kThisCpu == detail::kMoverB>
    Writer() {
        static_assert(kHere, "km::Writer belongs in the writer kernel");
    }

    template <typename Body>
    FORCE_INLINE void run(Body&& body) {
        serve(body);
    }
    bool wait_front(uint32_t cb, uint32_t pages, uint32_t times = 1) {
        return platform::wait_data(cb, pages, times);
    }
    // The word that the host gets, if this core leads the group.
    void result(uint32_t word) { result_ = word; }
};

// Its body runs on unpack, math and pack, and each call acts on one of them.
class Compute : public detail::Worker {
public:
    template <bool kHere = detail::kThisCpu >= detail::kUnpack>
    Compute() {
        static_assert(kHere, "km::Compute belongs in the compute kernel");
    }

    template <typename Body>
    FORCE_INLINE void run(Body&& body) {
        serve(body);
    }
    bool wait_front(uint32_t cb, uint32_t pages, uint32_t times = 1) {
        return detail::kThisCpu != detail::kUnpack || platform::wait_data(cb, pages, times);
    }
    bool reserve_back(uint32_t cb, uint32_t pages) {
        return detail::kThisCpu != detail::kPack || platform::wait_room(cb, pages, 1);
    }
};

}  // namespace km
