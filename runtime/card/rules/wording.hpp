// Phrases that several rules share.
#pragma once

#include "card/observer.hpp"
#include "card/text.hpp"

namespace km {

// "The reader", "Unpack": to begin a sentence.
inline std::string subject(Role role) { return capitalised(name_of(role)); }

// "The reader stores 4 bytes into": what it touches comes next.
inline std::string deed_of(const Cpu& cpu, const Access& access) {
    const std::string bytes = counted(access.bytes.size(), "byte");
    const std::string who = subject(cpu.role);
    switch (access.means) {
        case Access::kLoad: return text(who, " loads ", bytes, " from");
        case Access::kAwait: return text(who, " waits on a word of");
        case Access::kNocWrite: return text(who, " sends ", bytes, " from");
        case Access::kUnpack: return text(who, " reads ", bytes, " from");
        case Access::kStore: return text(who, " stores ", bytes, " into");
        case Access::kNocRead: return text(who, " starts a read of ", bytes, " into");
        case Access::kPack: return text(who, " writes ", bytes, " into");
    }
    return who;
}

inline std::string name_of(Node node) {
    if (node.kind == Node::kCore) return text("core ", node.index);
    return node.kind == Node::kBank ? text("DRAM bank ", node.index) : node.other;
}

inline std::string name_of(Coordinates place) { return text("(", place.x, ", ", place.y, ")"); }

inline std::string name_of(const Tensor& tensor) {
    return text("the ", tensor.name, " at ", hex(tensor.address));
}

// "semaphore 2", "port 0", or "the word at 0x1b480".
inline std::string name_of_word(uint64_t address) {
    const uint64_t semaphore = (address - abi::kSemaphoreBase) / abi::kSemaphoreStride;
    if (semaphore < abi::kSemaphores) return text("semaphore ", semaphore);
    if (Range{abi::kPortBase, abi::kZerosBase}.contains(address)) {
        return text("port ", (address - abi::kPortBase) / abi::kSemaphoreStride);
    }
    return text("the word at ", hex(address));
}

}  // namespace km
