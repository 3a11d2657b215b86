// What a routine of the vector unit works on: copies of dest's registers, and the unit's own.
//
// Each value has a tag beside it. The hardware leaves the tags at 0. Whoever wants to know where
// values go runs the routine again, with a `Follower`.
#pragma once

#include <bitset>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "card/math/sfpi/batch.hpp"
#include "card/math/vector.hpp"

namespace km::math {

constexpr size_t kLanes = 32;

// The unit's registers that routines keep from one call to the next.
using HeldWords = std::array<std::array<uint32_t, kLanes>, 4>;

struct Cell {
    uint32_t word = 0, tag = 0;
};

class Follower {
public:
    explicit Follower(HeldWords& tags) : held_tags(tags) {}

    // Fills in the tags of a dest register. They start at 0, as those of constants do.
    virtual void tag(uint32_t index, Tile& tags) = 0;
    // Of a value that is worked out from two others.
    virtual uint32_t joined(uint32_t a, uint32_t b) = 0;
    // Of a value that is where it is because of how it compared with another.
    virtual uint32_t compared(uint32_t own, uint32_t other) = 0;

    HeldWords& held_tags;

protected:
    ~Follower() = default;
};

class Workspace {
public:
    struct Register {
        uint32_t index;
        Tile words, tags{};
        std::bitset<kTileValues> written;
    };
    using Dest = std::function<const Tile&(uint32_t index)>;

    // Runs the routine.
    Workspace(const VectorWork& work, Dest dest, const HeldWords& held, Follower* follower);

    // A position past a register's end is in the next.
    Cell get(uint32_t index, size_t position) {
        const Register& from = at(index + position / kTileValues, true);
        ++reads;
        return {from.words[position % kTileValues], from.tags[position % kTileValues]};
    }
    void put(uint32_t index, size_t position, Cell cell) {
        Register& to = at(index + position / kTileValues, false);
        ++writes;
        position %= kTileValues;
        to.words[position] = cell.word, to.tags[position] = cell.tag;
        to.written.set(position);
    }
    void put_float(uint32_t index, size_t position, Cell cell) {
        cell.word = flushed(cell.word) & (work.wide_dest ? ~0u : kBfloat16Bits);
        put(index, position, cell);
    }

    Cell joined(uint32_t word, Cell a, Cell b) {
        return {word, a.tag | b.tag ? follower_->joined(a.tag, b.tag) : 0};
    }
    Cell compared(Cell own, Cell other) {
        return {own.word, own.tag | other.tag ? follower_->compared(own.tag, other.tag) : 0};
    }
    // On floats.
    Cell multiply_add(Cell a, Cell b, Cell c);
    Cell add(Cell a, Cell b) { return multiply_add(a, {as_word(1)}, b); }
    Cell sub(Cell a, Cell b) { return multiply_add(b, {as_word(-1)}, a); }
    Cell mul(Cell a, Cell b) { return multiply_add(a, b, {}); }

    const Register& result(uint32_t index) const { return *registers_[index % kSlots]; }
    HeldWords held_words() const;

    const VectorWork work;
    std::array<std::array<Cell, kLanes>, 4> held;
    // The registers that it read before it wrote them, and those that it wrote.
    std::vector<uint32_t> inputs, outputs;
    uint32_t reads = 0, writes = 0;
    std::vector<sfpi::Vector> made;

private:
    static constexpr size_t kSlots = 16;

    Register& at(uint32_t index, bool to_read) {
        std::unique_ptr<Register>& slot = registers_[index % kSlots];
        if (!slot) open(index, to_read);
        // An index past dest's end can share an open register's slot, and the rules must see it.
        if (index > slot->index && !std::exchange(has_wrapped_, true)) inputs.push_back(index);
        if (!to_read && !is_output_[index % kSlots]) {
            is_output_[index % kSlots] = true;
            outputs.push_back(index);
        }
        return *slot;
    }
    void open(uint32_t index, bool to_read);

    Dest dest_;
    Follower* follower_;
    std::array<std::unique_ptr<Register>, kSlots> registers_;
    std::array<bool, kSlots> is_output_{};
    bool has_wrapped_ = false;
};

}  // namespace km::math
