// One run of one program: the cores, the units between them, and the clock.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <tuple>

#include "card/calls.hpp"
#include "card/dispatcher.hpp"
#include "card/findings.hpp"
#include "card/noc.hpp"
#include "card/observer.hpp"
#include "card/program.hpp"

namespace km {

class Journal;

struct Failure {
    bool timed_out;  // otherwise a fault
    std::optional<Command> command;
    std::vector<uint32_t> cores;
};

struct Printed {
    uint32_t core;
    Role role;
    std::string format;
    std::vector<std::tuple<uint32_t, uint64_t, std::string>> values;  // abi::PrintKind, bits, text
};

// What runs beside the grid, on a clock of its own: the X280 threads.
class Companion {
public:
    // It is running, or has commands on their way to the dispatcher.
    virtual bool busy() const = 0;
    // It hears of this failure, and carries on without the grid.
    virtual bool outlives(const Failure& failure) const = 0;
    // Its next limit or deadline. It sets the alarm for each, and is told whenever that rings.
    virtual Cycle next_limit() const = 0;
    virtual void alarm_rang() = 0;
    virtual void grid_timed_out() = 0;
    // Nothing can run until that limit.
    virtual void explain_standstill() = 0;
    virtual void command_completed(const Command& command) = 0;
    // A kernel's write is about to change those bytes of a bank.
    virtual void bank_written(uint32_t bank, Range bytes, Site writer) = 0;
    // One of its cores has made a mistake, which stops them all.
    virtual void halt() = 0;
    virtual bool halted() const = 0;

protected:
    ~Companion() = default;
};

class Machine {
public:
    Machine(std::shared_ptr<Memory> card_memory, Program loaded, RunOptions run_options);
    Machine(const Machine&) = delete;

    // For the host.

    // Runs until a command ends, the run is over, the clock is at `until`, or about `effort`
    // instructions' worth of host time is spent. False if there was nothing to do. Only a host
    // that is `waiting` turns a standstill into a deadlock: otherwise a new command may yet help.
    bool advance(uint64_t effort, bool waiting, Cycle until);
    // Ends the kernels, once every command has completed.
    void stop() { stop_wanted_ = true; }
    bool over() const { return over_; }
    // Both are the same on every host. A turn is one event, or one look at an empty queue.
    uint64_t turns() const { return turns_; }
    uint64_t effort_spent() const { return effort_spent_; }
    // An observer of this run alone. It is told after the rules.
    void listen(Observer& observer) {
        for (std::vector<Observer*>& listeners : listeners_) listeners.push_back(&observer);
    }

    // For the hardware units.

    using Action = void (*)(Machine&, uint64_t);
    Cycle now() const { return now_; }
    void at(Cycle time, Action action, uint64_t payload = 0);
    void set_alarm(Cycle time) { alarm_ = std::min(alarm_, time); }
    // Up to `most` cycles if the run has a seed, else none.
    Cycle jitter(Cycle most) { return options.seed ? random_() % (most + 1) : 0; }
    // Nothing else happens before this.
    Cycle horizon() const {
        return std::min({events_.empty() ? kNever : events_.top().time, alarm_, until_});
    }
    // Counts host time, in instructions.
    void spend(uint64_t effort) { effort_spent_ += effort; }
    // Makes `advance` return, for the host has something to see.
    void call_host() { host_called_ = true; }
    bool ending() const { return stopping_ || timing_out_; }

    // Parks the CPU; its call runs again when it is woken. False if the wait gives up instead.
    bool block(Cpu& cpu, Wait wait);
    // Likewise, for a wait whose end is known.
    void sleep(Cpu& cpu, Wait wait, Cycle until);
    void end_wait(Cpu& cpu);
    void wake(Cpu& cpu, Cycle time);
    void wake(Core& core, WaitKind kind, Cycle time);
    void l1_changed(Core& core, Range bytes, Cycle time);
    void give_up(Cpu& cpu, GiveUp reason);
    void trap(Cpu& cpu, const Trap& trap);
    // Shows an access to the rules. False if it must not happen: the CPU was halted, or the
    // bytes are not in L1.
    bool touch(Cpu& cpu, Access& access);

    // Where the CPU is now.
    Site site_of(const Cpu& cpu) {
        return cpu.earlier_site ? cpu.earlier_site : sites.intern(cpu.image, cpu.callers, cpu.pc);
    }
    Place place_of(const Cpu& cpu) { return {cpu.core->index, cpu.role, site_of(cpu)}; }
    // The same, but in a loop the jump that closes it, which has the loop's own line.
    Site loop_site_of(const Cpu& cpu);
    // Fills in the core, the CPU, the site, and the time unless it is given.
    void record(Cpu& cpu, TraceEvent event, std::span<const uint8_t> pages = {});

    // This run's one T, made on first use from a `Machine&`.
    template <typename T>
    T& unit() {
        static const size_t slot = unit_slots_++;
        if (slot >= units_.size()) units_.resize(slot + 1);
        if (!units_[slot]) {
            auto made = std::make_shared<T>(*this);
            units_[slot] = std::move(made);
        }
        return *static_cast<T*>(units_[slot].get());
    }

    // Calls that hook of every observer that overrides it.
    template <auto kHook, typename... Arguments>
    void tell(Arguments&&... arguments) {
        std::vector<Observer*>& listeners = listeners_[kHookNumber<kHook>];
        for (size_t at = 0; at < listeners.size(); ++at) {
            (listeners[at]->*kHook)(arguments...);
            if (listeners[at]->has_ignored()) listeners.erase(listeners.begin() + at--);
        }
    }

    // Every load and store, even through a window. It is told to those who have asked.
    template <typename AnyCpu>
    void show(AnyCpu& cpu, const BusRequest& request) {
        for (AccessObserver* observer : access_observers) observer->on_load_or_store(cpu, request);
    }

    // For the rules. Only the first finding at a place is kept. An error halts its Tensix core, or
    // the threads. One that is reported from on_stall or on_give_up, and a thread's kTimeout,
    // explain a wait instead.

    void report(const Rule& rule, Place place, std::string message,
                std::vector<Related> related = {});
    void report(const Rule& rule, const Cpu& cpu, std::string message,
                std::vector<Related> related = {}) {
        report(rule, place_of(cpu), std::move(message), std::move(related));
    }
    // As a warning, whatever the rule's severity.
    void warn(const Rule& rule, Place place, std::string message,
              std::vector<Related> related = {});
    // The cores that have yet to finish a command, or to return.
    std::vector<Core*> unfinished_cores();

    const std::shared_ptr<Memory> memory;
    const Program program;
    const RunOptions options;
    std::vector<Core> cores{kCores};
    Dispatcher dispatcher{*this};
    Noc noc{*this};
    Sites sites;
    Trace trace;
    std::vector<Finding> findings;
    std::vector<Printed> printed;
    uint64_t prints_left = 20'000;  // an endless loop must not flood a notebook
    bool prints_dropped = false;
    std::optional<Failure> failure;
    Companion* companion = nullptr;
    std::vector<AccessObserver*> access_observers;
    std::shared_ptr<Journal> journal;  // none in a replay

private:
    struct Event {
        Cycle time;
        uint64_t order;
        Action action;
        uint64_t payload;
        bool operator>(const Event& other) const {
            return std::tie(time, order) > std::tie(other.time, other.order);
        }
    };
    class L1Bus;
    // Why the rules are being asked, which decides what their finding does to the run.
    enum class Occasion : uint8_t { kOrdinary, kTrap, kTimeout };

    // machine.cpp
    void start(Cpu& cpu);
    void clear_l1(Core& core);
    void place_arguments(Core& core);
    bool is_consequence(const Rule& rule, Place place) const;
    bool is_first_at(Place place);
    // scheduler.cpp
    void schedule(Cpu& cpu);
    void resume(Cpu& cpu);
    bool run_slice(Cpu& cpu, bool alone);
    bool make_call(Cpu& cpu, const CallHandler& handler);
    void begin_wait(Cpu& cpu, Wait wait);
    void pace(Cpu& looping);
    // endings.cpp
    Cycle deadline_of(const Core& core) const;
    void begin_stopping();
    void ring_alarm();
    void ring_for_grid();
    bool is_outlived() const { return failure && companion && companion->outlives(*failure); }
    std::optional<bool> wait_for_companion(bool waiting);
    bool at_standstill(bool waiting);
    void explain(Stall stall);
    void time_out();
    void wake_patient(Core& core);
    void halt(Place place);
    void close_trace(Place place);

    std::vector<Code> code_;  // by image
    std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
    uint64_t events_made_ = 0;
    uint64_t effort_spent_ = 0;
    uint64_t turns_ = 0;
    Cycle now_ = 0;
    Cycle until_ = kNever;
    Cycle alarm_ = kNever;  // no limit or deadline falls before it
    Cycle stop_deadline_ = kNever;
    Cycle wind_down_end_ = kNever;
    Cpu* pacer_ = nullptr;
    Cycle missed_deadline_ = kNever;
    Occasion occasion_ = Occasion::kOrdinary;
    bool host_called_ = false;
    bool stop_wanted_ = false;
    bool stopping_ = false;
    bool timing_out_ = false;
    bool explained_ = false;
    bool over_ = false;
    std::mt19937_64 random_;
    std::set<std::tuple<uint32_t, Site>> reported_;

    static inline std::atomic<size_t> unit_slots_ = 0;
    std::vector<std::shared_ptr<void>> units_;
    static inline size_t hooks_ = 0;
    template <auto kHook>
    static inline const size_t kHookNumber = hooks_++;
    std::vector<std::vector<Observer*>> listeners_;  // by hook
};

}  // namespace km
