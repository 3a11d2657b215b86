// What the rules about X280 threads share.
#pragma once

#include "card/text.hpp"
#include "card/x280/threads.hpp"

namespace km::x280 {

inline constexpr const char* kTopic = "X280 threads";

// "Core 2 of cluster 1": to begin a sentence.
inline std::string subject(uint32_t cluster, uint32_t core) {
    return text("Core ", core, " of cluster ", cluster);
}
inline std::string subject(const Core& core) { return subject(core.cluster->number, core.index); }

// An observer that judges the threads. A program without threads has an empty `Threads`.
class ThreadRules : public Observer {
public:
    explicit ThreadRules(Machine& owner) : Observer(owner), threads(owner.unit<Threads>()) {}

protected:
    Threads& threads;
};

}  // namespace km::x280
