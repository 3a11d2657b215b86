// What a CTA kernel needs on a Tensix core: slices that travel over the NoC, and a command loop.
#pragma once

#include "komorebi/cta/arrays.hpp"
#include "komorebi/cta/log.hpp"
#include "komorebi/device/km_worker.hpp"

namespace km::cta {

template <typename T, int kRank>
struct Tensor {
    uint32_t address;
    i32 shape[kRank];
};

// A slice of a tensor in L1. The NoC needs both ends of a transfer aligned alike, so each row is
// padded until it is aligned as it is in DRAM, and nothing has to be copied.
template <typename T, int kRank>
struct Staged : Array<T, kRank> {
    Axis axes[kRank];
};

// The block that all cores read. komorebi/cta/_running/execution.py writes it.
struct Schedule {
    Triple blocks;
    LogPlace log;
};

class Cta {
public:
    Cta(uint32_t memory, uint32_t tile_bytes, uint32_t record_words, uint32_t core)
        : block_(memory),
          tiles_(memory + 2 * kPageBytes),
          stack_(tiles_ + tile_bytes),
          log_(memory + kPageBytes, record_words, core) {}

    void clear_log() { log_.clear(); }
    uint32_t argument(uint32_t index) const { return arguments_[index]; }
    void* tile(uint32_t offset) const { return reinterpret_cast<void*>(tiles_ + offset); }

    // Starts a statement. False if the CTA must end.
    bool step(uint32_t site) {
        record(site_ = site);
        top_ = stack_;
        fence();
        return !log_.is_full();
    }

    void fault(uint32_t site, i32 a = 0, i32 b = 0) {
        uint32_t* values = record(site);
        values[0] = a;
        values[1] = b;
    }

    // Room for a result that this statement uses more than once.
    template <typename T, int kRank>
    Array<T, kRank> temporary(const i32 (&shape)[kRank]) {
        i64 bytes = sizeof(T);
        for (const i32 length : shape) bytes = capped(bytes * length);
        return row_major<T>(reinterpret_cast<void*>(claim(bytes, 0, sizeof(T))), shape);
    }

    template <typename T, int kRank>
    __attribute__((noinline)) Staged<T, kRank> stage(const Tensor<T, kRank>& tensor,
                                                     const Axis (&axes)[kRank]) {
        Staged<T, kRank> slice;
        i64 bytes = sizeof(T);
        uint32_t start = 0, pitch = sizeof(T);
        for (int axis = kRank - 1; axis >= 0; --axis) {
            if (axes[axis].length > 1) bytes += (pitch - uint32_t(bytes)) % DRAM_ALIGNMENT;
            slice.axes[axis] = axes[axis];
            slice.strides[axis] = uint32_t(bytes) / sizeof(T);
            bytes = capped(bytes * axes[axis].length);
            start += axes[axis].start * pitch;
            pitch *= tensor.shape[axis];
        }
        slice.data = reinterpret_cast<T*>(claim(bytes, start, DRAM_ALIGNMENT));
        return slice;
    }

    // Only starts the reads: `arrived` waits for them.
    template <typename T, int kRank>
    Staged<T, kRank> load(uint32_t site, const Tensor<T, kRank>& tensor,
                          const Axis (&axes)[kRank]) {
        const Staged<T, kRank> slice = stage(tensor, axes);
        if (!out_of_room_) move<true>(site, tensor, slice);
        return slice;
    }

    // False if the statement's slices do not fit in L1, and the CTA must end.
    bool arrived() {
        noc_async_read_barrier();
        fence();
        if (out_of_room_) fault(site_ | kOutOfRoom);
        return !out_of_room_;
    }

    template <typename T, int kRank>
    void store(uint32_t site, const Tensor<T, kRank>& tensor, const Staged<T, kRank>& slice) {
        fence();
        move<false>(site, tensor, slice);
        noc_async_write_barrier();
        fence();
    }

    // One run-slice command. Instance i runs on core i % cores.
    template <typename Body>
    void run_slice(const km_command_t& command, uint32_t core, Body body) {
        const uint32_t instances = command.a0, slice = command.a1;
        noc_async_read(dram_address(command.a2, 0), block_, command.a3);
        noc_async_read_barrier();
        fence();
        arguments_ = reinterpret_cast<const uint32_t*>(block_ + command.a4);
        schedule_ = *reinterpret_cast<const Schedule*>(block_ + command.a5);
        stack_end_ = block_ + command.a6;
        const Triple blocks = schedule_.blocks;
        for (uint32_t x = core; x < instances && !log_.is_full(); x += km::count(command)) {
            number_ = slice * blocks.x + x;
            out_of_room_ = false;
            body(*this, Context{{i32(x), i32(slice % blocks.y), i32(slice / blocks.y)}, blocks});
        }
        log_.send(schedule_.log);
    }

private:
    static constexpr uint32_t kOutOfRoom = 1 << 30;

    static i64 capped(i64 bytes) { return bytes < kMost ? bytes : kMost; }

    // Returns where the record's values go.
    uint32_t* record(uint32_t site) {
        uint32_t* words = log_.next(schedule_.log);
        words[0] = site;
        words[1] = number_;
        return words + 2;
    }

    // The next address that leaves the same remainder as `like`.
    uint32_t claim(i64 bytes, uint32_t like, uint32_t alignment) {
        const uint32_t address = top_ + ((like - top_) & (alignment - 1));
        out_of_room_ = out_of_room_ || address + bytes > stack_end_;
        if (!out_of_room_) top_ = address + bytes;
        return address;
    }

    // The position in its slice of an index, or the nearer end of the slice.
    static i32 position_of(i32 index, const Axis& axis) {
        if (index <= axis.start) return 0;
        const u32 position = u32(index) - u32(axis.start);
        return position < u32(axis.length) ? position : axis.length;
    }

    template <bool kReads, typename T, int kRank>
    __attribute__((noinline)) void move(uint32_t site, const Tensor<T, kRank>& tensor,
                                        const Staged<T, kRank>& slice) {
        i32 first[kRank], end[kRank], at[kRank];
        bool masked = false, empty = false;
        uint32_t* values = record(site);
        for (int number = 0; number < kRank; ++number) {
            const Axis& axis = slice.axes[number];
            at[number] = first[number] = position_of(axis.low, axis);
            end[number] = max(first[number], position_of(axis.high, axis));
            masked = masked || end[number] - first[number] < axis.length;
            empty = empty || end[number] == first[number];
            *values++ = axis.start;
            *values++ = axis.length;
            *values++ = first[number];
            *values++ = end[number];
        }
        if (kReads && masked) {
            for (i32 i = 0; i < slice.strides[0] * slice.axes[0].length; ++i) slice.data[i] = T{};
            fence();
        }
        for (bool more = !empty; more;) {
            uint32_t remote = 0, local = 0;
            for (int axis = 0; axis < kRank; ++axis) {
                remote = remote * tensor.shape[axis] + slice.axes[axis].index(at[axis]);
                local += at[axis] * slice.strides[axis];
            }
            move_row<kReads>(tensor.address, remote * sizeof(T),
                             reinterpret_cast<uintptr_t>(slice.data + local),
                             (end[kRank - 1] - first[kRank - 1]) * sizeof(T));
            more = false;
            for (int axis = kRank - 2; axis >= 0 && !more; --axis) {
                more = ++at[axis] < end[axis];
                if (!more) at[axis] = first[axis];
            }
        }
    }

    // A transfer for each page that the row lies in, as each page is in another bank.
    template <bool kReads>
    static void move_row(uint32_t tensor, uint32_t byte, uint32_t local, i32 left) {
        while (left > 0) {
            const uint32_t bytes = min(left, i32(kPageBytes - byte % kPageBytes));
            if constexpr (kReads) {
                noc_async_read(dram_address(tensor, byte), local, bytes);
            } else {
                noc_async_write(local, dram_address(tensor, byte), bytes);
            }
            byte += bytes;
            local += bytes;
            left -= bytes;
        }
    }

    const uint32_t block_, tiles_, stack_;
    Log log_;
    Schedule schedule_{};
    const uint32_t* arguments_ = nullptr;
    uint32_t top_ = 0, stack_end_ = 0, site_ = 0, number_ = 0;
    bool out_of_room_ = false;
};

// All of a CTA's memory is the one page of buffer 0, which the writer holds while it has a command.
template <typename Body>
void serve(uint32_t tile_bytes, uint32_t record_words, Body body) {
    constexpr uint32_t kMemory = 0;
    km::Writer writer;
    const uint32_t memory = (get_write_ptr(kMemory) + DRAM_ALIGNMENT - 1) & -DRAM_ALIGNMENT;
    Cta cta(memory, tile_bytes, record_words, writer.me());
    const auto holding_memory = [](auto work) {
        cb_reserve_back(kMemory, 1);
        work();
        cb_push_back(kMemory, 1);
        cb_wait_front(kMemory, 1);
        cb_pop_front(kMemory, 1);
    };
    holding_memory([&] { cta.clear_log(); });
    writer.run([&](const km_command_t& command) {
        holding_memory([&] { cta.run_slice(command, writer.me(), body); });
        return true;
    });
}

}  // namespace km::cta
