// Five passes over the same units. Words: units, units a range, then the base, extra, centre and
// half of cycles_of. Region 0: a Line for each pass and Tensix core. Region 1: the pull's log.
#include "serving.h"

enum { kEqual, kPull, kLog, kReplay, kPick, kPasses };
enum { kLinesRegion, kLogRegion };

typedef struct {
    uint32_t reported[2][3];  // units, busy cycles, span; marks, pulls, cycles waited
    uint32_t server;
    uint32_t padding;
} Line;

// Core c gets ranges c, c + cores, c + 2 * cores and so on, whenever it asks.
static uint32_t take_turns(int core, uint32_t index, uint64_t cores) {
    return core + index * cores;
}

static void serve_nobody(int cluster, int x280_core, uint64_t unused) {}

// Runs on every X280 core. `which` is twice the pass, plus 1 for its second report.
static void collect(int cluster, int x280_core, uint64_t which) {
    Line* lines = (Line*)kmx_region(kLinesRegion, NULL) + which / 2 * KMX_PORTS_CORES;
    int served[KMX_PORTS_CORES];
    const int count = list_served(x280_core, kmx_port_cores(), served);
    while (kmx_port_open()) {
        for (int index = 0; index < count; ++index) {
            kmx_message report;
            if (kmx_port_told(served[index], &report) != KMX_OK) continue;
            Line* line = &lines[served[index]];
            for (int word = 0; word < 3; ++word) line->reported[which % 2][word] = report.w[word];
            line->server = server_id(cluster, x280_core);
        }
    }
}

static int code_for(int status, const kmx_event* event) {
    if (status == KMX_BAD) return kBadInput;
    return status == KMX_OK && event->kind == KM_EVENT_DONE ? kDone : kCutShort;
}

static int run_pass(int pass) {
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {.hdr = pass == kEqual ? kEqualPass : kPulledPass,
                                  .group = kmx_port_cores() << 16,
                                  .a0 = words[0],
                                  .a1 = words[2],
                                  .a2 = words[3],
                                  .a3 = words[4],
                                  .a4 = words[5]};
    kmx_event event;
    if (pass == kEqual) return code_for(kmx_port_run(&command, serve_nobody, 0, &event), &event);

    kmx_pull pull = {words[0], words[1], KMX_PULL_COUNT, kLogRegion, NULL, kmx_port_cores()};
    if (pass == kLog) pull.mode = KMX_PULL_LOG;
    if (pass == kReplay) pull.mode = KMX_PULL_REPLAY;
    if (pass == kPick) pull.pick = take_turns;
    return code_for(kmx_pull_run(&command, &pull, &event), &event);
}

static int run_report(int pass, int second) {
    const km_command_t command = {.hdr = kReportWork + second, .group = kmx_port_cores() << 16};
    kmx_event event;
    return code_for(kmx_port_run(&command, collect, 2 * pass + second, &event), &event);
}

int kmx_main(int core) {
    uint64_t bytes;
    if (kmx_args_get()->nwords != 6 || !kmx_region(kLinesRegion, &bytes) ||
        bytes < kPasses * KMX_PORTS_CORES * sizeof(Line)) {
        return kBadInput;
    }
    if (kmx_cluster() != kmx_lead()) return follow_the_lead();

    uint32_t ticks[kPasses] = {0};
    int code = kDone;
    for (int pass = 0; pass < kPasses && code == kDone; ++pass) {
        const uint64_t start = kmx_time();
        code = run_pass(pass);
        ticks[pass] = kmx_time() - start;
        if (code == kDone) code = run_report(pass, 0);
        if (code == kDone) code = run_report(pass, 1);
    }
    kmx_result(code, ticks, kPasses);
    return code;
}
