#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
#include "places.h"

constexpr uint32_t kBins = 64, kBytes = kBins * 4;

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        // TODO: name your arguments, and write the sender's part and the receiver's.
        return true;
    });
}
