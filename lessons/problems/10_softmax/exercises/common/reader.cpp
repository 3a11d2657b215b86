#include "span.h"

void kernel_main() {
    for (uint32_t word = 0; get_arg_val<uint32_t>(word) != 0; word += kSpanWords) {
        read_span(word);
    }
}
