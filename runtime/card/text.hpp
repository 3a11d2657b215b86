// Building messages.
#pragma once

#include <cstdint>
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
