#include "kmx.h"

int kmx_main(int core) {
    // TODO: counter b of region 1 is how many bytes of region 0 equal b.
    return 0;
}
