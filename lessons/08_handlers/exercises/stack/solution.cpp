#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t stack[16];
    uint32_t size = 0;
    writer.run([&](const km_command_t& command) {
        const uint32_t number = command.a0;
        switch (km::handler(command)) {
            case kHandlerPush: stack[size++] = number; break;
            case kHandlerAdd:
                --size;
                stack[size - 1] += stack[size];
                break;
            case kHandlerSubtract:
                --size;
                stack[size - 1] -= stack[size];
                break;
            case kHandlerMultiply:
                --size;
                stack[size - 1] *= stack[size];
                break;
        }
        writer.result(size == 0 ? 0 : stack[size - 1]);
        return true;
    });
}
