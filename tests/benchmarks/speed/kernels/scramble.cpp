// Twelve instructions a turn, in assembly so that the count is known: two loads, a store, a
// multiply, seven other integer operations and a branch.
void kernel_main() {
    uint32_t table[64] = {}, turns = get_arg_val<uint32_t>(0), state = 1;
    asm volatile(
        "1: andi t0, %[state], 252\n"
        "   add  t0, t0, %[table]\n"
        "   lw   t1, 0(t0)\n"
        "   lw   t2, 4(%[table])\n"
        "   mul  t3, %[state], %[turns]\n"
        "   xor  t1, t1, t3\n"
        "   sw   t1, 0(t0)\n"
        "   srli t1, t1, 3\n"
        "   add  t1, t1, t2\n"
        "   add  %[state], %[state], t1\n"
        "   addi %[turns], %[turns], -1\n"
        "   bnez %[turns], 1b\n"
        : [state] "+r"(state), [turns] "+r"(turns)
        : [table] "r"(table)
        : "t0", "t1", "t2", "t3", "memory");
}
