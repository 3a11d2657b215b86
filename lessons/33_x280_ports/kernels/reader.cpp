// The reader owns its core's port. In a round it asks and hashes; in a pass it runs units.
#include "../x280_ports.h"
#include "komorebi/device/km_worker.hpp"
#include "komorebi/device/km_x280.hpp"

// What this core did in its last pass.
struct Tally {
    uint32_t units, busy, span, marks, pulls, waited;
};

static void play_round(km::X280Port& port, uint32_t asks) {
    km::X280Msg message;
    if (!port.wait_told(message)) return;
    const uint32_t salt = message.w[0];
    uint32_t hash = salt, cycles = 0, longest = 0;
    for (uint32_t ask = 0; ask < asks; ++ask) {
        const uint32_t start = km::wall();
        if (!port.call(salt + ask, 0, 0, message)) return;
        const uint32_t took = km::wall() - start;
        cycles += took;
        if (took > longest) longest = took;
        hash = hash_in(hash, message.w[0]);
    }
    port.tell(hash, cycles, longest);
}

static void run_units(const km_command_t& pass, uint32_t first, uint32_t count, Tally& tally) {
    const uint32_t start = km::wall();
    for (uint32_t unit = first; unit < first + count; ++unit) {
        km::spin(cycles_of(unit, pass.a1, pass.a2, pass.a3, pass.a4));
        tally.marks += mark_of(unit);
        ++tally.units;
    }
    tally.busy += km::wall() - start;
}

static void pull_units(const km_command_t& pass, km::X280Port& port, Tally& tally) {
    for (;;) {
        uint32_t first;
        const uint32_t asked = km::wall();
        const uint32_t count = port.next(first);
        tally.waited += km::wall() - asked;
        if (count == 0) return;
        ++tally.pulls;
        run_units(pass, first, count, tally);
    }
}

void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    Tally tally{};  // it outlives a pass, for the two reports that follow
    reader.run([&](const km_command_t& command) {
        const uint32_t handler = km::handler(command);
        if (handler == kRound) {
            play_round(port, command.a0);
        } else if (handler == kReportWork) {
            port.tell(tally.units, tally.busy, tally.span);
        } else if (handler == kReportPulls) {
            port.tell(tally.marks, tally.pulls, tally.waited);
        } else {
            tally = {};
            const uint32_t start = km::wall();
            if (handler == kEqualPass) {
                const uint32_t rank = reader.me() - km::first(command);
                const km::Partition share = km::partition(command.a0, rank, km::count(command));
                run_units(command, share.start, share.len, tally);
            } else {
                pull_units(command, port, tally);
            }
            tally.span = km::wall() - start;
        }
    });
}
