#include "api/dataflow/dataflow_api.h"
#include "buckets.h"
#include "komorebi/device/km_worker.hpp"
#include "sorting.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto keys = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t out = command.a1, staging = command.a2, copy = command.a3;
        const uint32_t me = writer.me();

        for (uint32_t row = 0; row < kCores; ++row) {
            noc_async_read_page(row, keys, copy + row * kRowKeys * kKeyBytes);
        }
        noc_async_read_barrier();

        uint32_t bucket[kMostInBucket];
        uint32_t count = 0, smaller = 0;
        for (uint32_t i = 0; i < kCores * kRowKeys; ++i) {
            const uint32_t key = km::l1(copy)[i];
            if (owner_of(key) < me) ++smaller;
            if (owner_of(key) == me) bucket[count++] = key;
        }

        const uint32_t sorted = lined_up(staging, smaller);
        sort_bucket(bucket, count, sorted);
        write_keys(sorted, count, out, smaller);
        return true;
    });
}
