// The library of an X280 thread. The program defines `int kmx_main(int core)`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define KMX_OK 0
#define KMX_FULL 1
#define KMX_STOPPED 2
#define KMX_LATE 3
#define KMX_NONE 4
#define KMX_BAD 5

#define KMX_TICKS_PER_SECOND 50000000ull
#define KMX_REGIONS_MAX 16u
#define KMX_WORDS_MAX 64u
#define KMX_RESULT_WORDS_MAX 48u
#define KMX_PORTS_CORES 128u

#define KM_FLAG_EXCLUSIVE 2u
#define KM_FLAG_RESULT 4u
#define KM_FLAG_QUEUE 8u

#define KM_EVENT_DONE 0u
#define KM_EVENT_TIMEOUT 1u
#define KM_EVENT_REJECTED 3u
#define KMX_EVENT_WAKE 0x12u

#define KMX_PULL_COUNT 0u
#define KMX_PULL_LOG 1u
#define KMX_PULL_REPLAY 2u
#define KMX_PULL_NONE 0xFFFFFFFFu
// A log with room for `ranges` ranges for each Tensix core.
#define KMX_PULL_LOG_BYTES(ranges) (4ull * KMX_PORTS_CORES * (1 + (ranges)))
#define KM_PULL_ASK 0x50554C4Cu

typedef struct {
    uint32_t nwords;
    uint32_t nregions;
    uint32_t words[KMX_WORDS_MAX];
} kmx_args;

typedef struct {
    uint32_t handle;
    uint32_t kind;
    uint32_t auxiliary;  // the first core | the sequence << 8; or why it was rejected
    uint32_t ticks;      // with KM_FLAG_RESULT, the leader's result word
} kmx_event;

typedef struct {
    union {
        uint32_t sequence, seq;
    };
    uint32_t w[3];
} kmx_message;

typedef struct {
    uint32_t units;
    uint32_t per;
    uint32_t mode;
    uint32_t log;  // a region's id
    uint32_t (*pick)(int core, uint32_t index, uint64_t arg);
    uint64_t arg;
} kmx_pull;

// The card itself is C++, and needs only what is above.
#ifndef __cplusplus

// The library fills in `sequence` and the `land` words.
typedef struct {
    union {
        uint32_t sequence, seq;
    };
    uint32_t hdr;    // handler | flags << 8
    uint32_t group;  // first | count << 16
    uint32_t a0, land1, a1, a2, a3, land2, a4, a5, a6, land3, a7, a8, a9;
} km_command_t;

int kmx_main(int core);

const kmx_args* kmx_args_get(void);
void kmx_result(uint32_t code, const void* words, uint32_t count);
void kmx_progress(uint32_t where);
uint64_t kmx_time(void);
int kmx_stop_requested(void);
int kmx_cluster(void);
uint32_t kmx_clusters(void);
int kmx_lead(void);

// Regions are cached: invalidate before reading what a kernel wrote, flush after writing for one.
void* kmx_region(int id, uint64_t* bytes);
void kmx_invalidate(int id);
void kmx_flush(int id);
void kmx_invalidate_at(int id, uint64_t offset, uint64_t bytes);
void kmx_flush_at(int id, uint64_t offset, uint64_t bytes);

// For core 0 only. `deadline` is a value of kmx_time().
int kmx_submit(const km_command_t* command, uint32_t* handle);
int kmx_wait(uint32_t handle, uint64_t deadline, kmx_event* event);
int kmx_poll(kmx_event* event);

// For core 0 only, and not inside one another.
int kmx_parallel(void (*f)(int core, void* arg), void* arg);
int kmx_parallel_all(void (*f)(int cluster, int core, uint64_t arg), uint64_t arg);
int kmx_serve(void);
int kmx_port_run(const km_command_t* command, void (*f)(int cluster, int x280_core, uint64_t arg),
                 uint64_t arg, kmx_event* event);
int kmx_pull_run(const km_command_t* command, const kmx_pull* pull, kmx_event* event);

// Here `core` is a Tensix core. None of these waits.
int kmx_port_open(void);
int kmx_port_cores(void);
int kmx_port_owner(int core);
int kmx_port_tell(int core, uint32_t a, uint32_t b, uint32_t c);
int kmx_port_told(int core, kmx_message* message);
int kmx_port_asked(int core, kmx_message* message);
int kmx_port_answer(int core, uint32_t sequence, uint32_t a, uint32_t b, uint32_t c);

// Other spellings.
#define KM_EV_DONE KM_EVENT_DONE
#define KM_EV_TIMEOUT KM_EVENT_TIMEOUT
#define kmx_par_all kmx_parallel_all
typedef kmx_message kmx_msg;

#endif
