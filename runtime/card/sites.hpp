// Places in kernels. The host turns them into source lines.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "card/chip.hpp"

namespace km {

// An instruction together with the calls that led to it.
using Site = uint32_t;
constexpr Site kNoSite = 0;

class Sites {
public:
    struct Frame {
        Site caller;
        uint32_t image;  // as in kImagesOfPart
        uint32_t pc;
    };

    Site intern(uint32_t image, std::span<const uint32_t> callers, uint32_t pc) {
        // A branching recursion makes new stacks without end. Past a point, only their tops count.
        if (frames_.size() >= kMostWhole && callers.size() > kTop) callers = callers.last(kTop);
        Site site = kNoSite;
        for (const uint32_t call : callers) site = child(site, image, call);
        return child(site, image, pc);
    }
    const std::vector<Frame>& frames() const { return frames_; }

private:
    static constexpr size_t kMostWhole = 10'000, kTop = 3;
    static constexpr int kRecentBits = 10;
    struct Recent {
        uint64_t key = ~uint64_t{0};
        Site site = kNoSite;
    };

    Site child(Site caller, uint32_t image, uint32_t pc) {
        const uint64_t key = uint64_t{caller} << 39 | uint64_t{image} << 28 | pc;
        // Every event asks for its site, and a kernel's loop has only a few.
        Recent& recent = recent_[key * 0x9E37'79B9'7F4A'7C15 >> (64 - kRecentBits)];
        if (recent.key != key) [[unlikely]] {
            const auto [found, is_new] = known_.try_emplace(key, frames_.size());
            if (is_new) frames_.push_back({caller, image, pc});
            recent = {key, found->second};
        }
        return recent.site;
    }

    std::vector<Frame> frames_{1};
    std::unordered_map<uint64_t, Site> known_;
    std::array<Recent, 1 << kRecentBits> recent_;
};

}  // namespace km
