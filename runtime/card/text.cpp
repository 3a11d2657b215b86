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

}  // namespace km
