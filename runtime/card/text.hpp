// Building messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace km {

std::string hex(uint64_t value);
// "1 page", "3 pages".
std::string counted(uint64_t count, std::string_view noun);

// Joins strings and integers.
template <typename... Parts>
std::string text(const Parts&... parts) {
    std::string joined;
    const auto append = [&]<typename Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part>) {
            joined += std::to_string(part);
        } else {
            joined += part;
        }
    };
    (append(parts), ...);
    return joined;
}

}  // namespace km
