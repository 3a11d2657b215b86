// Rounds of asks. Words: rounds, Tensix cores (0 for all), asks. Region 0: a Line for each core.
#include "serving.h"

typedef struct {
    uint32_t last_hash;
    uint32_t rounds;
    uint32_t asks;
    uint32_t longest;
    uint64_t cycles;
    uint32_t server;
    uint32_t all_hashes;  // every round's, hashed in turn
    uint32_t padding[8];  // to a cache line of its own
} Line;

static int cores_in_play(void) {
    const uint32_t wanted = kmx_args_get()->words[1];
    return wanted ? wanted : kmx_port_cores();
}

static void keep(Line* line, const kmx_message* report, uint32_t server) {
    line->last_hash = report->w[0];
    line->all_hashes = hash_in(line->all_hashes, report->w[0]);
    line->rounds += 1;
    line->asks += kmx_args_get()->words[2];
    line->cycles += report->w[1];
    if (report->w[2] > line->longest) line->longest = report->w[2];
    line->server = server;
}

// Runs on every X280 core, for as long as the round's command does.
static void serve_round(int cluster, int x280_core, uint64_t round) {
    Line* lines = kmx_region(0, NULL);
    int served[KMX_PORTS_CORES];
    const int count = list_served(x280_core, cores_in_play(), served);
    for (int index = 0; index < count; ++index) {
        kmx_port_tell(served[index], salt_of(round, served[index]), 0, 0);
    }
    while (kmx_port_open()) {
        for (int index = 0; index < count; ++index) {
            const int core = served[index];
            kmx_message message;
            if (kmx_port_asked(core, &message) == KMX_OK) {
                kmx_port_answer(core, message.sequence, value_of(message.w[0], core), 0, 0);
            }
            if (kmx_port_told(core, &message) == KMX_OK) {
                keep(&lines[core], &message, server_id(cluster, x280_core));
            }
        }
    }
}

int kmx_main(int core) {
    const kmx_args* args = kmx_args_get();
    const int cores = cores_in_play();
    uint64_t bytes;
    if (args->nwords != 3 || cores < 1 || cores > kmx_port_cores() || !kmx_region(0, &bytes) ||
        bytes < cores * sizeof(Line)) {
        return kBadInput;
    }
    if (kmx_cluster() != kmx_lead()) return follow_the_lead();

    const km_command_t command = {.hdr = kRound, .group = cores << 16, .a0 = args->words[2]};
    uint32_t code = kDone, completed = 0, timed_out = 0, best = UINT32_MAX, worst = 0;
    uint64_t total = 0;
    for (uint32_t round = 0; round < args->words[0]; ++round) {
        kmx_event event;
        const uint64_t start = kmx_time();
        if (kmx_port_run(&command, serve_round, round, &event) != KMX_OK) {
            code = kCutShort;
            break;
        }
        const uint32_t ticks = kmx_time() - start;
        completed += event.kind == KM_EVENT_DONE;
        timed_out += event.kind == KM_EVENT_TIMEOUT;
        total += ticks;
        if (ticks < best) best = ticks;
        if (ticks > worst) worst = ticks;
    }
    const uint32_t words[] = {completed, timed_out, total, total >> 32, best, worst};
    kmx_result(code, words, 6);
    return code;
}
