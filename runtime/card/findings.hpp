// Rules, and the findings that they report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "card/sites.hpp"

namespace km {

enum class Severity : uint8_t {
    kWarning,  // the run goes on
    kError,    // it ends in a fault, unless it was told to carry on
    kFatal,    // it ends in a fault: there is no way on
    kTimeout,  // it explains why a command cannot complete
    kLoad,     // the host finds it before anything runs
};

struct RuleText {
    const char* id;
    Severity severity;
    int lesson;
    const char* title;
    const char* what;     // for the book: what counts as this mistake
    const char* on_card;  // follows "On a real card: "
    const char* advice;   // follows "To fix it: "
    // For a warning: the kernel would hang silicon, or not build for it. A rehearsal holds it back.
    bool stops_silicon = false;
};

constexpr bool kStopsSilicon = true;

// Defining one at namespace scope adds it to the table of all rules.
struct Rule : RuleText {
    Rule(const char* topic_name, const RuleText& text) : RuleText(text), topic(topic_name) {
        all().push_back(this);
    }
    Rule(const Rule&) = delete;

    static std::vector<const Rule*>& all() {
        static std::vector<const Rule*> rules;
        return rules;
    }

    const char* topic;  // "Circular buffers", "NoC", "Compute" or "Arguments, memory and control"
};

// Who did something, and where.
struct Place {
    uint32_t core = 0;
    Role role = kReader;
    Site site = kNoSite;
    Cycle time = kNever;  // given for an access of a race

    // After the five CPUs, roles count the X280 clusters.
    bool on_grid() const { return role < kRoles; }
};

struct Related {
    Site site;
    std::string note;
    std::optional<Place> access;  // the other access of a race
};

struct Finding {
    const Rule* rule;
    Place place;
    std::string message;
    std::vector<Related> related;
    bool is_error;
};

}  // namespace km
