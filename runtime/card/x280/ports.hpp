// The four one-message cells between each Tensix core and the X280 core that serves it.
#pragma once

#include <deque>
#include <vector>

#include "card/core.hpp"
#include "card/x280/cluster.hpp"

namespace km::x280 {

struct Message {
    uint32_t sequence = 0;
    std::array<uint32_t, 3> words{};
};

// A cell in the cluster. It is written when the message is sent, and shows it on its arrival.
struct InboundCell {
    Message newest, before;
    Cycle arrival = 0;
    uint32_t handled = 0;  // the last sequence that was read, or for an ask answered

    const Message& at(Cycle time) const { return time >= arrival ? newest : before; }
    bool is_handled() const { return newest.sequence == handled; }
};

struct Port {
    Core* server = nullptr;
    std::array<InboundCell, 2> inbound;  // by KmxCell, as are the next
    std::array<Message, 2> outbound;     // in the Tensix core: a tell, an answer
    std::deque<std::pair<uint32_t, Message>> in_flight;
    uint32_t tells_sent = 0;
    std::array<uint32_t, 2> tell_seen{};  // by mover
};

class Ports {
public:
    explicit Ports(Threads& threads) : threads_(threads) {}

    void connect(const PortMap& servers);
    bool declared() const { return declared_; }
    Port& of(uint32_t tensix) { return ports_[tensix]; }

    // The X280 cores' calls.
    void open(Core& core);
    void look(Core& core, uint32_t cell);
    void send(Core& core, uint32_t cell);
    // The lead's core 0 has seen the port run's event.
    void notice_event(Core& core);

    // The kernels' calls.
    void send(Cpu& cpu);
    void receive(Cpu& cpu);

private:
    // What a core has done since kmx_port_open first said yes for a run that is over.
    struct Encore {
        uint32_t opens = 0;
        uint32_t looks = 0;
    };

    Port* served_by(const Core& core);
    bool owes_a_sweep(Core& core);
    void land(uint32_t tensix);

    Threads& threads_;
    bool declared_ = false;
    std::vector<Port> ports_{kCores};
    std::array<std::array<Encore, kClusterCores>, kClusters> encores_{};
};

}  // namespace km::x280
