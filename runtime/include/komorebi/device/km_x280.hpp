// A mover's port to the X280 core that serves its Tensix core. Only the virtual card has these.
#pragma once

#include "komorebi/device/km_worker.hpp"
#include "komorebi/virtual/x280_abi.h"

#define KM_PULL_ASK 0x50554C4Cu

namespace km {

struct X280Msg {
    uint32_t sequence;
    uint32_t w[3];
};

// The places where a port gives up.
constexpr uint32_t kWhereX280Send = 53;
constexpr uint32_t kWhereX280Answer = 54;
constexpr uint32_t kWhereX280Tell = 55;
constexpr uint32_t kWhereX280None = 56;

// Whose port it is. The card knows by itself, so these change nothing.
constexpr uint32_t kStReader = 0;
constexpr uint32_t kStWriter = 1;

// Every wait returns false, or 0, if it gave up. The body should then return.
class X280Port {
public:
    template <bool kHere = detail::kThisCpu <= detail::kMoverB>
    explicit X280Port(const detail::Worker&, uint32_t = kStReader) {
        static_assert(kHere, "km::X280Port belongs in the reader or the writer");
    }

    bool served() const { return detail::call(kPortServed); }

    bool tell(uint32_t a, uint32_t b, uint32_t c) { return send(kTellCell, a, b, c) != 0; }
    bool told(X280Msg& message) { return receive(kTellCell, 0, message, false); }
    bool wait_told(X280Msg& message) { return receive(kTellCell, 0, message, true); }

    // Returns the ask's sequence number.
    uint32_t ask(uint32_t a, uint32_t b, uint32_t c) { return send(kAskCell, a, b, c); }
    bool answered(uint32_t sequence, X280Msg& answer) {
        return sequence != 0 && receive(kAskCell, sequence, answer, false);
    }
    bool wait_answer(uint32_t sequence, X280Msg& answer) {
        return sequence != 0 && receive(kAskCell, sequence, answer, true);
    }
    bool call(uint32_t a, uint32_t b, uint32_t c, X280Msg& answer) {
        return wait_answer(ask(a, b, c), answer);
    }

    // The length of the next pulled range, which starts at `first`; 0 when none is left. It asks
    // for the range after that at once, so the answer travels while the caller works.
    uint32_t next(uint32_t& first) {
        X280Msg range;
        pull_gave_up_ = !wait_answer(reserve_ ? reserve_ : ask(KM_PULL_ASK, 0, 0), range);
        reserve_ = 0;
        if (pull_gave_up_ || range.w[1] == 0) return 0;
        reserve_ = ask(KM_PULL_ASK, 0, 0);
        first = range.w[0];
        return range.w[1];
    }
    bool pull_gave_up() const { return pull_gave_up_; }

private:
    static uint32_t send(KmxCell cell, uint32_t a, uint32_t b, uint32_t c) {
        return detail::call(kPortSend, cell, a, b, c);
    }
    static bool receive(KmxCell cell, uint32_t sequence, X280Msg& message, bool waits) {
        X280Msg local;  // the caller's may be in L1
        const auto place = reinterpret_cast<uintptr_t>(&local);
        if (!detail::call(kPortReceive, cell, sequence, place, waits)) return false;
        message = local;
        return true;
    }

    uint32_t reserve_ = 0;  // the ask that is out for the next range
    bool pull_gave_up_ = false;
};

}  // namespace km
