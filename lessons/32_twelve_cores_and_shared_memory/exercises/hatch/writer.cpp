#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kHandlerLearn = 1;     // from the host, first of all
constexpr uint32_t kHandlerEncipher = 2;  // from the thread
constexpr uint32_t kWords = 64;

void kernel_main() {
    km::Writer writer;
    uint64_t hatch = 0;
    uint32_t scratch = 0;
    uint32_t key = 0;
    writer.run([&](const km_command_t& command) {
        if (km::handler(command) == kHandlerLearn) {
            const uint32_t bank = command.a0;
            const uint32_t address = command.a1;
            scratch = command.a2;
            key = command.a3;
            hatch = get_noc_addr_from_bank_id<true>(bank, address);
        }
        if (km::handler(command) == kHandlerEncipher) {
            noc_async_read(hatch, scratch, 4 * kWords);
            noc_async_read_barrier();
            const auto words = km::l1(scratch);
            for (uint32_t n = 0; n < kWords; ++n) {
                key = 69069 * key + words[n];
                words[n] = key;
            }
            noc_async_write(scratch, hatch, 4 * kWords);
            noc_async_write_barrier();
        }
        return true;
    });
}
