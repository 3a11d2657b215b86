#include "card/rules/l1_map.hpp"

#include "card/rules/wording.hpp"

namespace km {

L1Region l1_region(const Machine& machine, uint32_t core, uint64_t address) {
    using enum L1Region::Kind;
    const Program& program = machine.program;
    if (address >= program.data_base) {
        const BufferSpec* buffer = program.on(core).buffer_around(address);
        if (buffer && !buffer->on_tensor) {
            return {kBuffer, buffer->bytes(), buffer->index};
        }
        const Tensor* tensor =
            kL1.contains(address) ? machine.memory->tensor_around(address) : nullptr;
        const Range held = tensor ? tensor->held_by(Node::core(core)) : Range{};
        return {held.empty() ? kUnused : kTensor, held, 0, tensor};
    }
    const std::array<L1Region, 7> known{{
        {kNull, {0, abi::kSemaphoreBase}},
        {kSemaphores, Range::at(abi::kSemaphoreBase, abi::kSemaphores * abi::kSemaphoreStride)},
        {kSemaphores, {abi::kPortBase, abi::kZerosBase}},
        {kSemaphores, Range::at(abi::kLibraryBase, abi::kLibraryBytes)},
        {kZeros, Range::at(abi::kZerosBase, abi::kZerosBytes)},
        {kArguments,
         {abi::kArgumentBase, abi::kCommonArgumentBase + kKernels * abi::kArgumentBytes}},
        {kCode, {kCodeBase, program.data_base}},
    }};
    for (const L1Region& region : known) {
        if (region.bytes.contains(address)) return region;
    }
    return {kRuntime, Range::at(address, 0)};
}

std::string L1Region::name() const {
    switch (kind) {
        case kNull: return "at or just above the null pointer, in the firmware's own memory";
        case kSemaphores: return "among the semaphores";
        case kZeros: return "the runtime's block of zeros";
        case kArguments: return "the runtime's copy of the kernels' arguments";
        case kCode: return "the kernels' code";
        case kBuffer: return text("in buffer ", buffer);
        case kTensor: return text("in ", name_of(*tensor));
        case kRuntime:
            if (bytes.begin == abi::kSemaphoreBase + abi::kSemaphores * abi::kSemaphoreStride) {
                return text("past the last semaphore: their numbers end at ", abi::kSemaphores - 1);
            }
            return "the runtime's own memory";
        case kUnused:
            if (!tensor) return "in no buffer and no tensor";
            return text("where ", name_of(*tensor),
                        tensor->freed ? " was until it was freed"
                                      : " is on other cores, but not on this one");
    }
    return "";
}

}  // namespace km
