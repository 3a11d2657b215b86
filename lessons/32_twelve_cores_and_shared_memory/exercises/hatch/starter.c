#include "commands.h"

enum { kEncipher = 2, kHatchWords = 64 };

int kmx_main(int core) {
    uint32_t* hatch = kmx_region(0, NULL);
    uint64_t bytes;
    uint32_t* message = kmx_region(1, &bytes);

    // TODO: for each piece of the message: into the hatch, a command, and out again.
    return 0;
}
