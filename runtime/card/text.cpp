#include "card/text.hpp"

#include <charconv>

namespace km {

std::string hex(uint64_t value) {
    char digits[16];
    return "0x" + std::string(digits, std::to_chars(digits, digits + 16, value, 16).ptr);
}

std::string counted(uint64_t count, std::string_view noun) {
    return text(count, " ", noun, count == 1 ? "" : "s");
}

std::string joined(std::initializer_list<Piece> pieces) {
    std::string whole;
    for (const Piece& piece : pieces) {
        if (!piece.is_number) {
            whole += piece.string;
        } else if (piece.is_signed) {
            whole += std::to_string(static_cast<int64_t>(piece.number));
        } else {
            whole += std::to_string(piece.number);
        }
    }
    return whole;
}

std::string listed_cores(std::span<const uint32_t> cores) {
    std::string list = cores.size() == 1 ? "core " : "cores ";
    for (size_t first = 0, last = 0; first < cores.size(); first = ++last) {
        while (last + 1 < cores.size() && cores[last + 1] == cores[last] + 1) ++last;
        list += text(first ? ", " : "", cores[first]);
        if (last > first) list += text("-", cores[last]);
    }
    return list;
}

std::string capitalised(std::string sentence) {
    if (!sentence.empty() && sentence[0] >= 'a' && sentence[0] <= 'z') sentence[0] -= 'a' - 'A';
    return sentence;
}

}  // namespace km
