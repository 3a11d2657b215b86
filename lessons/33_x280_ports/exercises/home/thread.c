#include "kmx.h"

// Words: Tensix cores, steps. Regions: the maze, and two words for each Tensix core.
static void serve(int cluster, int x280_core, uint64_t cores) {
    const uint32_t* doors = kmx_region(0, NULL);
    uint32_t* reports = kmx_region(1, NULL);
    int mine[KMX_PORTS_CORES], count = 0;
    for (int t = 0; t < cores; ++t) {
        if (kmx_port_owner(t) == x280_core) mine[count++] = t;
    }
    for (int n = 0; n < count; ++n) kmx_port_tell(mine[n], 7 * mine[n], 0, 0);

    while (kmx_port_open()) {
        for (int n = 0; n < count; ++n) {
            const int t = mine[n];
            kmx_message message;
            if (kmx_port_asked(t, &message) == KMX_OK) {
                kmx_port_answer(t, message.sequence, doors[message.w[0]], 0, 0);
            }
            if (kmx_port_told(t, &message) == KMX_OK) {
                reports[2 * t] = message.w[0];
                reports[2 * t + 1] = message.w[1];
            }
        }
    }
}

int kmx_main(int core) {
    if (kmx_cluster() != kmx_lead()) return kmx_serve();
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {.hdr = 1, .group = words[0] << 16, .a0 = words[1]};
    kmx_event event;
    if (kmx_port_run(&command, serve, words[0], &event) != KMX_OK) return 1;
    kmx_result(0, &event.kind, 1);
    return 0;
}
