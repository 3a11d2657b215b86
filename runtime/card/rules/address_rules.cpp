// The far end of a transfer: that it exists, is aligned, and is what the kernel took it for.
#include <algorithm>

#include "card/rules/buffer_rules.hpp"
#include "card/rules/l1_map.hpp"
#include "card/rules/watch.hpp"
#include "card/rules/wording.hpp"

namespace km {
namespace {

constexpr const char* kAddressTopic = "NoC";

const Rule kMisaligned{kAddressTopic,
                       {"misaligned-transfer", Severity::kError, 24,
                        "the two ends of a transfer are not aligned alike",
                        "Source and destination leave different remainders: by 64 for a read from "
                        "DRAM, by 16 for anything else.",
                        "the bytes arrive shifted, or the core hangs.",
                        "give both addresses the same remainder. Usually that means moving from "
                        "the aligned address below, and indexing into what arrives."}};
const Rule kCoordinates{
    kAddressTopic,
    {"wrong-coordinates", Severity::kError, 24, "a NoC address leads to the wrong place",
     "Nothing is allocated at that address on whatever sits at those coordinates.",
     "it damages whatever is there, or nothing answers and the barrier hangs.",
     "NoC coordinates are not a core's column and row: take them from session.nocs().noc_xy. Take "
     "the address from a buffer, a semaphore or a tensor."}};
const Rule kPastTensor{kAddressTopic,
                       {"past-tensor", Severity::kError, 17, "this page is past the tensor's end",
                        "A page number, or a range of DRAM, beyond a tensor's last page. A plain "
                        "kernel may read 64 bytes beyond rows whose size is no multiple of 64.",
                        "it reads or overwrites another tensor, and nothing says so.",
                        "pages count from 0 to tensor.pages - 1. If shares of work are rounded up, "
                        "the last core's runs over: km::partition makes exact ones."}};
const Rule kNoTensor{
    kAddressTopic,
    {"no-such-tensor", Severity::kError, 16, "no tensor is at this address",
     "An accessor or a DRAM transfer uses an address that is no tensor's, or a freed one's.",
     "it reads or overwrites whatever is there now.",
     "pass tensor.address, check that the kernel reads it from the right argument, and free a "
     "tensor only after its commands complete."}};
const Rule kWrongAccessor{
    "Arguments, memory and control",
    {"wrong-accessor", Severity::kError, 16, "this accessor describes another kind of tensor",
     "An accessor's page size, or its choice of DRAM or L1, is not that of the tensor at its "
     "address.",
     "it finds the pages in the wrong places.",
     "use this tensor's accessor_args(), and check the offset given to TensorAccessorArgs."}};
const Rule kFormat{"Circular buffers",
                   {"buffer-format", Severity::kError, 22, "a buffer's format is not its tensor's",
                    "Pages move between a tensor and a buffer of different formats. An unsigned "
                    "format may carry another's bits: those of its own width, or of any width "
                    "where tiles play no part.",
                    "the NoC copies bytes and converts nothing, so the numbers are nonsense.",
                    "declare the km.Buffer with format=tensor.dtype. To convert, pack into a "
                    "second buffer that has the other format."}};
const Rule kWrappedLength{
    kAddressTopic,
    {"wrapped-length", Severity::kError, 17, "this length has wrapped below zero",
     "A transfer of 2 GiB or more: a negative number, taken as unsigned.",
     "it overwrites all the memory that follows, or hangs.",
     "compare before you subtract, and leave the loop once nothing is left: a uint32_t cannot go "
     "below zero."}};
const Rule kCutAddress{
    kAddressTopic,
    {"address-cut", Severity::kWarning, 24, "this NoC address has lost its coordinates",
     "A NoC address's upper 32 bits are 0: it was kept in 32 bits, or is a tensor's own address.",
     "the transfer goes to (0, 0), as it does here, whichever bank or core was meant.",
     "keep what get_noc_addr returns in a uint64_t, or use auto, also in parameters and arrays."}};
const Rule kDestinations{
    kAddressTopic,
    {"num-dests", Severity::kError, 26, "num_dests is not the number of cores that this reaches",
     "A multicast's `num_dests` is not the cores in its rectangle, less the sender unless it loops "
     "back.",
     "the next barrier waits for the wrong number of replies, and hangs or returns early.",
     "count the cores in the rectangle. Leave out the sender, except with the loopback_src "
     "calls."}};
const Rule kRectangle{
    kAddressTopic,
    {"multicast-rectangle", Severity::kError, 26, "this multicast's rectangle is wrong",
     "A multicast to the sender alone, or with its corners in the wrong order for its NoC.",
     "it wraps round the chip and overwrites other cores' memory, or hangs.",
     "on NoC 0 (the reader) start at the top left; on NoC 1 (the writer) at the bottom right. Skip "
     "the multicast when there is nobody else."}};

constexpr const char* kCutHint =
    " A NoC address has its coordinates above bit 32, so one that is cut to 32 bits leads to "
    "(0, 0).";

constexpr bool is_unsigned(Format format) {
    return format == Format::kUint8 || format == Format::kUint16 || format == Format::kUint32;
}

std::string cores_in(const std::vector<Node>& nodes) {
    std::vector<uint32_t> cores;
    for (const Node node : nodes) cores.push_back(node.index);
    return cores.empty() ? "no other core" : listed_cores(cores);
}

class AddressRules final : public Observer {
public:
    using Observer::Observer;

    // The first thing that is wrong explains the rest.
    void on_transfer(const Transfer& transfer) override {
        if (const auto length = static_cast<int32_t>(transfer.bytes); length < 0) {
            return report(
                kWrappedLength, transfer,
                text("On core ", transfer.cpu->core->index, " the length is ", transfer.bytes,
                     " bytes, which is the negative number ", length, " as an unsigned one."));
        }
        if (transfer.page && !page_exists(transfer)) return;
        if (transfer.multicast && !rectangle_is_right(transfer)) return;
        if (!transfer.multicast && transfer.nodes.empty()) {
            return report(kCoordinates, transfer,
                          text(deed(transfer), ", and ", sits_at(transfer.place), "."));
        }
        const Tensor* tensor = machine.memory->tensor_around(transfer.remote);
        if (tensor && !tensor->freed && (transfer.page || tensor->in_dram()) &&
            !suits_buffer(transfer, *tensor))
            return;
        for (const Node node : transfer.nodes) {
            if (!(node.kind == Node::kBank ? is_in_dram(transfer, node) : is_in_l1(transfer, node)))
                return;
        }
        check_alignment(transfer);
        if (is_cut(transfer) && !transfer.cpu->halted()) {
            machine.report(kCutAddress, *transfer.cpu,
                           text(deed(transfer), ", where ", name_of(node_at(transfer.place)),
                                " sits.", kCutHint));
        }
    }

    void on_give_up(Cpu& cpu, const GiveUp& reason) override {
        if (reason.where != "pagerange") return;
        const auto [address, first, pages] = reason.numbers;
        if (const Tensor* tensor = live_tensor(cpu, address)) {
            machine.report(kPastTensor, cpu,
                           text("On core ", cpu.core->index, " ", name_of(cpu.role), " asks for ",
                                counted(pages, "page"), " from page ", first, " of ",
                                with_pages(*tensor), "."));
        }
    }

private:
    void report(const Rule& rule, const Transfer& transfer, std::string message) {
        if (is_cut(transfer)) message += kCutHint;
        machine.report(rule, *transfer.cpu, std::move(message));
    }

    static bool is_cut(const Transfer& transfer) {
        return transfer.place == Coordinates{0, 0} && !transfer.state_unset;
    }

    static std::string deed(const Transfer& transfer) {
        const std::string bytes = counted(transfer.bytes, "byte");
        const std::string what = transfer.kind == Transfer::kRead ? text(" reads ", bytes, " from")
                                 : transfer.kind == Transfer::kWrite
                                     ? text(" writes ", bytes, " to")
                                     : " increments";
        return text(subject(transfer.cpu->role), what, " address ", hex(transfer.remote), " at ",
                    transfer.multicast ? text(name_of(transfer.first_corner), " to ") : "",
                    name_of(transfer.place));
    }

    static std::string sits_at(Coordinates place) {
        std::string found = text("at ", name_of(place), " sits ", name_of(node_at(place)));
        if (node_at(place).kind != Node::kCore && place.x < kColumns && place.y < kRows) {
            found += text(". The core in column ", place.x, " and row ", place.y, " is at ",
                          name_of(coordinates_of(Node::core(place.y * kColumns + place.x))));
        }
        return found;
    }

    static std::string with_pages(const Tensor& tensor) {
        return text(name_of(tensor), ", which has ", counted(tensor.pages, "page"));
    }

    // Null, after a report, if none starts at that address.
    const Tensor* live_tensor(Cpu& cpu, uint32_t address) {
        const Tensor* tensor = machine.memory->tensor_around(address);
        if (tensor && tensor->address == address && !tensor->freed) return tensor;
        std::string why = "No tensor starts there.";
        if (address == 0) why += " A command's words that were not given are 0.";
        if (tensor && tensor->freed)
            why = capitalised(text(with_pages(*tensor), ", has been freed."));
        if (tensor && !tensor->freed)
            why += text(" It is ", address - tensor->address, " bytes into ", with_pages(*tensor),
                        ".");
        machine.report(kNoTensor, cpu,
                       text("On core ", cpu.core->index, " ", name_of(cpu.role), " takes ",
                            hex(address), " (", address, ") for a tensor's address. ", why));
        return nullptr;
    }

    bool page_exists(const Transfer& transfer) {
        const PageRequest& page = *transfer.page;
        Cpu& cpu = *transfer.cpu;
        const Tensor* tensor = live_tensor(cpu, page.tensor_address);
        if (!tensor) return false;
        const uint64_t stride =
            round_up(page.page_bytes, page.in_dram ? kDramAlignment : kL1Alignment);
        if (page.in_dram != tensor->in_dram() || stride != tensor->stride()) {
            report(kWrongAccessor, transfer,
                   text("The accessor is for pages of ", page.page_bytes, " bytes in ",
                        page.in_dram ? "DRAM" : "L1", ", but ", name_of(*tensor), " has pages of ",
                        tensor->stride(), " bytes in ", tensor->in_dram() ? "DRAM." : "L1."));
            return false;
        }
        if (page.mark && page.mark != tensor->sharding.mark) {
            machine.warn(kWrongAccessor, {cpu.core->index, cpu.role, transfer.site},
                         text("The accessor's arguments are those of a tensor that is sharded "
                              "otherwise than ",
                              name_of(*tensor), "."));
        }
        if (page.page < tensor->pages) return true;
        report(kPastTensor, transfer,
               text("On core ", cpu.core->index, " ", name_of(cpu.role),
                    transfer.kind == Transfer::kRead ? " reads page " : " writes page ", page.page,
                    " of ", with_pages(*tensor), "."));
        return false;
    }

    bool rectangle_is_right(const Transfer& transfer) {
        const Coordinates start = transfer.first_corner;
        const Coordinates end = transfer.place;
        const uint32_t sender = transfer.cpu->core->index;
        const std::string cast = text(subject(transfer.cpu->role), " of core ", sender,
                                      " multicasts from ", name_of(start), " to ", name_of(end));
        for (const Coordinates corner : {start, end}) {
            if (node_at(corner).kind == Node::kCore) continue;
            report(kCoordinates, transfer, text(cast, ", but ", sits_at(corner), "."));
            return false;
        }
        const auto [low, high] = transfer.noc == 0 ? std::pair(start, end) : std::pair(end, start);
        if (low.x > high.x || low.y > high.y) {
            report(kRectangle, transfer,
                   text(cast, " on NoC ", transfer.noc, ", which runs ",
                        transfer.noc == 0 ? "right and down" : "left and up",
                        ". So it goes the long way round, and reaches ", cores_in(transfer.nodes),
                        "."));
        } else if (start == end && node_at(start).index == sender) {
            report(kRectangle, transfer,
                   text(cast, ". That rectangle holds only core ", sender, " itself."));
        } else if (transfer.nodes.size() != transfer.declared_destinations) {
            const bool inside = std::ranges::count(cores_between(start, end, transfer.noc), sender);
            report(
                kDestinations, transfer,
                text(cast, " with num_dests ", transfer.declared_destinations, ", but it reaches ",
                     transfer.nodes.size(), ": ", cores_in(transfer.nodes), ".",
                     !inside             ? ""
                     : transfer.loopback ? " With loopback the sender counts too."
                                         : " Without loopback the sender does not count."));
        } else {
            return true;
        }
        return false;
    }

    bool may_be_bits(const Cpu& cpu, const Tensor& tensor, Format buffer) const {
        const bool same_width = tile_bytes(tensor.format) == tile_bytes(buffer);
        if (is_unsigned(tensor.format)) return same_width || !tensor.tiled;
        return is_unsigned(buffer) && (same_width || !cpu.part().images[kUnpack]);
    }

    // Bits and numbers look alike in a declaration, but small numbers have no exponent.
    bool is_taken_for_floats(const Cpu& cpu, const Tensor& tensor, Format buffer) {
        const bool floats = buffer == Format::kBfloat16 || buffer == Format::kFloat32;
        if (!floats || !cpu.part().images[kUnpack]) return false;
        const auto [known, is_new] = small_numbers_.try_emplace(tensor.address);
        if (is_new) known->second = holds_small_numbers(tensor);
        return known->second;
    }

    bool holds_small_numbers(const Tensor& tensor) const {
        constexpr uint8_t kLeastTopByte = 0x10;  // of a float above 2e-29
        const uint32_t width = tile_bytes(tensor.format) / 1024;
        std::vector<uint8_t> page(tensor.page_bytes);
        bool any = false;
        for (uint32_t index = 0; index < tensor.pages; ++index) {
            machine.memory->backing(tensor.locate(index), page.size()).read(page);
            for (size_t byte = 0; byte < page.size(); ++byte) {
                if (byte % width == width - 1 && page[byte] >= kLeastTopByte) return false;
                any |= page[byte] != 0;
            }
        }
        return any;
    }

    bool suits_buffer(const Transfer& transfer, const Tensor& tensor) {
        const Cpu& cpu = *transfer.cpu;
        const BufferSpec* buffer =
            transfer.local ? cpu.part().buffer_around(*transfer.local, tensor.format) : nullptr;
        if (!buffer || tensor.bank) return true;
        const uint32_t index = buffer->index;
        const bool as_bits =
            buffer->format != tensor.format && may_be_bits(cpu, tensor, buffer->format);
        const bool misread = as_bits && transfer.kind == Transfer::kRead &&
                             is_taken_for_floats(cpu, tensor, buffer->format);
        if (buffer->format != tensor.format && (!as_bits || misread)) {
            report(kFormat, transfer,
                   text("Buffer ", index, " is declared ", name_of(buffer->format),
                        ", but this moves ", name_of(tensor.format),
                        transfer.kind == Transfer::kRead ? " into it from " : " from it to ",
                        name_of(tensor), ".",
                        misread ? " It holds small whole numbers, and not floats' bits: as floats "
                                  "they would all be next to zero."
                                : ""));
        } else if (tensor.tiled && transfer.bytes == tensor.page_bytes &&
                   buffer->page_bytes % tensor.page_bytes) {
            report(kPageSize, transfer,
                   text("This moves a ", name_of(tensor.format), " tile of ", tensor.page_bytes,
                        " bytes, but buffer ", index, " has ", size_of(*buffer), "."));
        } else {
            return true;
        }
        return false;
    }

    bool is_rounded_up(const Transfer& transfer, const Tensor& tensor, Range held) const {
        return machine.options.plain && transfer.kind == Transfer::kRead &&
               held.contains(transfer.remote) &&
               transfer.remote_bytes().end <= held.end + tensor.spare_bytes();
    }

    bool is_in_dram(const Transfer& transfer, Node bank) {
        const Tensor* tensor = machine.memory->tensor_around(transfer.remote);
        if (kL1.contains(transfer.remote) || transfer.kind == Transfer::kAtomic) {
            report(kCoordinates, transfer,
                   text(deed(transfer), ". That is meant for a core's L1, but ",
                        sits_at(transfer.place), "."));
        } else if (!tensor || tensor->freed) {
            report(kNoTensor, transfer,
                   text(deed(transfer), ", in ", name_of(bank), ". ",
                        tensor ? capitalised(text(name_of(*tensor), " has been freed."))
                               : "No tensor lies there."));
        } else if (const Range held = tensor->held_by(bank);
                   !held.contains(transfer.remote_bytes()) &&
                   !is_rounded_up(transfer, *tensor, held)) {
            report(kPastTensor, transfer,
                   text("On core ", transfer.cpu->core->index, ": ", deed(transfer),
                        ". That runs past ", with_pages(*tensor), ", and ", held.size(),
                        " bytes in ", name_of(bank), "."));
        } else {
            return true;
        }
        return false;
    }

    bool is_in_l1(const Transfer& transfer, Node core) {
        using enum L1Region::Kind;
        const auto is_absent = [](const Cpu& cpu) { return cpu.state == CpuState::kAbsent; };
        const bool is_idle = std::ranges::all_of(machine.cores[core.index].cpus, is_absent);
        // A multicast may pass over cores that run nothing. They count as having its own buffers.
        const bool as_sender = is_idle && transfer.remote < machine.memory->lowest_l1_tensor();
        const L1Region region =
            l1_region(machine, as_sender ? transfer.cpu->core->index : core.index, transfer.remote);
        const bool of_program = region.kind == kBuffer || region.kind == kSemaphores;
        const bool readable = region.kind == kZeros || region.kind == kArguments;
        const bool allocated =
            of_program || region.kind == kTensor || (readable && transfer.kind == Transfer::kRead);
        const bool unlaunched = of_program && !transfer.multicast && is_idle;
        if (allocated && !unlaunched && region.bytes.contains(transfer.remote_bytes())) return true;

        const std::string there =
            text(deed(transfer), transfer.multicast ? ". That includes " : ". There sits ",
                 name_of(core));
        if (unlaunched) {
            report(kCoordinates, transfer,
                   text(there,
                        ", which this launch does not use, so it has no buffers or semaphores."));
        } else if (!allocated) {
            report(kCoordinates, transfer,
                   text(there, ", and on it that address is ",
                        kL1.contains(transfer.remote) ? region.name() : "beyond L1", "."));
        } else {
            report(region.kind == kTensor ? kPastTensor : kTransferTooLong, transfer,
                   text(there, ". The range starts ", region.name(), ", which has ",
                        region.bytes.size(), " bytes, and runs ",
                        transfer.remote_bytes().end - region.bytes.end, " past its end."));
        }
        return false;
    }

    void check_alignment(const Transfer& transfer) {
        if (!transfer.local) {
            if (transfer.remote % 4 == 0) return;
            return report(
                kMisaligned, transfer,
                text(deed(transfer), ". A word's address must be a multiple of 4, and this leaves ",
                     transfer.remote % 4, "."));
        }
        const bool reads = transfer.kind == Transfer::kRead;
        const bool from_dram = reads && transfer.nodes.front().kind == Node::kBank;
        const uint32_t step = from_dram ? kDramAlignment : kL1Alignment;
        const uint64_t source = reads ? transfer.remote : *transfer.local;
        const uint64_t target = reads ? *transfer.local : transfer.remote;
        // A local end that is not in L1 at all has a better name.
        if (source % step == target % step || *transfer.local >= kL1Bytes) return;
        report(kMisaligned, transfer,
               text(from_dram ? "A read from DRAM"
                    : reads   ? "A read from L1"
                              : "A write",
                    " needs both addresses to leave the same remainder when divided by ", step,
                    ". The source ", hex(source), " leaves ", source % step,
                    ", and the destination ", hex(target), " leaves ", target % step, "."));
    }

    std::map<uint32_t, bool> small_numbers_;  // by a tensor's address
};

const Watch<AddressRules> kAddressRules{Watcher::kAddresses};

}  // namespace
}  // namespace km
