// The reader of a dynamic program that brings none of its own.
#include "komorebi/device/km_messages.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) { km::carry_messages(reader, command); });
}
