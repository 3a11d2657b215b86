#include "api/dataflow/dataflow_api.h"
#include "dealing.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t view = command.a0, painted = command.a1;
        const auto picture = TensorAccessor(TensorAccessorArgs<0>(), command.a2);

        paint(writer.me(), view, painted, /* first */ 0, /* stride */ 1);

        for (uint32_t piece = 0; piece < kPieces; ++piece) {
            const Place place = place_of(writer.me(), piece * kPiecePixels);
            const uint64_t target = picture.get_noc_addr(place.row, place.column * 4);
            noc_async_write(painted + piece * kPieceBytes, target, kPieceBytes);
        }
        noc_async_write_barrier();
        return true;
    });
}
