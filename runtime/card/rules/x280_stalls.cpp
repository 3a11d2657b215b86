// Why a thread cannot go on, and its part in a command that cannot complete.
#include <algorithm>
#include <string_view>

#include "card/rules/watch.hpp"
#include "card/rules/x280_rules.hpp"

namespace km::x280 {
namespace {

const Rule kDeadlock{
    kTopic,
    {"thread-deadlock", Severity::kTimeout, 31, "deadlock: this thread's wait can never be met",
     "Nothing can run, and a thread waits for an event, a message, a word or a cluster that will "
     "never come.",
     "a library call returns KMX_LATE at its deadline, and a loop of your own spins for ever.",
     "check that the other side sends what this waits for: that the handle was submitted, that "
     "every cluster but the lead calls kmx_serve, and that each ask is answered by the X280 core "
     "that kmx_port_owner names."}};
const Rule kNobodyServes{
    kTopic,
    {"deadlock/x280-port", Severity::kTimeout, 33, "deadlock: this wait can never end",
     "A kernel waits at its port, and the X280 core that serves it is running nothing.",
     "the kernels hang without a word, until the command's deadline.",
     "have that X280 core tell or answer for as long as the kernel waits on it. A command that "
     "pulls must be started by kmx_pull_run, since a submit deals no ranges."}};
const Rule kStuck{
    kTopic,
    {"thread-stuck", Severity::kTimeout, 30, "a thread did not return when it was asked to stop",
     "A thread is still running a second after its stop was requested.",
     "the cluster keeps running: only library calls notice a stop.",
     "check what ends the loop, and test kmx_stop_requested() in a long one. If the work really "
     "takes this long, pass a longer timeout."}};

// From a mere victim up to what is certainly a mistake.
enum Blame { kNone, kVictim, kServing, kPolling, kCertain };

struct Account {
    const Core* core;
    Blame blame;
    std::string doing;
};

Account account_for_wait(Threads& threads, const Core& core) {
    const Cluster& cluster = *core.cluster;
    if (core.waiting == Waiting::kEvent) {
        const uint32_t handle = core.argument(0);
        const std::string wait = text("waits for the event of handle ", handle);
        if (threads.commands.submitter(cluster.number * kHandlesOfCluster + handle)) {
            return {&core, kVictim, wait + "."};
        }
        const bool given = handle > 0 && handle <= cluster.ring.handles;
        return {
            &core, kCertain,
            wait + (given ? ", which it has had already." : ", which no submit has given out.")};
    }
    if (core.waiting == Waiting::kServers) {
        for (const Cluster& other : threads.clusters) {
            if (other.lead != &cluster || &other == &cluster || other.parallel.serves) continue;
            return {&core, other.live ? kVictim : kCertain,
                    text("waits for cluster ", other.number, " to call kmx_serve",
                         other.live ? "." : ", but its kmx_main has returned.")};
        }
    }
    if (core.waiting != Waiting::kJoin) return {&core, kNone};
    const bool all_back = !cluster.parallel.workers_busy && !cluster.parallel.clusters_busy;
    return {&core, kVictim,
            all_back ? "waits for the command's event: the function has returned on every core."
                     : "waits for the other cores to return from the function."};
}

Account account_for(Threads& threads, const Core& core) {
    if (core.state == Core::kResting) return {&core, kNone};
    if (core.state == Core::kBlocked) return account_for_wait(threads, core);
    const IdleProbe& probe = core.probe;
    if (core.state == Core::kRunning || probe.polls(IdleProbe::kClock)) {
        return {&core, kVictim, "is still running here."};
    }
    if (probe.polls(IdleProbe::kOpen) && core.cluster->parallel.is_port_run) {
        return {&core, kServing, "goes round this loop while the port is open, and sends nothing."};
    }
    const Blame blame = probe.polls(IdleProbe::kStop) ? kVictim : kPolling;
    if (probe.polls(IdleProbe::kPorts))
        return {&core, blame, "polls for a message that does not come."};
    if (probe.polls(IdleProbe::kEvents)) {
        const bool expected = !threads.machine.dispatcher.idle();
        return {&core, expected ? kVictim : blame, "polls for an event that does not come."};
    }
    return {&core, blame, "goes round this loop, and nobody is going to change what it tests."};
}

std::vector<Account> accounts(Threads& threads) {
    std::vector<Account> all;
    for (const Cluster& cluster : threads.clusters) {
        for (const Core& core : cluster.cores) {
            Account account = account_for(threads, core);
            if (account.blame != kNone) all.push_back(std::move(account));
        }
    }
    return all;
}

// One for each line where cores stand, but for that site.
std::vector<Related> whereabouts(Threads& threads, const std::vector<Account>& all, Site but) {
    std::vector<Related> lines;
    std::set<std::string> told;
    for (const Account& account : all) {
        const Site site = threads.loop_site_of(*account.core);
        if (site == but || !told.insert(account.doing).second) continue;
        const auto others = std::ranges::count(all, account.doing, &Account::doing) - 1;
        lines.push_back({site, text(subject(*account.core), " ", account.doing,
                                    others ? text(" So ", others > 1 ? "do " : "does ",
                                                  counted(others, "other X280 core"), ".")
                                           : "")});
    }
    return lines;
}

void blame(Threads& threads, const Rule& rule, std::vector<Account> all, const Account& culprit) {
    const Site site = threads.loop_site_of(*culprit.core);
    std::erase_if(all, [&](const Account& other) { return other.doing == culprit.doing; });
    threads.machine.report(rule, Threads::place_of(*culprit.core, site),
                           text(subject(*culprit.core), " ", culprit.doing),
                           whereabouts(threads, all, site));
}

class StallRules final : public ThreadRules {
public:
    using ThreadRules::ThreadRules;

    void on_threads_stall() override {
        const std::vector<Account> all = accounts(threads);
        if (all.empty() || machine.failure) return;
        const Account& likeliest = *std::ranges::max_element(all, {}, &Account::blame);
        // A core that a limit or a stop will set going may yet do what the others wait for.
        const auto will_go_on = [](const Account& account) {
            const Core& core = *account.core;
            if (core.state == Core::kBlocked) return core.limit < kNever;
            return core.probe.polls(IdleProbe::kStop) && !core.cluster->interruption();
        };
        if (likeliest.blame == kVictim) return;
        if (likeliest.blame != kCertain && std::ranges::any_of(all, will_go_on)) return;
        const auto is_named = [](const Finding& one) { return one.rule == &kDeadlock; };
        if (std::ranges::none_of(machine.findings, is_named))
            blame(threads, kDeadlock, all, likeliest);
    }

    void on_thread_stuck(Cluster& cluster) override {
        std::vector<Account> all = accounts(threads);
        std::erase_if(all,
                      [&](const Account& account) { return account.core->cluster != &cluster; });
        const auto is_named = [](const Finding& one) { return one.rule == &kDeadlock; };
        const auto culprit = std::ranges::find_if(
            all, [](const Account& account) { return account.core->state != Core::kBlocked; });
        if (culprit == all.end() || std::ranges::any_of(machine.findings, is_named)) return;
        blame(threads, kStuck, all, *culprit);
    }

    // Adds the threads' side to the finding that explains the grid's stall.
    void on_stall(Stall) override {
        const auto is_of_the_grid = [](const Finding& one) {
            return one.is_error && one.place.on_grid();
        };
        const auto cause = std::ranges::find_if(machine.findings, is_of_the_grid);
        if (cause == machine.findings.end()) return;
        const Command* command = machine.dispatcher.oldest();
        if (const Place* place = command ? threads.commands.submitter(command->handle) : nullptr) {
            cause->related.push_back({place->site, text("The thread on cluster ", command->cluster,
                                                        " submitted the command here.")});
        }
        const km::Core& tensix = machine.cores[cause->place.core];
        const Core* server = threads.ports.of(tensix.index).server;
        const WaitKind wait = tensix.cpus[cause->place.role].wait.kind;
        const bool at_port = wait == WaitKind::kX280Tell || wait == WaitKind::kX280Answer;
        if (!server || !(at_port || wait == WaitKind::kSpin)) return;
        const Account account = account_for(threads, *server);
        const std::string serves = text(subject(*server), " serves core ", tensix.index);
        if (server->state == Core::kResting) {
            cause->message += text(" ", serves,
                                   server->cluster->live      ? ", and is running no function."
                                   : server->cluster->stopped ? ", and its thread was stopped."
                                                              : ", and its thread has returned.");
            if (at_port && std::string_view(cause->rule->id) == "deadlock")
                cause->rule = &kNobodyServes;
        } else if (account.blame != kNone) {
            const Site kernel = cause->place.site;
            machine.report(kDeadlock, Threads::place_of(*server, threads.loop_site_of(*server)),
                           text(serves, ". It ", account.doing),
                           {{kernel, "The kernel waits for it here."}});
        }
    }
};

const Watch<StallRules> kStallRules{Watcher::kThreadStalls};

}  // namespace
}  // namespace km::x280
