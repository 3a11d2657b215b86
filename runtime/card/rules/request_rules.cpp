// Requests that the km:: libraries refuse by giving up.
#include "card/machine.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

const Rule kBadRequest{
    "Arguments, memory and control",
    {"bad-request", Severity::kTimeout, 23, "a km:: call gave up on its arguments",
     "A stream, a port or a reduce is given a block size, pattern, slot, port or form that cannot "
     "work.",
     "the call gives up in the same way, and the command misses its deadline.",
     "change the argument, or the buffer that it refers to, so that the two agree."}};

class RequestRules final : public Observer {
public:
    using Observer::Observer;

    void on_give_up(Cpu& cpu, const GiveUp& reason) override {
        if (reason.code != "bad_item") return;
        const std::string why = explained(cpu, reason);
        if (!why.empty())
            machine.report(kBadRequest, cpu, text(subject(cpu.role), " gave up (bad_item). ", why));
    }

private:
    std::string explained(const Cpu& cpu, const GiveUp& reason) const {
        const auto [a, b, c] = reason.numbers;
        const std::string& where = reason.where;
        if (where == "block") {
            const BufferSpec* half = cpu.part().buffer(a);
            return text("A stream's tiles_per_block must divide its buffer's pages, but it is ", b,
                        " and buffer ", a, " has ", half ? half->pages : 0, ".");
        }
        if (where == "pattern")
            return text("The word ", hex(a), " is no pattern: pass km.Pattern(...).word.");
        return "";
    }
};

const Watch<RequestRules> kRequestRules{Watcher::kRequests};

}  // namespace
}  // namespace km
