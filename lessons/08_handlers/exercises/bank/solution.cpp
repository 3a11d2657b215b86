#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t balance = 0;
    writer.run([&](const km_command_t& command) {
        switch (km::handler(command)) {
            case kHandlerDeposit: balance += command.a0; break;
            case kHandlerWithdraw:
                if (command.a0 <= balance) balance -= command.a0;
                break;
        }
        writer.result(balance);
        return true;
    });
}
