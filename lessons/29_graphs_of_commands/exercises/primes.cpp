#include "komorebi/device/km_worker.hpp"

bool is_prime(uint32_t number) {
    for (uint32_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
    }
    return number > 1;
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t begin = command.a0;
        const uint32_t end = command.a1;
        uint32_t primes = 0;
        for (uint32_t number = begin; number < end; ++number) primes += is_prime(number);
        writer.result(primes);
        return true;
    });
}
