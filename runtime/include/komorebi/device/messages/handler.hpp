// Compute's part: km::Messages.
#pragma once

#include "komorebi/device/messages/post.hpp"

namespace km {

// Up to 32 received messages, which stay valid until Messages::done.
class Packet {
public:
    uint32_t count = 0;
    uint32_t n = 0;  // the same

    Packet() = default;
    explicit operator bool() const { return count != 0; }
    const volatile tt_l1_ptr uint32_t* operator[](uint32_t index) const {
        return l1(address_ + index * detail::post::kBytes);
    }

private:
    friend class Messages;
    Packet(uint32_t address, uint32_t messages) : count(messages), n(messages), address_(address) {}

    uint32_t address_ = 0;
};

// Unpack does the work. Math and pack keep the same books, so that all three take the same
// branches; they get the packets too if the kernel has anything for them to do.
class Messages {
public:
    template <typename Role>
    Messages(Role&, const km_command_t& command) : team_(command) {
        static_assert(sizeof(Role) > 0 && detail::post::kHandlers != 0,
                      "km::Messages needs a dynamic program: call program.dynamic(handler)");
        if (!detail::post::is_dynamic(handler(command))) {
            refuse("next", Refusal::kNotDynamic, handler(command));
        } else if (!counter()) {
            quota_ = detail::post::setting(detail::post::kQuota);
            seeding_ = true;
        }
        mark(Mark::kMessagesBegin);
    }
    Messages(const Messages&) = delete;

    uint32_t rank() const { return team_.rank; }
    uint32_t count() const { return team_.ranks; }
    bool counter() const { return team_.counts(); }
    uint32_t quota() const { return quota_; }

    bool seeding() const { return seeding_; }
    void seeded() {
        seeding_ = false;
        hand_to_writer();
    }

    // False, and nothing is sent, when the quota is used up.
    bool send(uint32_t rank, const volatile uint32_t* message) {
        if (quota_ == 0 || !queue(rank, message)) return false;
        --quota_;
        return true;
    }
    bool send_or_give_up(uint32_t rank, const volatile uint32_t* message) {
        if (counter()) return queue(rank, message);  // which gives the better reason
        if (quota_ > 0) return send(rank, message);
        return refuse("quota", Refusal::kNoQuota, detail::post::setting(detail::post::kQuota));
    }

    // End each received message with one of these two.
    void forward(uint32_t rank, const volatile uint32_t* message) {
        if (queue(rank, message)) ++ended_;
    }
    void consume() {
        ++ended_;
        ++quota_;
    }

    // Empty once no message is left anywhere, or after a give-up.
    Packet next() {
        seeded();
        if (over_ || (!kLeads && !kFollowed)) return {};
        if (held_ > 0 && !kLeads) release();
        if (held_ > 0) {
            refuse("in page", Refusal::kPacketHeld, held_);
            return {};
        }
        audit();
        held_ = kLeads ? lead() : follow();
        if (held_ == 0) {
            close();
            return {};
        }
        received_ += held_;
        mark(Mark::kPacketTaken);
        return {room_.incoming(taken_), held_};
    }

    void done(const Packet& packet) {
        if (packet && held_ > 0) release();
    }

private:
    using Mark = detail::Mark;
    using Refusal = detail::Refusal;
    template <uint32_t kCount>
    using Snapshot = detail::Snapshot<kCount>;

    static constexpr bool kLeads = detail::kThisCpu == detail::kUnpack;
    static constexpr bool kFollowed = KM_MESSAGES_ON_EVERY_CPU;
    static constexpr uint32_t kFollower = detail::kThisCpu == detail::kPack;
    static constexpr uint32_t kPacket = detail::post::kPacket;
    static constexpr uint32_t kQueue = detail::post::kQueue;

    static constexpr auto least = detail::post::least;

    static void mark(Mark what) {
        if constexpr (kLeads) platform::mark(what);
    }

    bool refuse(const char* where, Refusal why, uint32_t a = 0, uint32_t b = 0) {
        if (kLeads && !over_) detail::refuse(where, why, a, b);
        over_ = true;
        return false;
    }

    bool queue(uint32_t rank, const volatile uint32_t* message) {
        if (counter()) return refuse("counter", Refusal::kOnCounter, team_.rank, count());
        if (rank >= count()) return refuse("bad dest", Refusal::kNoSuchRank, rank, count());
        if (over_) return false;
        if constexpr (kLeads) {
            if (written_ - handed_ == kPacket) hand_to_writer();
            if (written_ == room_until_ && !wait_for_room()) return false;
            volatile uint32_t* place = l1(room_.outgoing(written_++));
            place[0] = team_.first + rank;
            detail::post::copy_message(message, place);
        }
        return true;
    }

    bool wait_for_room() {
        hand_to_writer();
        for (;;) {
            const Snapshot<1> taken(&own_.outgoing_taken.value);
            room_until_ = taken[0] + kQueue;
            if (written_ != room_until_) return true;
            over_ = !taken.wait("out page");
            if (over_) return false;
        }
    }

    // The writer gets many messages at once, so that those for one core can travel together.
    void hand_to_writer() {
        if (kLeads && handed_ != written_) own_.outgoing_written = handed_ = written_;
    }

    void release() {
        taken_ += held_;
        held_ = 0;
        mark(Mark::kPacketReleased);
        hand_to_writer();
    }

    // How many messages the next packet has.
    uint32_t lead() {
        if (kFollowed && !counter() && !wait_for_followers()) return 0;
        own_.incoming_taken.value = taken_;
        for (;;) {
            const Snapshot<2> news(&own_.closed);  // and `incoming_written`
            if (team_.is_over(news[0])) return 0;
            if (uint32_t count = news[1] - taken_) {
                count = least(least(count, kPacket), kQueue - taken_ % kQueue);
                if (kFollowed) own_.packet_end = taken_ + count;
                return count;
            }
            own_.idle_at.value = team_.idle_token(taken_);
            if (!news.wait("next")) return 0;
        }
    }

    bool wait_for_followers() {
        for (;;) {
            const Snapshot<2> followed(own_.followed);
            if (followed[0] == taken_ && followed[1] == taken_) return true;
            if (!followed.wait("in page")) return false;
        }
    }

    uint32_t follow() {
        own_.followed[kFollower] = taken_;
        for (;;) {
            const Snapshot<2> news(&own_.packet_end);  // and `followers_closed`
            if (news[1] == team_.ended()) return 0;
            if (news[0] != taken_) return news[0] - taken_;
            if (!news.wait("follow")) return 0;
        }
    }

    // A message may be ended later than its packet, so only the command's end can be sure.
    void audit() {
        if (ended_ > received_) mark(Mark::kMessagesOverEnded);
        if (ended_ < received_) mark(Mark::kMessagesUnended);
    }

    void close() {
        if (kLeads && kFollowed) own_.followers_closed = team_.ended();
        if (own_.closed == team_.ended() && ended_ < received_) {
            refuse("next", Refusal::kLeftUnended, received_, ended_);
        }
        over_ = true;
    }

    const detail::post::Team team_;
    volatile detail::post::Signals& own_ = detail::post::signals();
    const detail::post::Room room_;

    uint32_t taken_ = kLeads ? own_.incoming_taken.value : own_.followed[kFollower];
    uint32_t held_ = 0;
    uint32_t written_ = own_.outgoing_written;
    uint32_t handed_ = written_;
    uint32_t room_until_ = written_;

    uint32_t quota_ = 0;
    uint32_t received_ = 0;
    uint32_t ended_ = 0;
    bool seeding_ = false;
    bool over_ = false;
};

using Dyn = Messages;

}  // namespace km
