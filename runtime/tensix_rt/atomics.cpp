// A Tensix CPU has atomic instructions but no compare-and-swap, so clang calls a library for every
// atomic. Zig's library is written with those same atomics, and would call itself.

#define KM_ATOMIC(name, instruction, operand)                                            \
    unsigned name(volatile void* word, unsigned value, int) asm("__atomic_" #name "_4"); \
    unsigned name(volatile void* word, unsigned value, int) {                            \
        unsigned old;                                                                    \
        asm volatile(instruction " %0, %2, (%1)"                                         \
                     : "=r"(old)                                                         \
                     : "r"(word), "r"(operand)                                           \
                     : "memory");                                                        \
        return old;                                                                      \
    }

KM_ATOMIC(exchange, "amoswap.w", value)
KM_ATOMIC(fetch_add, "amoadd.w", value)
KM_ATOMIC(fetch_sub, "amoadd.w", -value)
KM_ATOMIC(fetch_and, "amoand.w", value)
KM_ATOMIC(fetch_or, "amoor.w", value)
KM_ATOMIC(fetch_xor, "amoxor.w", value)

unsigned load(volatile void* word, int order) asm("__atomic_load_4");
unsigned load(volatile void* word, int) { return *static_cast<volatile unsigned*>(word); }

void store(volatile void* word, unsigned value, int order) asm("__atomic_store_4");
void store(volatile void* word, unsigned value, int order) { exchange(word, value, order); }
