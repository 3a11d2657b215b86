// Starting a run, and the services that its units share.
#include "card/machine.hpp"

#include <algorithm>

#include "card/costs.hpp"
#include "card/firmware.hpp"

namespace km {
namespace {

// A recursion repeats one mistake under ever new callers, each of which is another place.
constexpr size_t kMostWarnings = 5'000;

void put_words(PagedBytes& l1, uint32_t address, const std::vector<uint32_t>& words,
               uint32_t stride) {
    for (const uint32_t word : words) {
        l1.set_word(address, word);
        address += stride;
    }
}

}  // namespace

Machine::Machine(std::shared_ptr<Memory> card_memory, Program loaded, RunOptions run_options)
    : memory(std::move(card_memory)),
      program(std::move(loaded)),
      options(std::move(run_options)),
      random_(options.seed.value_or(0)) {
    code_.resize(program.image_count());
    for (size_t image = 0; image < code_.size(); ++image) {
        const auto& images = program.parts[image / kImagesOfPart].images;
        const size_t role = image % kImagesOfPart;
        if (role < kRoles && images[role]) code_[image] = Code(images[role]->code, kCodeBase);
    }
    for (uint32_t index = 0; index < kCores; ++index) {
        Core& core = cores[index];
        core.index = index;
        core.part = &program.on(index);
        core.l1 = &memory->l1(index);
        for (uint32_t role = 0; role < kRoles; ++role) {
            core.cpus[role].core = &core;
            core.cpus[role].role = static_cast<Role>(role);
            core.cpus[role].image = program.image_of(index, static_cast<Role>(role));
        }
        clear_l1(core);
    }
    std::vector<Observer*> observers;
    for (const auto& [order, make] : observer_makers()) observers.push_back(&make(*this));
    listeners_.assign(hooks_, observers);
    for (const uint32_t index : options.cores) {
        place_arguments(cores.at(index));
        for (Cpu& cpu : cores[index].cpus) {
            if (cpu.part().images[cpu.role]) start(cpu);
        }
    }
    if (options.plain) {
        stop_deadline_ = options.deadline;
        set_alarm(stop_deadline_);
    }
}

// Silicon keeps what the last program left. Starting from zeros makes every run repeatable.
void Machine::clear_l1(Core& core) {
    core.l1->release_below(memory->lowest_l1_tensor());
    put_words(*core.l1, abi::kSemaphoreBase, core.part->semaphores, abi::kSemaphoreStride);
}

void Machine::place_arguments(Core& core) {
    for (uint32_t kernel = 0; kernel < kKernels; ++kernel) {
        const uint32_t own = kernel * abi::kArgumentBytes;
        put_words(*core.l1, own + abi::kArgumentBase, program.arguments[core.index][kernel], 4);
        put_words(*core.l1, own + abi::kCommonArgumentBase, core.part->common_arguments[kernel], 4);
    }
}

void Machine::start(Cpu& cpu) {
    const Image& image = *cpu.part().images[cpu.role];
    cpu.code = &code_[cpu.image];
    cpu.pc = image.entry;
    cpu.local = image.globals;
    cpu.local.resize(local_bytes_of(cpu.role));
    cpu.local_base = kLocalBase;
    cpu.stack_floor = card_stack_floor(cpu.role, image.globals.size());
    cpu.x[kStackPointer] = kLocalBase + cpu.local.size();
    cpu.answer(cpu.core->index);
    cpu.time = jitter(cost::kTake * 4);
    cpu.state = CpuState::kRunning;
    schedule(cpu);
}

void Machine::at(Cycle time, Action action, uint64_t payload) {
    events_.push({time, events_made_++, action, payload});
}

void Machine::l1_changed(Core& core, Range bytes, Cycle time) {
    ++core.changes;
    for (Cpu& cpu : core.cpus) {
        if (cpu.wait.watched.overlaps(bytes)) wake(cpu, time);
    }
}

bool Machine::touch(Cpu& cpu, Access& access) {
    if (!kL1.contains(access.bytes)) {
        trap(cpu, {Trap::kNoSuchMemory, std::max(access.bytes.begin, kL1.end), access.writes()});
        return false;
    }
    tell<&Observer::on_access>(cpu, access);
    return !cpu.halted();
}

Site Machine::loop_site_of(const Cpu& cpu) {
    const bool just_called = !cpu.callers.empty() && cpu.callers.back() == cpu.last_jump;
    if (cpu.last_jump == 0 || just_called) return site_of(cpu);
    return sites.intern(cpu.image, cpu.callers, cpu.last_jump);
}

void Machine::record(Cpu& cpu, TraceEvent event, std::span<const uint8_t> pages) {
    end_wait(cpu);
    if (event.time == 0) event.time = cpu.time;
    event.core = cpu.core->index;
    event.cpu = cpu.role;
    event.site = site_of(cpu);
    trace.add(event, pages);
}

// What follows a failure is its consequence, but other cores may make the same mistake, and the
// threads go on when the grid times out.
bool Machine::is_consequence(const Rule& rule, Place place) const {
    if (!place.on_grid()) return companion->halted() || (failure && !failure->timed_out);
    const Core& core = cores[place.core];
    if (core.halted || timing_out_ || (core.gave_up && occasion_ != Occasion::kTimeout))
        return true;
    return failure && std::ranges::none_of(findings, [&](const Finding& one) {
               return one.is_error && one.rule == &rule;
           });
}

bool Machine::is_first_at(Place place) {
    return findings.size() < kMostWarnings && reported_.emplace(place.core, place.site).second;
}

void Machine::warn(const Rule& rule, Place place, std::string message,
                   std::vector<Related> related) {
    if (is_consequence(rule, place) || !is_first_at(place)) return;
    findings.push_back({&rule, place, std::move(message), std::move(related), false});
}

void Machine::report(const Rule& rule, Place place, std::string message,
                     std::vector<Related> related) {
    const bool explains =
        place.on_grid() ? occasion_ == Occasion::kTimeout : rule.severity == Severity::kTimeout;
    const bool stops = rule.severity == Severity::kFatal || occasion_ == Occasion::kTrap ||
                       (rule.severity != Severity::kWarning && !options.carry_on);
    const bool faults = stops && !explains;
    if (is_consequence(rule, place)) {
        if (faults && !place.on_grid() && !companion->halted()) halt(place);
        return;
    }
    if (!is_first_at(place) && !faults && !explains) return;
    findings.push_back({&rule, place, std::move(message), std::move(related), faults || explains});
    explained_ |= explains && place.on_grid();
    if (faults) halt(place);
}

}  // namespace km
