// What the rules for ports, broadcast and routed messages have in common.
#pragma once

#include "card/machine.hpp"

namespace km {

inline constexpr const char* kTalking = "Cores talking";

// A wait inside a library, in that library's terms, for the report of a stall.
struct WaitAccount {
    std::string doing;
    // Set if the wait shows a mistake. Otherwise it only follows from somebody else's.
    std::optional<Finding> cause;
    bool certain = false;  // otherwise any mistake of the cores that it waits for is likelier
};

class LibraryRules;
struct Libraries {
    explicit Libraries(Machine&) {}
    std::vector<LibraryRules*> all;
};

class LibraryRules : public Observer {
public:
    using Mark = detail::Mark;
    using Refusal = detail::Refusal;
    using Numbers = std::array<uint32_t, 3>;

    explicit LibraryRules(Machine& owner) : Observer(owner) {
        owner.unit<Libraries>().all.push_back(this);
    }

    // None if the CPU is not waiting inside a library.
    static std::optional<WaitAccount> account_of(Machine& machine, const Cpu& cpu) {
        if (cpu.state != CpuState::kBlocked) return std::nullopt;
        for (LibraryRules* library : machine.unit<Libraries>().all) {
            if (auto account = library->account_for(cpu)) return account;
        }
        return std::nullopt;
    }

    void on_mark(Cpu& cpu, Mark mark, Numbers numbers) final {
        if (mark != Mark::kRefusal) return on_step(cpu, mark, numbers);
        refusals_[&cpu] = static_cast<Refusal>(numbers[0]);
    }
    void on_give_up(Cpu& cpu, const GiveUp& reason) final {
        if (const auto refusal = refusals_.extract(&cpu)) {
            on_refusal(cpu, refusal.mapped(), reason.numbers);
        }
    }

protected:
    // Each library's rules hear of every library's steps, refusals and waits, and pick their own.
    virtual void on_step(Cpu&, Mark, Numbers) = 0;
    virtual void on_refusal(Cpu&, Refusal, Numbers) = 0;
    virtual std::optional<WaitAccount> account_for(const Cpu&) = 0;

private:
    std::map<const Cpu*, Refusal> refusals_;
};

}  // namespace km
