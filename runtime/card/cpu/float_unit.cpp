#include "card/cpu/float_unit.hpp"

#include <cmath>

#include "card/cpu/soft_float.hpp"

namespace km {
namespace {

constexpr uint64_t kBox = 0xFFFF'FFFF'0000'0000;
constexpr uint32_t kDynamicRounding = 7;

template <typename Bits>
Bits unbox(uint64_t held) {
    if (sizeof(Bits) == 4 && (held & kBox) != kBox) return SoftFloat<Bits>::kNan;
    return held;
}

// One instruction, on singles or on doubles.
template <typename Bits>
class Step {
public:
    Step(FloatUnit& unit, uint32_t word, std::array<uint64_t, kDiscard + 1>& x, bool flags_wanted)
        : unit_(unit),
          x_(x),
          word_(word),
          rounding_(funct3() == kDynamicRounding ? unit.rounding : funct3()),
          by_host_(!flags_wanted && rounding_ == kToEven),
          soft_(Rounding(rounding_), unit.flags),
          a_(unbox<Bits>(unit.f[rs1()])),
          b_(unbox<Bits>(unit.f[rs2()])) {}

    bool run() {
        if ((word_ & 0x7F) != 0x53) return rounding_ <= kToLarger && multiply_add();
        switch (word_ >> 27) {
            case 0x04: return inject_sign();
            case 0x05: return funct3() < 2 && choose(funct3() == 1);
            case 0x14: return compare();
            case 0x1C:
                if (rs2() != 0 || funct3() > 1) return false;
                return set_x(funct3() ? classify() : std::make_signed_t<Bits>(unit_.f[rs1()]));
            case 0x1E: return rs2() == 0 && funct3() == 0 && set_f(x_[rs1()]);
            default: return rounding_ <= kToLarger && rounded_operation();
        }
    }

private:
    using Soft = SoftFloat<Bits>;
    using Host = std::conditional_t<sizeof(Bits) == 4, float, double>;
    using Other = std::conditional_t<sizeof(Bits) == 4, uint64_t, uint32_t>;

    uint32_t rd() const { return word_ >> 7 & 31; }
    uint32_t funct3() const { return word_ >> 12 & 7; }
    uint32_t rs1() const { return word_ >> 15 & 31; }
    uint32_t rs2() const { return word_ >> 20 & 31; }
    static Host host(Bits bits) { return std::bit_cast<Host>(bits); }
    static Bits bits(Host value) {
        return std::isnan(value) ? Soft::kNan : std::bit_cast<Bits>(value);
    }

    bool set_f(Bits value) {
        unit_.f[rd()] = sizeof(Bits) == 4 ? value | kBox : value;
        return true;
    }
    bool set_x(int64_t value) {
        x_[rd() ? rd() : kDiscard] = value;
        return true;
    }

    bool multiply_add() {
        const Bits a = a_ ^ (word_ & 8 ? Soft::kSign : 0);
        const Bits c = unbox<Bits>(unit_.f[word_ >> 27]) ^ (word_ & 4 ? Soft::kSign : 0);
        return set_f(by_host_ ? bits(std::fma(host(a), host(b_), host(c)))
                              : soft_.multiply_add(a, b_, c));
    }

    bool rounded_operation() {
        const Host a = host(a_), b = host(b_);
        const uint64_t whole = x_[rs1()];
        switch (word_ >> 27) {
            case 0x00: return set_f(by_host_ ? bits(a + b) : soft_.add(a_, b_));
            case 0x01: return set_f(by_host_ ? bits(a - b) : soft_.add(a_, b_ ^ Soft::kSign));
            case 0x02: return set_f(by_host_ ? bits(a * b) : soft_.multiply(a_, b_));
            case 0x03: return set_f(by_host_ ? bits(a / b) : soft_.divide(a_, b_));
            case 0x0B:
                return rs2() == 0 && set_f(by_host_ ? bits(std::sqrt(a)) : soft_.square_root(a_));
            case 0x08:
                return rs2() == (sizeof(Bits) == 4) &&
                       set_f(soft_.from_other(unbox<Other>(unit_.f[rs1()])));
            case 0x18:
                if (rs2() == 0) return set_x(soft_.template to_integer<int32_t>(a_));
                if (rs2() == 1) return set_x(int32_t(soft_.template to_integer<uint32_t>(a_)));
                if (rs2() == 2) return set_x(soft_.template to_integer<int64_t>(a_));
                return rs2() == 3 && set_x(soft_.template to_integer<uint64_t>(a_));
            case 0x1A:
                if (rs2() == 0) return set_f(soft_.from_integer(int32_t(whole)));
                if (rs2() == 1) return set_f(soft_.from_integer(uint32_t(whole)));
                if (rs2() == 2) return set_f(soft_.from_integer(int64_t(whole)));
                return rs2() == 3 && set_f(soft_.from_integer(whole));
            default: return false;
        }
    }

    bool inject_sign() {
        const Bits source = funct3() == 0 ? b_ : funct3() == 1 ? ~b_ : a_ ^ b_;
        return funct3() < 3 && set_f((a_ & ~Soft::kSign) | (source & Soft::kSign));
    }

    bool signals() const { return Soft::is_signalling(a_) || Soft::is_signalling(b_); }

    bool choose(bool larger) {
        if (signals()) unit_.flags |= kInvalid;
        if (Soft::is_nan(a_)) return set_f(Soft::is_nan(b_) ? Soft::kNan : b_);
        if (Soft::is_nan(b_)) return set_f(a_);
        const bool less = host(a_) < host(b_) || (host(a_) == host(b_) && a_ & Soft::kSign);
        return set_f(less != larger ? a_ : b_);
    }

    bool compare() {
        const Host a = host(a_), b = host(b_);
        if (funct3() > 2) return false;
        if (funct3() == 2 ? signals() : std::isunordered(a, b)) unit_.flags |= kInvalid;
        return set_x(funct3() == 0 ? a <= b : funct3() == 1 ? a < b : a == b);
    }

    int classify() const {
        if (Soft::is_nan(a_)) return Soft::is_signalling(a_) ? 1 << 8 : 1 << 9;
        const int size = Soft::is_infinite(a_) ? 3 : a_ & Soft::kInfinity ? 2 : !Soft::is_zero(a_);
        return 1 << (a_ & Soft::kSign ? 3 - size : 4 + size);
    }

    FloatUnit& unit_;
    std::array<uint64_t, kDiscard + 1>& x_;
    const uint32_t word_;
    const uint32_t rounding_;
    const bool by_host_;
    Soft soft_;
    const Bits a_, b_;
};

}  // namespace

bool FloatUnit::execute(uint32_t word, std::array<uint64_t, kDiscard + 1>& x, bool wanted) {
    switch (word >> 25 & 3) {
        case 0: return Step<uint32_t>(*this, word, x, wanted).run();
        case 1: return Step<uint64_t>(*this, word, x, wanted).run();
        default: return false;
    }
}

}  // namespace km
