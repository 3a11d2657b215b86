// The packer: from dest to a circular buffer.
#include "card/compute/engine.hpp"
#include "card/costs.hpp"

namespace km {
namespace {

constexpr uint32_t kMostTilesAtOnce = 16;  // all of dest

void write_tile(Machine& machine, Cpu& cpu, uint32_t dest, const TilePlace& place) {
    Engine& engine = engine_of(machine, *cpu.core);
    PackStep step{static_cast<abi::PackerMode>(cpu.argument(0)), dest, place, false};
    const math::Tile* tile = &engine.dest.of_pack(step.dest).tile;
    math::Tile masked;
    if (engine.packer_mask != abi::Axis::kNone) {
        masked = *tile;
        step.mask_erases = math::mask_edges(engine.packer_mask, masked);
        tile = &masked;
    }
    machine.tell<&Observer::on_pack>(cpu, step);
    const BufferSpec* buffer = cpu.part().buffer(place.buffer);
    if (!buffer || cpu.halted()) return;

    math::Packing packing = engine.packing;
    packing.format = engine.format_of(abi::Port::kPacker).value_or(buffer->format);
    packing.wide_dest =
        cpu.part().compute.fp32_dest_acc_en && step.mode != abi::PackerMode::kFastTilize;
    packing.precise = cpu.part().compute.bfp8_pack_precise;
    packing.adds &= packing.format == Format::kFloat32 || packing.format == Format::kBfloat16;
    const TileSpan span = span_of(place, *buffer, packing.format);
    const uint64_t address = buffer->address + cpu.write_offset[place.buffer] + span.offset;
    Access access{Access::kPack, Range::at(address, span.bytes)};
    if (!machine.touch(cpu, access)) return;

    std::array<uint8_t, sizeof(math::Tile)> page;
    if (packing.adds) span.read(*cpu.core->l1, address, page.data());
    math::pack(*tile, packing, page.data());
    span.write(*cpu.core->l1, address, page.data());
    const uint32_t cycles = tile_bytes(packing.format) / cost::kPackBytesPerCycle;
    machine.record(cpu, {.kind = EventKind::kPack,
                         .index = place.buffer,
                         .count = tile_bytes(packing.format),
                         .address = static_cast<uint32_t>(address),
                         .peer_address = cycles,
                         .link = step.dest});
    cpu.time += cycles;
    machine.l1_changed(*cpu.core, access.bytes, cpu.time);
}

void pack(Machine& machine, Cpu& cpu) {
    TilePlace place{cpu.argument(2), cpu.argument(3)};
    if (place.page == abi::kNextPage && place.buffer < kBuffers) {
        Engine::PackPointer& pointer = engine_of(machine, *cpu.core).pack_pointers[place.buffer];
        const uint32_t pushed = cpu.core->pushed[place.buffer];
        if (pointer.pushed != pushed) pointer = {0, pushed};
        place.page = pointer.next_page++;
    }
    const Engine& engine = engine_of(machine, *cpu.core);
    const uint32_t tiles = engine.packer_mode == abi::PackerMode::kTiles ? engine.packer_tiles : 1;
    for (uint32_t i = 0; i < std::clamp(tiles, 1u, kMostTilesAtOnce) && !cpu.halted(); ++i) {
        write_tile(machine, cpu, cpu.argument(1) + i, {place.buffer, place.page + i});
    }
}

void pack_rows(Machine& machine, Cpu& cpu) {
    write_tile(machine, cpu, cpu.argument(1),
               {cpu.argument(2), cpu.argument(3), cpu.argument(4), cpu.argument(5)});
}

const CallHandler kPackTile{abi::kPack, kActs, pack};
const CallHandler kPackRows{abi::kPackRows, kActs, pack_rows};

}  // namespace
}  // namespace km
