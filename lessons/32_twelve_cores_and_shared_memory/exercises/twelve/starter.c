#include "hailstone.h"
#include "kmx.h"

int kmx_main(int core) {
    // TODO: the lead calls a function on all twelve cores, and the others serve.
    return 0;
}
