// kmx.h on the virtual card. It is compiled apart from the thread, so each of these is a real
// call: the card relies on that to tell which registers of a polling loop matter.
#include "kmx.h"
#include "komorebi/virtual/x280_abi.h"

typedef void (*Job)(int cluster, int core, uint64_t arg);

static inline uint64_t trap(uint64_t number, uint64_t a, uint64_t b, uint64_t c, uint64_t d,
                            uint64_t e) {
    register uint64_t a0 asm("a0") = a;
    register uint64_t a1 asm("a1") = b;
    register uint64_t a2 asm("a2") = c;
    register uint64_t a3 asm("a3") = d;
    register uint64_t a4 asm("a4") = e;
    register uint64_t a7 asm("a7") = number;
    asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a7) : "memory");
    return a0;
}
#define CALL_FIVE(number, a, b, c, d, e, ...) \
    trap(number, (uint64_t)(a), (uint64_t)(b), (uint64_t)(c), (uint64_t)(d), (uint64_t)(e))
#define CALL(...) CALL_FIVE(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

// Every core starts here: core 0 once, and the others for each job.
void kmx_start(uint64_t a, uint64_t b, uint64_t c, void (*job)(uint64_t, uint64_t, uint64_t),
               int is_worker) {
    int code = 0;
    if (is_worker) {
        job(a, b, c);
    } else {
        code = kmx_main(0);
    }
    CALL(kKmxReturn, code);
}

const kmx_args* kmx_args_get(void) { return (const kmx_args*)CALL(kKmxArgs); }
void kmx_result(uint32_t code, const void* words, uint32_t count) {
    CALL(kKmxResult, code, words, count);
}
void kmx_progress(uint32_t where) { CALL(kKmxProgress, where); }
uint64_t kmx_time(void) { return CALL(kKmxTime); }
int kmx_stop_requested(void) { return CALL(kKmxStopRequested); }
int kmx_cluster(void) { return CALL(kKmxCluster); }
uint32_t kmx_clusters(void) { return CALL(kKmxClusters); }
int kmx_lead(void) { return __builtin_ctz(kmx_clusters()); }

void* kmx_region(int id, uint64_t* bytes) { return (void*)CALL(kKmxRegion, id, bytes); }
void kmx_invalidate(int id) { CALL(kKmxSweep, id, 0, UINT64_MAX, 1); }
void kmx_flush(int id) { CALL(kKmxSweep, id, 0, UINT64_MAX, 0); }
void kmx_invalidate_at(int id, uint64_t offset, uint64_t bytes) {
    CALL(kKmxSweep, id, offset, bytes, 1);
}
void kmx_flush_at(int id, uint64_t offset, uint64_t bytes) {
    CALL(kKmxSweep, id, offset, bytes, 0);
}

int kmx_submit(const km_command_t* command, uint32_t* handle) {
    return CALL(kKmxSubmit, command, handle);
}
int kmx_wait(uint32_t handle, uint64_t deadline, kmx_event* event) {
    return CALL(kKmxWait, handle, deadline, event);
}
int kmx_poll(kmx_event* event) { return CALL(kKmxPoll, event); }

int kmx_parallel(void (*f)(int core, void* arg), void* arg) {
    const int status = CALL(kKmxFork, f, arg);
    if (status != KMX_OK) return status;
    f(0, arg);
    return CALL(kKmxJoin);
}

static int run_everywhere(Job f, uint64_t arg, int is_port_run, const km_command_t* command,
                          kmx_event* event) {
    const int status = CALL(kKmxForkAll, f, arg, is_port_run, command);
    if (status != KMX_OK) return status;
    f(kmx_cluster(), 0, arg);
    return CALL(kKmxJoin, event);
}

int kmx_parallel_all(Job f, uint64_t arg) { return run_everywhere(f, arg, 0, NULL, NULL); }

int kmx_serve(void) {
    for (;;) {
        struct {
            Job f;
            uint64_t arg;
        } job;
        int status = CALL(kKmxNextJob, &job);
        if (status != KMX_FULL) return status;
        job.f(kmx_cluster(), 0, job.arg);
        status = CALL(kKmxJoin);
        if (status != KMX_OK) return status;
    }
}

int kmx_port_run(const km_command_t* command, Job f, uint64_t arg, kmx_event* event) {
    return run_everywhere(f, arg, 1, command, event);
}
int kmx_port_open(void) { return CALL(kKmxPortOpen); }
int kmx_port_cores(void) { return CALL(kKmxPortCores); }
int kmx_port_owner(int core) { return CALL(kKmxPortOwner, core); }
int kmx_port_tell(int core, uint32_t a, uint32_t b, uint32_t c) {
    return CALL(kKmxPortTell, core, a, b, c);
}
int kmx_port_told(int core, kmx_message* message) { return CALL(kKmxPortTold, core, message); }
int kmx_port_asked(int core, kmx_message* message) { return CALL(kKmxPortAsked, core, message); }
int kmx_port_answer(int core, uint32_t sequence, uint32_t a, uint32_t b, uint32_t c) {
    return CALL(kKmxPortAnswer, core, sequence, a, b, c);
}

// The pull.

typedef struct {
    uint32_t* counts;  // null if this cluster has no usable log
    uint32_t* lists;
    uint64_t capacity;
} Log;

static Log log_of(const kmx_pull* pull) {
    uint64_t bytes = 0;
    uint32_t* words = pull->mode == KMX_PULL_COUNT ? NULL : kmx_region(pull->log, &bytes);
    if (bytes < KMX_PULL_LOG_BYTES(1)) return (Log){0};
    return (Log){words, words + KMX_PORTS_CORES, bytes / KMX_PULL_LOG_BYTES(0) - 1};
}

static uint32_t choose_range(const kmx_pull* pull, const Log* log, int core, uint32_t got) {
    if (pull->mode == KMX_PULL_REPLAY) {
        const int logged = got < log->capacity && got < log->counts[core];
        return logged ? log->lists[core * log->capacity + got] : KMX_PULL_NONE;
    }
    return pull->pick ? pull->pick(core, got, pull->arg) : CALL(kKmxPullCount);
}

static void note_range(const Log* log, int core, uint32_t got, uint32_t range) {
    if (got >= log->capacity) {
        CALL(kKmxPullSpoilt, 1);
        return;
    }
    log->lists[core * log->capacity + got] = range;
    log->counts[core] = got + 1;
}

static void deal(int cluster, int x280_core, uint64_t unused) {
    kmx_pull pull;
    CALL(kKmxPullSettings, &pull);
    const Log log = log_of(&pull);
    struct {
        int core;
        uint32_t got;
    } served[KMX_PORTS_CORES];
    int count = 0;
    for (int core = 0, cores = kmx_port_cores(); core < cores; ++core) {
        if (kmx_port_owner(core) != x280_core) continue;
        served[count].core = core;
        served[count++].got = 0;
        if (pull.mode != KMX_PULL_COUNT && !log.counts) CALL(kKmxPullSpoilt, 1);
        if (pull.mode == KMX_PULL_LOG && log.counts) log.counts[core] = 0;
    }
    while (count > 0 && kmx_port_open()) {
        for (int index = 0; index < count; ++index) {
            const int core = served[index].core;
            kmx_message ask;
            if (kmx_port_asked(core, &ask) != KMX_OK || ask.w[0] != KM_PULL_ASK) continue;
            const uint32_t range = choose_range(&pull, &log, core, served[index].got);
            const uint64_t first = (uint64_t)range * pull.per;
            const uint32_t left = first < pull.units ? pull.units - first : 0;
            if (left && pull.mode == KMX_PULL_LOG) note_range(&log, core, served[index].got, range);
            served[index].got += left != 0;
            kmx_port_answer(core, ask.sequence, left ? first : 0, left < pull.per ? left : pull.per,
                            0);
        }
    }
}

int kmx_pull_run(const km_command_t* command, const kmx_pull* pull, kmx_event* event) {
    if (pull->per == 0 || pull->mode > KMX_PULL_REPLAY) return KMX_BAD;
    if (pull->mode != KMX_PULL_COUNT && !log_of(pull).counts) return KMX_BAD;
    int status = CALL(kKmxPullBegin, pull);
    if (status == KMX_OK) status = kmx_port_run(command, deal, 0, event);
    return status == KMX_OK && CALL(kKmxPullSpoilt, 0) ? KMX_BAD : status;
}

// The compiler calls these by itself, to copy or clear a struct. A thread may define its own.

typedef uint64_t __attribute__((may_alias)) Word;

__attribute__((weak)) void* memset(void* target, int value, size_t count) {
    uint8_t* to = target;
    const Word word = (uint8_t)value * 0x0101010101010101ull;
    for (; count >= 8 && (uintptr_t)to % 8 == 0; count -= 8, to += 8) *(Word*)to = word;
    while (count--) *to++ = value;
    return target;
}

__attribute__((weak)) void* memmove(void* target, const void* source, size_t count) {
    uint8_t* to = target;
    const uint8_t* from = source;
    if ((uintptr_t)to - (uintptr_t)from < count) {
        while (count--) to[count] = from[count];
        return target;
    }
    const int aligned = ((uintptr_t)to | (uintptr_t)from) % 8 == 0;
    for (; aligned && count >= 8; count -= 8, to += 8, from += 8) *(Word*)to = *(const Word*)from;
    while (count--) *to++ = *from++;
    return target;
}

__attribute__((weak)) void* memcpy(void* target, const void* source, size_t count) {
    return memmove(target, source, count);
}

__attribute__((weak)) int memcmp(const void* left, const void* right, size_t count) {
    for (const uint8_t *a = left, *b = right; count--; ++a, ++b) {
        if (*a != *b) return *a - *b;
    }
    return 0;
}
