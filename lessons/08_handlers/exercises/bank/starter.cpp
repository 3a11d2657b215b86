#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t balance = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t amount = command.a0;
        switch (km::handler(command)) {
            case kHandlerDeposit: balance += amount; break;
        }
        // TODO: give the switch a case for kHandlerWithdraw.
        writer.result(balance);
        return true;
    });
}
