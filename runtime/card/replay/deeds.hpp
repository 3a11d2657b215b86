// Everything in a replay that moves or makes a number, so that the host can follow one backwards.
#pragma once

#include <deque>
#include <unordered_map>

#include "card/compute/engine.hpp"
#include "card/replay/replay.hpp"

namespace km {

// `_virtual/origins/deeds.py` has the same fields. Deeds are numbered from 1, and 0 is none.
struct Deed {
    enum Kind : uint32_t { kHost, kRead, kWrite, kWord, kStore, kPack, kUnpack, kMatrix, kVector };

    static uint32_t node_number(Node node) {
        return node.index + (node.kind == Node::kBank ? kFirstBankPeer : 0);
    }

    uint64_t time, turn;
    Kind kind;
    uint32_t core, role, site;
    // The bytes that it writes or unpacks.
    uint32_t node, address, bytes;
    uint32_t row_stride;  // of a tile in row-major data
    // A transfer's source, as it was before the deed `as_of`.
    uint32_t source_node, source_address, as_of;
    uint32_t a, b, c, before;  // the deeds that made its operands, and its dest register
    uint32_t operation;  // abi::Operation::word, an abi::VectorOp, or the packer's abi::ReluMode
    uint32_t adds;       // onto dest, or onto the page
    uint32_t faces;
    uint32_t index;   // its dest register
    uint32_t format;  // of `page`, or else of `values`
    // Blocks: the register's words afterwards; the page's bytes; and for each word, one more than
    // the place that it came from, or 0 if it was masked. A store's `values` is the infinity or
    // NaN that it puts in a buffer of floats, if its CPU has loaded none. A vector operation that
    // chooses has in `places` a bit for each operand that a result needs. A routine has there the
    // deed of each result's largest source, times 1,024, plus its position; or ~0 for no result.
    uint32_t values, page, places;
};

class Deeds final : Observer, AccessObserver {
public:
    static constexpr uint64_t kMostBytes = 384 << 20;

    static_assert(kMostBytes / sizeof(Deed) < 0.9 * UINT32_MAX / math::kTileValues);

    explicit Deeds(Replay& replay);

    // A moment's worth of the replay. False at its end, or at that turn.
    bool advance(uint64_t last_turn);
    // Call it before reading, to finish the last deed.
    void settle();
    bool is_full() const { return block_bytes_ + all.size() * sizeof(Deed) > kMostBytes; }

    std::deque<Deed> all{Deed{}};
    std::vector<const std::string*> blocks;

private:
    struct Write {
        const Transfer* transfer;
        uint64_t number;
    };
    struct Unit {
        Unpacking unpacking;
        std::array<Operand, 2> operands;
        std::array<std::array<uint32_t, 2>, 2> banks{};  // the deeds in sources A and B
        size_t operands_read = 0;
        abi::Operation operation;
        uint32_t dest = 0;
        PackStep packing;
        std::array<bool, kRoles> has_loaded_non_finite{};
        std::map<const DestRegister*, uint32_t> registers;
        math::HeldWords held{};  // the sources of what is in the vector unit's own registers
        std::array<std::deque<Write>, 2 * kNocs> unsent;  // by mover and NoC, in order
    };

    class SourceFollower;

    void on_issued(const Transfer& transfer) override;
    void on_landing(const Transfer& transfer, Node far) override;
    void on_landed(const Transfer& transfer) override { sent_.erase(transfer.number); }
    void on_load_or_store(Cpu& cpu, const BusRequest& request) override;
    using AccessObserver::on_load_or_store;
    void on_access(Cpu& cpu, Access& access) override;
    void on_unpack(Cpu& cpu, const Unpacking& step) override;
    void on_matrix_op(Cpu& cpu, abi::Operation operation, uint32_t dest) override;
    void on_vector_op(Cpu& cpu, const VectorStep& step) override;
    void on_pack(Cpu& cpu, const PackStep& step) override {
        units_[cpu.core->index].packing = step;
    }
    void on_registers_taken(Cpu& cpu, Registers registers) override;
    void on_dest_call(Cpu&, DestCall) override { settle(); }

    Deed& add(Deed::Kind kind, Place place, Cycle time);
    Deed& add(Deed::Kind kind, Cpu& cpu) { return add(kind, machine.place_of(cpu), cpu.time); }
    Deed& add_tile(Deed::Kind kind, Cpu& cpu, abi::Port port, const TilePlace& place, Range bytes);
    void will_write(Deed& deed, uint32_t node, Range bytes);
    void will_make(Deed& deed, Cpu& cpu, uint32_t index);
    void follow_routine(Cpu& cpu, const VectorStep& step);
    void unpack(Cpu& cpu, Range bytes);
    void pack(Cpu& cpu, Range bytes);
    uint32_t maker_of(const Cpu& cpu, const DestRegister& target);
    uint32_t block_of(std::span<const std::byte> bytes);
    uint32_t words_of(const Part& part, const math::Tile& held, uint32_t format);
    uint32_t page_of(const Deed& deed);

    Replay& replay_;
    std::array<Unit, kCores> units_;
    std::unordered_map<uint64_t, uint32_t> sent_;              // by a write's number, its `as_of`
    std::unordered_map<std::string, uint32_t> block_numbers_;  // most tiles are seen again
    uint64_t block_bytes_ = 0;
    const DestRegister* unread_result_ = nullptr;
    bool has_unread_page_ = false;
};

}  // namespace km
