#include "commands.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    const uint32_t* doors = kmx_region(0, NULL);
    uint32_t* steps = kmx_region(1, NULL);

    for (int tensix = 0; tensix < cores; ++tensix) {
        if (kmx_port_owner(tensix) != x280_core) continue;
        kmx_port_tell(tensix, 7 * tensix, 0, 0);  // the room to start in
    }
    while (kmx_port_open()) {
        for (int tensix = 0; tensix < cores; ++tensix) {
            if (kmx_port_owner(tensix) != x280_core) continue;
            kmx_message message;
            if (kmx_port_asked(tensix, &message) == KMX_OK) {
                const uint32_t room = message.w[0];
                kmx_port_answer(tensix, message.sequence, doors[room], 0, 0);
            }
            if (kmx_port_told(tensix, &message) == KMX_OK) steps[tensix] = message.w[0];
        }
    }
}

int kmx_main(int core) {
    const uint32_t cores = kmx_args_get()->words[0];

    const km_command_t command = {
        .hdr = make_hdr(1, 0),
        .group = make_group(0, cores),
    };
    kmx_event event;
    return kmx_port_run(&command, serve, cores, &event);
}
