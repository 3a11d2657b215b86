// A semaphore as an object.
#pragma once

#include "api/dataflow/noc.h"
#include "api/dataflow/semaphore_binding_token.h"

template <ProgrammableCoreType kCoreType = ProgrammableCoreType::TENSIX>
class Semaphore {
public:
    explicit Semaphore(uint32_t id) : address_(get_semaphore(id)) {}
    explicit Semaphore(SemaphoreBindingToken token) : Semaphore(token.id) {}

    uint32_t value() const { return *word(); }
    void set(uint32_t to) { noc_semaphore_set(word(), to); }
    void wait(uint32_t until) const { noc_semaphore_wait(word(), until); }
    void wait_min(uint32_t until) const { noc_semaphore_wait_min(word(), until); }

    // These two are not atomic.
    void up(uint32_t amount) { set(value() + amount); }
    void down(uint32_t amount) {
        wait_min(amount);
        set(value() - amount);
    }

    void up(const Noc& noc, uint32_t x, uint32_t y, uint32_t amount,
            uint8_t vc = NOC_UNICAST_WRITE_VC) {
        noc_semaphore_inc(get_noc_addr(x, y, address_), amount, noc.get_noc_id(), vc);
    }

    void inc_multicast(const Noc& noc, uint32_t x_start, uint32_t y_start, uint32_t x_end,
                       uint32_t y_end, uint32_t amount, uint32_t num_dests) {
        noc_semaphore_inc_multicast(
            get_noc_multicast_addr(x_start, y_start, x_end, y_end, address_), amount, num_dests,
            noc.get_noc_id());
    }

    void relay_unicast(const Noc& noc, const Semaphore& target, uint32_t x, uint32_t y) {
        noc_semaphore_set_remote(address_, get_noc_addr(x, y, target.address_), noc.get_noc_id());
    }

    template <NocOptions kOptions = NocOptions::DEFAULT>
    void relay_multicast(const Noc& noc, const Semaphore& target, uint32_t x_start,
                         uint32_t y_start, uint32_t x_end, uint32_t y_end, uint32_t num_dests,
                         bool linked = false) {
        const uint64_t to = get_noc_multicast_addr(x_start, y_start, x_end, y_end, target.address_);
        if constexpr (has_flag(kOptions, NocOptions::MCAST_INCL_SRC)) {
            noc_semaphore_set_multicast_loopback_src(address_, to, num_dests, linked,
                                                     noc.get_noc_id());
        } else {
            noc_semaphore_set_multicast(address_, to, num_dests, linked, noc.get_noc_id());
        }
    }

    template <NocOptions kOptions = NocOptions::DEFAULT>
    void set_multicast(const Noc& noc, uint32_t x_start, uint32_t y_start, uint32_t x_end,
                       uint32_t y_end, uint32_t num_dests, bool linked = false) {
        relay_multicast<kOptions>(noc, *this, x_start, y_start, x_end, y_end, num_dests, linked);
    }

private:
    volatile uint32_t* word() const { return reinterpret_cast<volatile uint32_t*>(address_); }

    uintptr_t address_;
};
