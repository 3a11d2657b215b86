#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kCandidates = 8;

void kernel_main() {
    km::Writer writer;
    uint32_t votes[kCandidates] = {};  // all 0
    writer.run([&](const km_command_t& command) {
        const uint32_t candidate = command.a0;
        switch (km::handler(command)) {
            case kHandlerVote: ++votes[candidate]; break;
            case kHandlerVotesFor: writer.result(votes[candidate]); break;
            case kHandlerWinner: {
                uint32_t winner = 0;
                for (uint32_t i = 1; i < kCandidates; ++i) {
                    if (votes[i] > votes[winner]) winner = i;
                }
                writer.result(winner);
                break;
            }
            case kHandlerNewElection:
                for (uint32_t i = 0; i < kCandidates; ++i) votes[i] = 0;
                break;
        }
        return true;
    });
}
