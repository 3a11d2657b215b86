#include "commands.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    uint32_t* alarms = kmx_region(0, NULL);

    while (kmx_port_open()) {
        for (int tensix = 0; tensix < cores; ++tensix) {
            if (kmx_port_owner(tensix) != x280_core) continue;
            kmx_message alarm;
            if (kmx_port_asked(tensix, &alarm) != KMX_OK) continue;

            uint32_t* list = alarms + 16 * tensix;
            const uint32_t count = list[0] + 1;
            list[0] = count;
            list[count] = alarm.w[0];
            kmx_port_answer(tensix, alarm.sequence, 0, 0, 0);
        }
    }
}

int kmx_main(int core) {
    const uint32_t cores = kmx_args_get()->words[0];
    const uint32_t address = kmx_args_get()->words[1];
    const uint32_t each = kmx_args_get()->words[2];
    const uint32_t limit = kmx_args_get()->words[3];
    if (kmx_cluster() != kmx_lead()) return kmx_serve();

    const km_command_t command = {
        .hdr = make_hdr(1, 0),
        .group = make_group(0, cores),
        .a0 = address,
        .a1 = each,
        .a2 = limit,
    };
    kmx_event event;
    return kmx_port_run(&command, serve, cores, &event);
}
