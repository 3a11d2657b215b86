// Building messages.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace km {

std::string hex(uint64_t value);
// "1 page", "3 pages".
std::string counted(uint64_t count, std::string_view noun);

// "core 3", "cores 0-5, 8". They must be in order.
std::string listed_cores(std::span<const uint32_t> cores);
std::string capitalised(std::string sentence);

// A string or an integer. With this in between, messages compile quickly.
struct Piece {
    Piece(const char* letters) : string(letters) {}
    Piece(std::string_view letters) : string(letters) {}
    Piece(const std::string& letters) : string(letters) {}
    template <std::integral Number>
    Piece(Number value) : number(value), is_number(true), is_signed(std::is_signed_v<Number>) {}

    std::string_view string;
    uint64_t number = 0;
    bool is_number = false;
    bool is_signed = false;
};

[[gnu::cold]] std::string joined(std::initializer_list<Piece> pieces);

template <typename... Parts>
std::string text(const Parts&... parts) {
    return joined({parts...});
}

}  // namespace km
