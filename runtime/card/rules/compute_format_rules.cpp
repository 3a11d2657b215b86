// The source registers and the packer each have a format, which must be their buffer's.
#include "card/compute/vector_facts.hpp"
#include "card/rules/compute_wording.hpp"
#include "card/rules/watch.hpp"

namespace km {
namespace {

using abi::MatrixOp;
using abi::Port;

const Rule kWrongFormat{
    kComputeTopic,
    {"format-not-reconfigured", Severity::kError, 22, "a unit is set up for another format",
     "A buffer is unpacked or packed while its source register, or the packer, is set up for "
     "another format.",
     "the bytes are taken for the other format, and the numbers are nonsense.",
     "before changing to a buffer of another format, call reconfig_data_format (or its _srca or "
     "_srcb form) for inputs and pack_reconfig_data_format for the output."}};
const Rule kSourceOrder{
    kComputeTopic,
    {"matmul-source-order", Severity::kError, 21, "a matmul's two formats are set up crosswise",
     "A matmul of two formats after a start-up without `SrcOrder::Reverse`.",
     "each operand is read in the other's format, and the numbers are nonsense.",
     "start up with compute_kernel_hw_startup<SrcOrder::Reverse>(in0, in1, out)."}};
const Rule kUnfitFormat{
    kComputeTopic,
    {"format-not-supported", Severity::kError, 22, "this operation cannot take this format",
     "A format that the unit has no path for, such as int32 in the matrix unit.",
     "nothing complains, and the numbers are nonsense.",
     "use a format that the operation takes; the book's page on numbers lists them."}};
// A rehearsal that meets an "unmodelled" variant leaves the run to the attached card.
const Rule kUnmodelledFormat{
    kComputeTopic,
    {"format-not-supported/unmodelled", Severity::kError, 22,
     "this operation cannot take this format",
     "A format that silicon takes for this operation, and the virtual card does not.",
     "this may well work. It is only the virtual card that lacks it.", kUnfitFormat.advice}};
const Rule kCastWidth{
    kComputeTopic,
    {"typecast-dest-width", Severity::kWarning, 22, "this typecast needs a dest of the other width",
     "A typecast with a 16-bit dest, other than between uint16 and a 16-bit float; or one from "
     "uint16 to a 16-bit float with a 32-bit dest.",
     "the routine loads or stores values of the other width, so the numbers are nonsense.",
     "set fp32_dest_acc_en if either format has 32 bits or is uint8, and else leave it off."}};

struct Unfit {
    Unfit(const char* why, const Rule& broken = kUnfitFormat) : reason(why), rule(broken) {}

    const char* reason;  // null if the format is fit
    const Rule& rule;
};

constexpr Format family_of(Format format) {
    return format == Format::kUint32 ? Format::kInt32 : format;
}

constexpr bool is_arithmetic(abi::Operation operation) {
    return operation.op != MatrixOp::kCopy && operation.op != MatrixOp::kTranspose &&
           operation.op != MatrixOp::kTilize && operation.op != MatrixOp::kUntilize;
}

constexpr const char* kNoFloat16 =
    "The virtual card stores and moves float16, but computing with it is not on the virtual card.";
constexpr const char* kNoRows = "Its values share exponents, so it has no row-major form.";

class FormatRules final : public Observer {
public:
    using Observer::Observer;

    void on_startup(Cpu& cpu, uint32_t flags) override {
        if (cpu.role != kUnpack) return;
        cores_[cpu.core->index].unreversed_startup =
            flags & abi::kReversed ? kNoSite : machine.site_of(cpu);
    }

    void on_format_set(Cpu& cpu, Port port, uint32_t buffer) override {
        setting_of(cpu, port) = {buffer, machine.site_of(cpu)};
    }

    void on_unpack(Cpu& cpu, const Unpacking& step) override {
        for (const Operand& operand : step.operands) {
            if (!cpu.part().buffer(operand.place.buffer)) return;
        }
        for (const Operand& operand : step.operands) {
            report_unfit(cpu, operand.place.buffer, why_unfit(cpu, step, operand));
        }
        for (const Operand& operand : step.operands) {
            if (fits(cpu, operand.port, operand.place.buffer)) continue;
            if (is_crosswise(cpu, step)) return report_crosswise(cpu, step);
            return report_wrong(cpu, operand.port, operand.place.buffer);
        }
    }

    void on_vector_op(Cpu& cpu, const VectorStep& step) override {
        const math::VectorWork& work = step.work;
        if (!changes_format(work.op) || work.op == abi::VectorOp::kFloatToUint16) return;
        const bool is_narrow =
            work.op == abi::VectorOp::kUint16ToFloat && work.flags & abi::kVariant;
        if (is_narrow != work.wide_dest) return;
        machine.report(kCastWidth, cpu,
                       text("This conversion works on a ", is_narrow ? 16 : 32,
                            "-bit dest, but fp32_dest_acc_en is ", is_narrow ? "on." : "off."));
    }

    void on_pack(Cpu& cpu, const PackStep& step) override {
        const uint32_t buffer = step.place.buffer;
        if (!cpu.part().buffer(buffer)) return;
        report_unfit(cpu, buffer, why_unfit(cpu, step));
        if (!fits(cpu, Port::kPacker, buffer)) report_wrong(cpu, Port::kPacker, buffer);
    }

private:
    struct Setting {
        uint32_t buffer = 0;
        Site site = kNoSite;
    };
    struct State {
        std::array<Setting, 3> ports;
        Site unreversed_startup = kNoSite;
    };

    Setting& setting_of(const Cpu& cpu, Port port) {
        return cores_[cpu.core->index].ports[static_cast<size_t>(port)];
    }
    static Format format_of(const Cpu& cpu, uint32_t buffer) {
        return cpu.part().buffers[buffer].format;
    }

    // A port that was never set up is the start-up rule's business.
    bool fits(Cpu& cpu, Port port, uint32_t buffer) {
        const std::optional<Format> format = engine_of(machine, *cpu.core).format_of(port);
        if (!format) return setting_of(cpu, port).site == kNoSite;
        return family_of(*format) == family_of(format_of(cpu, buffer));
    }

    bool is_crosswise(Cpu& cpu, const Unpacking& step) {
        if (step.operands.size() != 2 || step.operands[0].port != Port::kSourceB) return false;
        return fits(cpu, Port::kSourceA, step.operands[0].place.buffer) &&
               fits(cpu, Port::kSourceB, step.operands[1].place.buffer);
    }

    void report_crosswise(Cpu& cpu, const Unpacking& step) {
        const uint32_t first = step.operands[0].place.buffer,
                       second = step.operands[1].place.buffer;
        const bool is_matmul = step.operation.op == MatrixOp::kMatmul;
        const Site site = setting_of(cpu, Port::kSourceB).site;
        const bool by_startup = is_matmul && site == cores_[cpu.core->index].unreversed_startup;
        machine.report(
            by_startup ? kSourceOrder : kWrongFormat, cpu,
            text(is_matmul ? "A matmul" : "A sum along rows", " reads its first operand (buffer ",
                 first, ", ", name_of(format_of(cpu, first)),
                 ") through source B and its second (buffer ", second, ", ",
                 name_of(format_of(cpu, second)),
                 ") through source A, but they are set up the other way round.",
                 by_startup ? ""
                            : text(" It needs reconfig_data_format(", second, ", ", first, ").")),
            noted(site, by_startup ? "This start-up has no SrcOrder::Reverse."
                                   : "They were set up here."));
    }

    void report_wrong(Cpu& cpu, Port port, uint32_t buffer) {
        const Setting& setting = setting_of(cpu, port);
        const std::optional<Format> format = engine_of(machine, *cpu.core).format_of(port);
        const char* cure = port == Port::kPacker    ? "pack_reconfig_data_format"
                           : port == Port::kSourceA ? "reconfig_data_format_srca"
                                                    : "reconfig_data_format_srcb";
        machine.report(
            kWrongFormat, cpu,
            text("Buffer ", buffer, " holds ", name_of(format_of(cpu, buffer)), ", but ",
                 name_of(port), " is set up for ",
                 format ? name_of(*format) : "a buffer that was never declared", ". It needs ",
                 cure, "(", buffer, ")."),
            noted(setting.site, text("Here ", name_of(port), " was given the format of buffer ",
                                     setting.buffer, ".")));
    }

    Unfit why_unfit(const Cpu& cpu, const Unpacking& step, const Operand& operand) const {
        const uint32_t buffer = operand.place.buffer;
        const Format format = format_of(cpu, buffer);
        const bool wide_dest = cpu.part().compute.fp32_dest_acc_en;
        const bool whole = goes_whole(cpu.part(), buffer, format);
        const MatrixOp op = step.operation.op;
        if (format == Format::kFloat16) return {kNoFloat16, kUnmodelledFormat};
        if (shares_exponents(format) && op == MatrixOp::kTilize) return kNoRows;
        if (op == MatrixOp::kTilize && step.operation.variant) {
            const bool fits = format == Format::kFloat32 || format == Format::kBfloat16;
            return fits ? nullptr : "A fast tilize takes bfloat16 and float32. Use tilize_block.";
        }
        if (whole && format == Format::kFloat32 && !wide_dest) {
            return "It is set to UnpackToDestFp32, which needs fp32_dest_acc_en.";
        }
        if (!is_arithmetic(step.operation)) return nullptr;
        if (whole && format == Format::kFloat32) {
            return "It is set to UnpackToDestFp32, so its tiles bypass the matrix unit. Use "
                   "copy_tile and the vector unit, or the default mode.";
        }
        if (whole || format == Format::kUint16) {
            return "The matrix unit has no arithmetic for it. Use copy_tile, then the vector "
                   "unit's add_int_tile, sub_int_tile or mul_int_tile.";
        }
        if (format != Format::kUint8) return nullptr;
        const auto is_uint8 = [&](const Operand& one) {
            return format_of(cpu, one.place.buffer) == Format::kUint8;
        };
        const bool reduces = op == MatrixOp::kReduceSum || op == MatrixOp::kReduceMax;
        if (reduces || step.operation.reuse != abi::Reuse::kNone) {
            return {"This operation on it is not on the virtual card.", kUnmodelledFormat};
        }
        if (std::ranges::all_of(step.operands, is_uint8)) return nullptr;
        return "The matrix unit cannot mix integers with floats.";
    }

    Unfit why_unfit(Cpu& cpu, const PackStep& step) {
        const Format format = format_of(cpu, step.place.buffer);
        if (format == Format::kFloat16) return {kNoFloat16, kUnmodelledFormat};
        if (shares_exponents(format) && step.place.tiles_per_row) return kNoRows;
        if (step.mode == abi::PackerMode::kFastTilize && format == Format::kFloat32) {
            return {"A fast tilize into it is not on the virtual card. Use tilize_block.",
                    kUnmodelledFormat};
        }
        const auto has_lower_half = [](uint32_t word) { return word & 0xffff; };
        if (format == Format::kUint16 && cpu.part().compute.fp32_dest_acc_en &&
            std::ranges::any_of(engine_of(machine, *cpu.core).dest.of_pack(step.dest).tile,
                                has_lower_half)) {
            return "With fp32_dest_acc_en the packer takes the upper half of each 32-bit value, "
                   "not the lower. Turn that off, pack to uint32, or call typecast_tile first.";
        }
        if (format != Format::kBfloat16 && format != Format::kFloat32 &&
            engine_of(machine, *cpu.core).packing.adds) {
            return {
                "pack_reconfig_l1_acc is on, and adding to such a page is not on the virtual "
                "card: it takes bfloat16 and float32.",
                kUnmodelledFormat};
        }
        return nullptr;
    }

    void report_unfit(Cpu& cpu, uint32_t buffer, Unfit unfit) {
        if (!unfit.reason) return;
        machine.report(unfit.rule, cpu,
                       text("Buffer ", buffer, " holds ", name_of(format_of(cpu, buffer)), ". ",
                            unfit.reason));
    }

    std::array<State, kCores> cores_;
};

const Watch<FormatRules> kFormatRules{Watcher::kComputeFormats};

}  // namespace
}  // namespace km
