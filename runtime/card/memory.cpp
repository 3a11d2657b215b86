#include "card/memory.hpp"

#include <algorithm>
#include <ranges>

namespace km {
namespace {

// Left empty after each tensor, so that an access which runs over hits nothing.
constexpr uint64_t kDramGap = 4096;
// Freed tensors are remembered to name a late use; a long session must not pile them up.
constexpr size_t kMostRemembered = 4096;

}  // namespace

Range Tensor::held_by(Node node) const {
    if (freed || node.kind != (in_dram() ? Node::kBank : Node::kCore)) return {};
    if (bank) return node.index == *bank ? extent() : Range{};
    if (in_dram()) {
        return Range::at(address, (uint64_t{pages} + kBanks - 1 - node.index) / kBanks * stride());
    }
    return is_on[node.index] ? extent() : Range{};
}

Location Tensor::locate(uint32_t page) const {
    if (bank) return {Node::bank(*bank), address};
    if (in_dram()) return {Node::bank(page % kBanks), address + page / kBanks * stride()};
    const auto& [cores, across, down, wide, mark] = sharding;
    const uint32_t row = page / across, column = page % across;
    const uint64_t shard = uint64_t{row / down} * sharding.shards_across() + column / wide;
    return {Node::core(cores[shard % cores.size()]),
            address + (row % down * wide + column % wide) * stride()};
}

std::optional<uint32_t> Tensor::page_at(Location location) const {
    if (!held_by(location.node).contains(location.address)) return std::nullopt;
    const uint64_t slot = (location.address - address) / stride();
    if (in_dram()) return bank ? 0 : slot * kBanks + location.node.index;
    const auto& [cores, across, down, wide, mark] = sharding;
    const uint64_t shard = std::ranges::find(cores, location.node.index) - cores.begin();
    const uint64_t row = shard / sharding.shards_across() * down + slot / wide;
    const uint64_t column = shard % sharding.shards_across() * wide + slot % wide;
    if (column >= across || row * across + column >= pages) return std::nullopt;
    return row * across + column;
}

std::optional<uint64_t> Memory::room_in_dram(uint64_t bytes, uint64_t from) const {
    uint64_t start = std::max(from, kDram.begin);
    for (auto next = tensors_.lower_bound(std::min(start, kDram.end)); next != tensors_.end();
         ++next) {
        const Tensor& tensor = next->second;
        if (tensor.freed) continue;
        if (start + bytes + kDramGap <= tensor.address) break;
        start = tensor.extent().end + kDramGap;
    }
    return start + bytes <= kDram.end ? std::optional(start) : std::nullopt;
}

std::optional<uint64_t> Memory::room_in_l1(uint64_t bytes, uint32_t floor) const {
    bytes = round_up(bytes, kDramAlignment);  // so that DRAM pages can be read straight into it
    uint64_t top = kL1Bytes;
    const std::ranges::subrange in_l1(tensors_.begin(), tensors_.lower_bound(kL1Bytes));
    for (auto next = in_l1.end(); next != in_l1.begin();) {
        const Tensor& tensor = (--next)->second;
        if (tensor.freed) continue;
        if (tensor.extent().end + bytes <= top) break;
        top = tensor.address;
    }
    return floor + bytes <= top ? std::optional(top - bytes) : std::nullopt;
}

const Tensor* Memory::allocate(const TensorSpec& spec, uint32_t l1_floor) {
    Tensor tensor{spec};
    for (const uint32_t core : spec.sharding.cores) tensor.is_on.set(core);
    const uint64_t bytes = tensor.extent().size();
    // DRAM is handed out onwards before any is reused, so a freed address stays recognisable.
    auto start = tensor.in_dram() ? room_in_dram(bytes, next_dram_) : room_in_l1(bytes, l1_floor);
    if (!start && tensor.in_dram()) start = room_in_dram(bytes, 0);
    if (!start) return nullptr;
    tensor.address = *start;
    if (tensor.in_dram()) {
        next_dram_ = tensor.extent().end + kDramGap;
    } else {
        for (uint32_t core = 0; core < kCores; ++core) {
            l1_[core].clear(tensor.held_by(Node::core(core)));
        }
    }
    if (const Tensor* before = tensor_around(*start)) tensors_.erase(before->address);
    tensors_.erase(tensors_.lower_bound(*start), tensors_.lower_bound(tensor.extent().end));
    return &tensors_.emplace(tensor.address, std::move(tensor)).first->second;
}

void Memory::free(uint32_t address) {
    if (tensors_.size() % kMostRemembered == 0) {
        std::erase_if(tensors_, [](const auto& entry) { return entry.second.freed; });
    }
    Tensor& tensor = tensors_.at(address);
    tensor.freed = true;
    tensor.banks = {};
}

void Memory::write(const Tensor& tensor, const uint8_t* pages) {
    for (uint32_t page = 0; page < tensor.pages; ++page, pages += tensor.page_bytes) {
        backing(tensor.locate(page), tensor.page_bytes).write({pages, tensor.page_bytes});
    }
}

void Memory::read(const Tensor& tensor, uint8_t* pages) {
    for (uint32_t page = 0; page < tensor.pages; ++page, pages += tensor.page_bytes) {
        backing(tensor.locate(page), tensor.page_bytes).read({pages, tensor.page_bytes});
    }
}

const Tensor* Memory::tensor_at(uint64_t address) const {
    const Tensor* tensor = tensor_around(address);
    return tensor && tensor->address == address ? tensor : nullptr;
}

const Tensor* Memory::tensor_around(uint64_t address) const {
    if (address >= kDram.end) return nullptr;
    auto after = tensors_.upper_bound(address);
    if (after == tensors_.begin()) return nullptr;
    const Tensor& tensor = std::prev(after)->second;
    return tensor.extent().contains(address) ? &tensor : nullptr;
}

uint32_t Memory::lowest_l1_tensor() const {
    for (const auto& [address, tensor] : tensors_) {
        if (!tensor.freed) return std::min(address, kL1Bytes);
    }
    return kL1Bytes;
}

uint64_t Memory::held_bytes() const {
    uint64_t bytes = 0;
    for (const PagedBytes& l1 : l1_) bytes += l1.held_bytes();
    for (const auto& [address, tensor] : tensors_) bytes += tensor.banks.held_bytes();
    return bytes;
}

Backing Memory::backing(Location location, uint64_t count) {
    const Range bytes = Range::at(location.address, count);
    if (location.node.kind == Node::kCore) {
        return kL1.contains(bytes) ? Backing{&l1_[location.node.index], bytes.begin} : Backing{};
    }
    const Tensor* tensor = tensor_around(bytes.begin);
    if (location.node.kind != Node::kBank || !tensor || tensor->freed || !tensor->in_dram())
        return {};
    const Range extent{tensor->address, tensor->extent().end + tensor->spare_bytes()};
    const uint32_t holder = location.node.index - tensor->bank.value_or(0);
    if (!extent.contains(bytes) || holder >= tensor->holders()) return {};
    return {&tensor->banks, holder * extent.size() + bytes.begin - extent.begin};
}

}  // namespace km
