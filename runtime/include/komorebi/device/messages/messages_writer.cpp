// The writer of a dynamic program that brings none of its own.
#include "komorebi/device/km_messages.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) { return km::carry_messages(writer, command); });
}
