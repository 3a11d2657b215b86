// A beginner's mistakes. Each `MISTAKE` is a compile of its own, since clang stops at eight.
#include "api/dataflow/dataflow_api.h"

// clang-format off
#if MISTAKE == 0
void kernel_main() {
    uint32_t count = get_arg_val<uint32_t>(0)
    cb_push_bak(0, cuont);
    cb_wait_front(0);
    const uint32_t fixed = "text";
    fixed = get_arg_val(1);
    uint32_t count = count.size;
    for (int k = 0, k < 4; ++k) { noc_async_read_barrier(; }
#elif MISTAKE == 1
struct Pair { int first; };
int half(int whole) { if (whole) return whole / 2; }
void kernel_main() {
    static_assert(sizeof(Pair) == 8);
    constexpr uint32_t late = get_arg_val<uint32_t>(0);
    uint32 word = Pair{1}->frist + 08;
    auto lambda = [] { return late; };
    TensorAccessor(1, 2, 3, 4, 5);
    else return 'ab;
}
#include "missing.h"
#elif MISTAKE == 2
void never_written();
void kernel_main() { never_written(); }
#elif MISTAKE == 3
void kernel_main() { asm volatile("addi a0, a0, 1\n nonsense"); }
#else
volatile uint32_t too_large[100000];
void kernel_main() { too_large[5] = 1; }
#endif
