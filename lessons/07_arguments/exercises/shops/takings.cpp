#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kDays = get_compile_time_arg_val(0);

// Adds up this shop's sales, changes them into euros, and adds a correction.
void kernel_main() {
    km::Writer writer;
    auto* sales = km::l1(writer.arg(0));
    const float rate = __builtin_bit_cast(float, writer.arg(1));
    writer.run([&](const km_command_t& command) {
        const int32_t correction = static_cast<int32_t>(command.a0);

        uint32_t sum = 0;
        for (uint32_t day = 0; day < kDays; ++day) sum += sales[day];
        writer.result(int32_t(float(sum) * rate) + correction);
        return true;
    });
}
