#include "kmx.h"

int kmx_main(int core) {
    // TODO: name the word and the two regions, follow the barrel day by day, and give the result.
    return 0;
}
