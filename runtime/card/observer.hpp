// How rules watch the hardware. The hardware only tells; it never judges.
#pragma once

#include <map>
#include <utility>

#include "card/command.hpp"
#include "card/compute/steps.hpp"
#include "card/transfer.hpp"
#include "include/komorebi/device/km_marks.hpp"

namespace km {

class Machine;
namespace x280 {
struct Cluster;
struct Core;
struct LineView;
}  // namespace x280

// A CPU's use of its own core's L1.
struct Access {
    enum Means : uint8_t { kLoad, kAwait, kNocWrite, kUnpack, kStore, kNocRead, kPack };

    Means means;
    Range bytes;
    std::optional<uint32_t> value;  // of a store
    // Loads and stores anywhere in here skip the rules until something on the core changes.
    // Each rule narrows it to where its verdict would be the same.
    Range alike = kL1;

    bool writes() const { return means >= kStore; }
    void same_only_within(Range range) { alike = alike.common(range); }
    void ask_every_time() { alike = {}; }
    void differs_in(Range range) {
        if (range.empty()) return;
        if (range.end <= bytes.begin) return same_only_within({range.end, kL1.end});
        if (range.begin >= bytes.end) return same_only_within({0, range.begin});
        ask_every_time();
    }
};

enum class BufferCall : uint8_t { kReserve, kWait, kPush, kPop, kPointer };

enum class IdUse : uint8_t { kForReads, kForWrites, kAwaited };

// A CPU cannot go on.
struct Trap {
    enum Kind : uint8_t {
        kIllegalInstruction,
        kBreakpoint,
        kWildJump,
        kStackOverflow,
        kNoSuchMemory,
        kNoSuchCall,
        kNoCommands,
    };
    Kind kind;
    uint64_t address = 0;
    bool writes = false;
};

// One message between a Tensix core and its X280 core, either way.
struct PortLetter {
    uint32_t tensix;
    uint32_t cell;  // a KmxCell
    uint32_t sequence;
};

enum class ParallelStep : uint8_t {
    kForkAll,  // the lead gives the other clusters a job
    kTakeJob,  // one of them takes it
    kFork,     // core 0 starts its cluster's other cores
    kJoin,     // core 0 goes on, now that they have returned
};

enum class Stall : uint8_t { kDeadlock, kDeadline, kWaitLimit };

// Unless it says otherwise, a hook runs before the thing takes effect.
class Observer {
public:
    explicit Observer(Machine& owner) : machine(owner) {}
    virtual ~Observer() = default;

    virtual void on_access(Cpu&, Access&) { ignore(); }
    virtual void on_misaligned(Cpu&, const BusRequest&) { ignore(); }
    virtual void on_trap(Cpu&, const Trap&) { ignore(); }
    virtual void on_assert_failed(Cpu&) { ignore(); }
    // Around the condition of an ASSERT that calls a function.
    virtual void on_asserting(Cpu&, bool /*begins*/) { ignore(); }
    // The stack is about to grow into what tt-metal's firmware keeps for itself.
    virtual void on_stack_crowding(Cpu&) { ignore(); }
    virtual void on_return(Cpu&) { ignore(); }

    // The buffer may be undeclared. A wait or reserve is told when it starts, and when it succeeds.
    virtual void on_buffer_call(Cpu&, BufferCall, uint32_t /*buffer*/, uint32_t /*pages*/) {
        ignore();
    }
    virtual void on_granted(Cpu&, BufferCall, uint32_t /*buffer*/, uint32_t /*pages*/) { ignore(); }
    virtual void on_pointer_set(Cpu&, uint32_t /*buffer*/, uint32_t /*address*/) { ignore(); }
    virtual void on_pages_counted(Cpu&, uint32_t /*buffer*/) { ignore(); }

    // on_transfer comes before the access to its local bytes, on_issued after it.
    virtual void on_transfer(const Transfer&) { ignore(); }
    virtual void on_issued(const Transfer&) { ignore(); }
    virtual void on_landing(const Transfer&, Node) { ignore(); }
    virtual void on_landed(const Transfer&) { ignore(); }  // afterwards, once for all its nodes
    virtual void on_barrier_passed(Cpu&, abi::Barrier, uint32_t /*noc*/) { ignore(); }
    // Afterwards. If it leaves no transfer of some kind unawaited, on_barrier_passed follows.
    virtual void on_id_barrier_passed(Cpu&, abi::IdBarrier, uint32_t /*noc*/, uint32_t /*id*/) {
        ignore();
    }
    // As the kernel gave it, which may be out of range.
    virtual void on_id_named(Cpu&, IdUse, uint32_t /*noc*/, uint32_t /*id*/) { ignore(); }
    virtual void on_word_awaited(Cpu&, uint32_t /*address*/, uint32_t /*value*/, abi::WordTest) {
        ignore();
    }
    virtual void on_word_set(Cpu&, uint32_t /*address*/) { ignore(); }

    // Each is told on the CPU that owns the unit; a start-up on all three.
    virtual void on_startup(Cpu&, uint32_t /*abi::Startup bits*/) { ignore(); }
    virtual void on_format_set(Cpu&, abi::Port, uint32_t /*buffer*/) { ignore(); }
    virtual void on_mode_set(Cpu&, Mode) { ignore(); }
    virtual void on_matrix_init(Cpu&, abi::Operation) { ignore(); }
    virtual void on_vector_init(Cpu&, abi::VectorOp, bool /*approximate*/) { ignore(); }
    virtual void on_dest_call(Cpu&, DestCall) { ignore(); }
    // Afterwards, when any wait for them is over.
    virtual void on_registers_given(Cpu&, Registers) { ignore(); }
    virtual void on_registers_taken(Cpu&, Registers) { ignore(); }
    virtual void on_unpack(Cpu&, const Unpacking&) { ignore(); }
    virtual void on_matrix_op(Cpu&, abi::Operation, uint32_t /*dest*/) { ignore(); }
    virtual void on_vector_op(Cpu&, const VectorStep&) { ignore(); }
    // As it is issued. Later, on_vector_op tells of its whole batch.
    virtual void on_sfpi(Cpu&, const SfpiStep&) { ignore(); }
    virtual void on_pack(Cpu&, const PackStep&) { ignore(); }
    virtual void on_units_awaited(Cpu&, uint32_t /*p_stall's bits*/) { ignore(); }
    virtual void on_signal(Cpu&, uint32_t /*channel*/) { ignore(); }
    // The CPU goes on because the channel has had at least so many signals.
    virtual void on_signal_seen(Cpu&, uint32_t /*channel*/, uint64_t /*count*/) { ignore(); }
    virtual void on_signal_misused(Cpu&, SignalMisuse, uint32_t /*number*/) { ignore(); }
    virtual void on_lacking(Cpu&, std::string_view /*what*/) { ignore(); }

    // What a km:: library says that it is doing.
    virtual void on_mark(Cpu&, detail::Mark, std::array<uint32_t, 3> /*numbers*/) { ignore(); }

    virtual void on_command_submitted(const Command&) { ignore(); }  // by the host
    virtual void on_command_awaited(Cpu&) { ignore(); }  // its first, or when none is left
    virtual void on_command_issued(const Command&) { ignore(); }
    virtual void on_command_taken(Cpu&, const Command&) { ignore(); }
    virtual void on_body_finished(Cpu&, bool /*reports*/) { ignore(); }
    virtual void on_core_reported(Core&, const Command&) { ignore(); }
    virtual void on_command_complete(const Command&) { ignore(); }
    virtual void on_host_saw(uint64_t /*handle*/) { ignore(); }  // a wait has returned its event

    // The X280 cores. A core does not go on after either of the first two.
    virtual void on_thread_trap(x280::Core&, Stop) { ignore(); }
    virtual void on_thread_bad_access(x280::Core&, const BusRequest&) { ignore(); }
    // `bytes` has a bit for each byte of the line that is loaded.
    virtual void on_stale_load(x280::Core&, const x280::LineView&, uint64_t /*bytes*/) { ignore(); }
    virtual void on_write_back(x280::Cluster&, const x280::LineView&) { ignore(); }
    virtual void on_thread_submit(x280::Core&, const Command&, bool /*will be rejected*/) {
        ignore();
    }
    virtual void on_thread_event(x280::Core&, uint64_t /*handle*/) { ignore(); }
    virtual void on_parallel(x280::Core&, ParallelStep) { ignore(); }
    // The thread asks for those bytes of a region's bank to be written back.
    virtual void on_flush(x280::Core&, Range) { ignore(); }
    virtual void on_port_send(Cpu&, const PortLetter&) { ignore(); }
    virtual void on_port_received(Cpu&, const PortLetter&) { ignore(); }
    virtual void on_thread_send(x280::Core&, const PortLetter&) { ignore(); }
    virtual void on_thread_received(x280::Core&, const PortLetter&) { ignore(); }
    virtual void on_pull_ended(x280::Core&) { ignore(); }
    virtual void on_threads_stall() { ignore(); }
    virtual void on_thread_stuck(x280::Cluster&) { ignore(); }  // it was asked to stop, and has not
    virtual void on_thread_ending(x280::Cluster&) { ignore(); }

    virtual void on_give_up(Cpu&, const GiveUp&) { ignore(); }
    virtual void on_stall(Stall) { ignore(); }
    virtual void on_run_ended() { ignore(); }  // only a run that did not fail

    // True once after a hook that this observer does not override. It need not be told that again.
    bool has_ignored() { return std::exchange(ignored_, false); }

protected:
    Machine& machine;

private:
    void ignore() { ignored_ = true; }

    bool ignored_ = false;
};

// For the few rules that must see every load and store. They add themselves to
// `machine.access_observers`, and are told after `on_access` has let the access pass.
class AccessObserver {
public:
    virtual void on_load_or_store(Cpu&, const BusRequest&) = 0;
    virtual void on_load_or_store(x280::Core&, const BusRequest&) {}

protected:
    ~AccessObserver() = default;
};

// What makes each observer of a run, in the order in which they are told.
inline std::map<int, Observer& (*)(Machine&)>& observer_makers() {
    static std::map<int, Observer& (*)(Machine&)> makers;
    return makers;
}

}  // namespace km
