#include "card/rules/unwritten/garbage.hpp"

#include "card/rules/wording.hpp"

namespace km::unwritten {
namespace {

constexpr size_t kMostNamed = 5'000;
constexpr uint64_t kStretchEffort = 50;  // host time, in instructions

bool explains_better(const Finding& finding) {
    const bool is_race = finding.place.time != kNever;
    return is_race || finding.rule->severity != Severity::kWarning;
}

Range page_around(const BufferSpec& buffer, uint64_t address) {
    return Range::at(address - (address - buffer.address) % buffer.page_bytes, buffer.page_bytes);
}

}  // namespace

const Rule kUsed{
    "Arguments, memory and control",
    {"unwritten-memory", Severity::kWarning, 17, "this uses memory that nobody wrote",
     "Bytes of a buffer that nothing has written are used: in a CPU's arithmetic, a test, an "
     "address or a call; in a wait or an increment; in a reduction or a product, beside good "
     "values; under the packer's sum; or in a computed value that reaches a tensor. Copying them "
     "as padding is no mistake.",
     "L1 holds what the last program left, and not zeros, so the result differs from run to run.",
     "write those bytes first, with zeros if they are padding, or use only the part that was "
     "filled."}};
const Rule kAddedOnto{
    "Compute",
    {"unwritten-memory/packer", Severity::kWarning, 19, "this uses memory that nobody wrote", "",
     "L1 holds what the last program left, and not zeros, so the sum starts from that.",
     "pack the first tile with pack_reconfig_l1_acc(0), and turn it on only for those that "
     "follow."}};
const Rule kUnfilledPage{
    "Circular buffers",
    {"unfilled-page", Severity::kWarning, 17, "this page was never filled",
     "A page of which no byte has been written since the program started is unpacked, or is "
     "copied into a tensor. A page that is only pushed and popped, as a token, needs no filling. "
     "A plain kernel may compute with such a page, if it throws the result away.",
     "the page holds what the last program left, and not zeros.",
     "fill each page between its reserve and its push, and push no more pages than were filled."}};
const Rule kUnwrittenDest{
    "Compute",
    {"unwritten-dest", Severity::kWarning, 20, "nothing has written this dest register",
     "A pack, a vector operation or a `_reuse_dest_tiles` call reads a register that nothing has "
     "written since dest was released. A matmul, a reduction and a sum of several tiles may start "
     "from such a register.",
     "the packer and the matrix unit read zeros, whatever the register held before the release, "
     "and what the vector unit reads is undefined.",
     "give this call the register that the result went to, in the same turn at dest. For a tile "
     "of zeros, call fill_tile first."}};

Shadow& Garbage::make_l1(uint32_t core) {
    Shadow& shadow = *(l1_[core] = std::make_unique<Shadow>());
    for (uint32_t index = 0; index < kBuffers; ++index) {
        const BufferSpec* buffer = machine_.program.on(core).buffer(index);
        if (!buffer) continue;
        const Tensor* tensor = machine_.memory->tensor_around(buffer->address);
        if (buffer->on_tensor && tensor && tensor->is_on[core]) continue;
        shadow.set(buffer->bytes(), Mark::whole(id_of({index}, 1)));
    }
    return shadow;
}

const Tensor* Garbage::tensor_at(Location location) const {
    const Tensor* tensor = machine_.memory->tensor_around(location.address);
    if (!tensor || tensor->freed) return nullptr;
    return tensor->in_dram() || tensor->page_at(location) ? tensor : nullptr;
}

OriginId Garbage::id_of(const Origin& origin, OriginId if_full) {
    if (const auto known = ids_.find(origin); known != ids_.end()) return known->second;
    if (origins_.size() > std::numeric_limits<OriginId>::max()) return if_full;
    origins_.push_back(origin);
    return ids_[origin] = origins_.size() - 1;
}

OriginId Garbage::computed(OriginId id, Place place) {
    const Origin old = origin(id);
    if (id == kClean || old.computed) return id;
    return id_of({old.buffer, old.pushed, false, place.site, place.core, place.role}, id);
}

OriginId Garbage::unpacked(OriginId id, Place place, uint32_t buffer) {
    const Origin old = origin(id);
    return id_of({old.buffer, old.pushed, false, place.site, place.core, place.role, buffer}, id);
}

bool Garbage::is_unfilled(Range bytes, const Stretches& found) const {
    uint64_t unwritten = 0;
    for (const auto& [part, mark] : found) {
        if (!origin(mark.origin).computed) unwritten += part.size();
    }
    return unwritten == bytes.size() && unwritten > 0;
}

// Garbage that came from another buffer keeps that buffer's push, which is nearer to the cause.
void Garbage::note_push(Cpu& cpu, const BufferSpec& buffer, Range page) {
    Shadow& shadow = l1(cpu.core->index);
    const Stretches found = shadow.in(page);
    machine_.spend((1 + found.size()) * kStretchEffort);
    if (found.empty()) return;
    const bool unfilled = is_unfilled(page, found);
    const uint32_t index = buffer.index;
    const Site site = machine_.site_of(cpu);
    for (const auto& [bytes, mark] : found) {
        Origin pushed = origin(mark.origin);
        if (pushed.computed) continue;
        if (!pushed.pushed || pushed.buffer == index) pushed.pushed = site;
        pushed.unfilled = unfilled;
        const OriginId id = id_of(pushed, mark.origin);
        if (id != mark.origin) shadow.set(bytes, {id, mark.bits});
    }
}

// A page that was never pushed counts as unfilled only if the copy has nothing good in it at all.
Stretches Garbage::take_from(Node node, Range bytes) {
    const Shadow& shadow = of(node);
    if (!shadow.any(bytes)) return {};
    const Stretches found = shadow.in(bytes);
    const bool has_nothing = is_unfilled(bytes, found);
    Stretches taken;
    Range page;
    bool page_is_unfilled = false;
    for (auto [rest, mark] : found) {
        while (!rest.empty()) {
            const BufferSpec* buffer =
                node.kind == Node::kCore ? machine_.program.on(node.index).buffer_around(rest.begin)
                                         : nullptr;
            if (!page.contains(rest.begin)) {
                page = buffer ? page_around(*buffer, rest.begin) : rest;
                page_is_unfilled =
                    buffer && shadow.covers(page) && is_unfilled(page, shadow.in(page));
            }
            Origin from = origin(mark.origin);
            from.unfilled = page_is_unfilled && (from.unfilled || has_nothing);
            taken.push_back({rest.common(page), {id_of(from, mark.origin), mark.bits}});
            rest.begin = page.end;
        }
    }
    machine_.spend(taken.size() * kStretchEffort);
    return taken;
}

void Garbage::deliver(Node node, const Stretch& stretch, Place writer) {
    const OriginId id = stretch.mark.origin;
    const Origin from = origin(id);
    const Tensor* tensor = tensor_at({node, stretch.bytes.begin});
    if (tensor && from.unfilled) {
        return name(kUnfilledPage, writer,
                    text(subject(writer.role), " copies from a page of ", source_of(id), ", into ",
                         name_of(*tensor), "."),
                    id);
    }
    if (tensor && from.computed) return name_result(*tensor, id, writer.site);
    // A thread writes its regions unseen.
    if (!tensor || !tensor->bank) of(node).set(stretch.bytes, stretch.mark);
}

void Garbage::name_result(const Tensor& tensor, OriginId id, Site writer) {
    const Origin from = origin(id);
    std::vector<Related> related;
    if (writer != from.computed) related = {{writer, "This puts the result into the tensor."}};
    name(kUsed, {from.core, from.role, from.computed},
         text("This computes with bytes of ", source_of(id), ", and the result reaches ",
              name_of(tensor), "."),
         id, std::move(related));
}

void Garbage::note_pack(Cpu& cpu, const BufferSpec& buffer) {
    if (buffer.on_tensor) packed_[{cpu.core->index, buffer.index}] = machine_.site_of(cpu);
}

void Garbage::judge_packed() {
    for (const auto& [where, site] : std::exchange(packed_, {})) {
        const auto [core, index] = where;
        const Stretches found = l1(core).in(machine_.program.on(core).buffers[index].bytes());
        machine_.spend(found.size() * kStretchEffort);
        for (const auto& [bytes, mark] : found) {
            if (!origin(mark.origin).computed) continue;
            // A stretch may start beyond the tensor's edge, and go on into the shard's next row.
            const Tensor* tensor = nullptr;
            for (uint64_t at = bytes.begin; at < bytes.end && !tensor; at += kL1Alignment) {
                tensor = tensor_at({Node::core(core), at});
            }
            if (tensor) name_result(*tensor, mark.origin, site);
        }
    }
}

std::string Garbage::source_of(OriginId id) const {
    return text("buffer ", origin(id).buffer, " that nothing has written");
}

void Garbage::name(const Rule& rule, Place place, std::string message, OriginId id,
                   std::vector<Related> related) {
    const Origin from = origin(id);
    if (from.unpacked_from && &rule != &kUnfilledPage) {
        return name_unfilled({from.core, from.role, from.computed}, *from.unpacked_from, id);
    }
    if (named_.size() >= kMostNamed || !named_.emplace(place.core, place.site).second) return;
    if (from.computed && from.computed != place.site) {
        related.push_back({from.computed, "This computed with those bytes first."});
    }
    if (from.pushed) {
        related.push_back({from.pushed, "The page was pushed here, with those bytes unwritten."});
    }
    waiting_.push_back({&rule, place, std::move(message), std::move(related)});
}

void Garbage::name_unfilled(Place unpack, uint32_t buffer, OriginId id) {
    name(kUnfilledPage, unpack,
         text("Unpack reads a tile from buffer ", buffer,
              ", but nothing has written any of its values."),
         id);
}

void Garbage::report() {
    judge_packed();
    if (waiting_.empty()) return;
    const std::vector<Finding> found = std::exchange(waiting_, {});
    if (std::ranges::any_of(machine_.findings, explains_better)) return;
    for (const Finding& one : found) machine_.warn(*one.rule, one.place, one.message, one.related);
}

}  // namespace km::unwritten
