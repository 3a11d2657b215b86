// The buffer rules for tiles, which a compute kernel names by buffer and index, not by address.
#include "card/rules/buffer_rules.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/ledger.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

class ComputeBufferRules final : public Observer {
public:
    explicit ComputeBufferRules(Machine& owner) : Observer(owner), ledger_(owner.unit<Ledger>()) {}

    void on_unpack(Cpu& cpu, const Unpacking& step) override {
        for (const Operand& operand : step.operands) {
            const bool as_rows = step.operation.op == abi::MatrixOp::kTilize;
            if (const BufferSpec* buffer = checked(cpu, operand.place.buffer, as_rows)) {
                check_waited(cpu, operand.place, *buffer);
            }
        }
    }

    void on_pack(Cpu& cpu, const PackStep& step) override {
        if (const BufferSpec* buffer = checked(cpu, step.place.buffer, step.place.tiles_per_row)) {
            check_reserved(cpu, step.place, *buffer);
        }
    }

private:
    // Null if it is not declared. Row-major data may have pages of any size.
    const BufferSpec* checked(Cpu& cpu, uint32_t index, bool as_rows) {
        const BufferSpec* buffer = cpu.part().buffer(index);
        if (!buffer) {
            machine.tell<&Observer::on_buffer_call>(cpu, BufferCall::kPointer, index, 0u);
        } else if (!as_rows && buffer->page_bytes != tile_bytes(buffer->format)) {
            machine.report(kPageSize, cpu,
                           text("Buffer ", index, " has pages of ", buffer->page_bytes,
                                " bytes, but a tile of its format, ", name_of(buffer->format),
                                ", is ", tile_bytes(buffer->format), " bytes."));
        }
        return buffer;
    }

    // From the buffer's pointer up to the tile's end.
    static uint64_t pages_needed(const TilePlace& place, const BufferSpec& buffer) {
        const TileSpan span = span_of(place, buffer, buffer.format);
        return (span.offset + span.bytes + buffer.page_bytes - 1) / buffer.page_bytes;
    }

    // A tensor's pages are there from the start, so they need no claim.
    static bool lies_in_tensor(const BufferSpec& buffer, std::span<const uint32_t> offsets,
                               uint64_t pages) {
        return buffer.on_tensor &&
               offsets[buffer.index] + pages * buffer.page_bytes <= buffer.bytes().size();
    }

    static std::string tile_of(const TilePlace& place, uint64_t needed) {
        if (place.tiles_per_row) {
            return text("rows that span ", counted(needed, "page"), " of buffer ", place.buffer);
        }
        return text("tile ", static_cast<int32_t>(place.page), " of buffer ", place.buffer);
    }

    void check_waited(Cpu& cpu, const TilePlace& place, const BufferSpec& buffer) {
        const BufferUse& use = ledger_.of(*cpu.core, place.buffer);
        const BufferEnd none, &front = use.end_of(false, cpu.role);
        const BufferEnd& end = front.role == cpu.role ? front : none;
        const uint64_t needed = pages_needed(place, buffer);
        if (needed <= end.claimed || use.is_steered ||
            lies_in_tensor(buffer, cpu.read_offset, needed) ||
            (needed == 1 && ledger_.holds_known_constant(cpu, buffer)))
            return;

        std::string message = text("Unpack reads ", tile_of(place, needed), ", but ");
        std::vector<Related> related;
        if (end.claimed) {
            message += text("it has waited for only ", counted(end.claimed, "page"),
                            ". Tiles are numbered from 0 at the buffer's front.");
            if (end.claims_since_move > 1) message += " Waits do not add up.";
            related = noted(end.claim_site, "The wait is here.");
        } else {
            const bool popped = end.move_site != kNoSite;
            message += text("it has not waited for any of its pages",
                            popped ? " since the last pop." : ".");
            related = noted(end.move_site, "The last pop is here.");
        }
        if (use.producer.role == kPack) {
            message +=
                " Pack fills this buffer, and runs apart from unpack: only a push and then "
                "a wait put a pack before a read.";
            related.push_back({use.producer.call_site, "Pack last used the buffer here."});
        }
        machine.report(kBeyondWait, cpu, std::move(message), std::move(related));
    }

    void check_reserved(Cpu& cpu, const TilePlace& place, const BufferSpec& buffer) {
        const BufferUse& use = ledger_.of(*cpu.core, place.buffer);
        const BufferEnd none, &end = use.producer.role == cpu.role ? use.producer : none;
        const uint64_t needed = pages_needed(place, buffer);
        if (needed <= end.claimed || use.is_steered ||
            lies_in_tensor(buffer, cpu.write_offset, needed) ||
            (needed == 1 && ledger_.is_free_for_constant(cpu, buffer)))
            return;

        std::string message = text("Pack writes ", tile_of(place, needed), ", but ");
        std::vector<Related> related;
        if (end.claimed) {
            message += text("it has reserved only ", counted(end.claimed, "page"),
                            ". Until a push, each pack_tile takes the next page, counting from 0.");
            if (end.claims_since_move > 1) message += " Reserves do not add up.";
            related = noted(end.claim_site, "The reserve is here.");
        } else {
            const bool pushed = end.move_site != kNoSite;
            message += text("it has not reserved any of its pages",
                            pushed ? " since the last push." : ".");
            related = noted(end.move_site, "The last push is here.");
        }
        if (use.consumer.role == kUnpack) {
            message +=
                " Unpack reads this buffer, and runs apart from pack, so it may see the "
                "page before or after this write.";
            related.push_back({use.consumer.call_site, "Unpack last used the buffer here."});
        }
        machine.report(kOutsideReserved, cpu, std::move(message), std::move(related));
    }

    Ledger& ledger_;
};

const Watch<ComputeBufferRules> kComputeBufferRules{Watcher::kComputeBuffers};

}  // namespace
}  // namespace km
