// What every computed and group has in common: when it is dirty, refreshes and notifies.
//
// Nothing is pushed to a node when the world changes. A read looks at stamps, and at the nodes
// upstream. Only a node that is eager or has subscribers also looks whenever the world settles.
#pragma once

#include <tessera/computed/detail/inputs.hpp>
#include <tessera/query/access_runtime.hpp>

#include <mutex>

namespace tessera::detail {

class computed_node;

/// Shares the ownership of a node.
class node_ref {
public:
    node_ref() = default;
    explicit node_ref(computed_node* node) noexcept;
    node_ref(const node_ref& other) noexcept : node_ref{other.node_} {}
    node_ref(node_ref&& other) noexcept : node_{std::exchange(other.node_, nullptr)} {}
    node_ref& operator=(node_ref other) noexcept {
        std::swap(node_, other.node_);
        return *this;
    }
    ~node_ref();

    [[nodiscard]] computed_node* get() const noexcept { return node_; }
    computed_node* operator->() const noexcept { return node_; }

private:
    computed_node* node_ = nullptr;
};

/// How a node came to depend on another.
enum class dependency : std::uint8_t {
    parameter, ///< its function takes the other
    capture,   ///< its function read the other
    parent,    ///< it draws its entities from the other
};

struct refresh_request {
    stamp now;       ///< later writes have greater stamps
    bool everything; ///< what was worked out before cannot be trusted
    bool failed;     ///< the last refresh threw
};

/// One more than `depth`, which counts the nodes in a chain. Walks along one recurse.
[[nodiscard]] inline std::uint32_t deeper(std::uint32_t depth) {
    constexpr std::uint32_t deepest_chain = 1000;
    if (depth == deepest_chain) [[unlikely]] {
        fail({"a chain of computeds or groups is more than ", deepest_chain, " deep"},
             "Do several steps in one function.");
    }
    return depth + 1;
}

/// A walk from one node to all those upstream, which enters each of them once.
struct node_walk {
    std::uint64_t round;
    std::uint32_t depth = 1;

    [[nodiscard]] node_walk upstream() const { return {round, deeper(depth)}; }
};

/// The innermost refresh on this thread.
struct refresh_frame {
    computed_node* node;
    node_walk walk;
};

/// What the nodes of one world share.
struct node_commons {
    explicit node_commons(memory_resource& /*memory*/) noexcept {}

    std::atomic<std::uint64_t> rounds{0}; ///< numbers the walks
    std::mutex marking;                   ///< for `mark_dirty` in parallel systems
};

class computed_node : pinned {
public:
    template <class Node, class... Args>
    [[nodiscard]] static node_ref create(world_state& state, Args&&... args) {
        require_unfrozen(state, "made a computed or group");
        computed_node* const made = make<Node>(state.memory, state, std::forward<Args>(args)...);
        made->dispose_ = [](computed_node* self) noexcept {
            const world_link keeps_memory = self->link_;
            auto* typed = static_cast<Node*>(self);
            unmake(keeps_memory.unchecked()->memory, typed);
        };
        return node_ref{made};
    }

    [[nodiscard]] world_state& state() const { return link_.state("a computed or group"); }
    /// It grows with each refresh that changes the value.
    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
    /// Those of the nodes upstream too.
    [[nodiscard]] const runtime_access& reads() const noexcept { return reads_; }

    /// Brings the value up to date for a reader.
    void read() {
        const world_state& data = state();
        const refresh_frame* const outer = current_refresh;
        if (outer != nullptr) { return outer->node->read_upstream(*this, outer->walk); }
        if (holds_ != 0) { return; }
        refuse_if_frozen("read");
        if (!poll(new_walk())) { return; }
        const node_ref alive{this};
        if (data.locks == 0) { notify_noticed(); }
        update(new_walk());
        if (data.locks == 0) { notify_noticed(); }
        settle_if_owed();
    }

    /// As `read`, and then no refresh happens until `release`. Systems may call it in parallel.
    void hold() {
        if (!state().is(lock_frozen)) {
            read();
        } else if (current_refresh == nullptr) {
            const std::scoped_lock lock{mutex_};
            refresh(new_walk());
            ++holds_;
            return;
        }
        ++holds_;
    }
    void release() noexcept { --holds_; }

    [[nodiscard]] bool is_dirty() {
        if (holds_ != 0 && state().is(lock_frozen)) { return false; }
        refuse_if_frozen("looked at");
        const bool dirty = poll(new_walk());
        if (dirty && state().locks == 0 && current_refresh == nullptr) {
            node_ref { this } -> notify_noticed();
        }
        return dirty;
    }

    void mark_dirty() {
        if (!link_.is_open()) { return; }
        if (state().is(lock_frozen)) {
            const std::scoped_lock lock{commons_.marking};
            subscribe_to_settled();
            marked_in_frame_ = true; // parallel readers go on sharing the value they have
            return;
        }
        outdated_ = true;
        settle(state());
    }

    void force_refresh() {
        refuse_if_frozen("forced the refresh of");
        if (holds_ != 0) {
            fail({"force_refresh was called on a computed or group that is being read"},
                 "Call mark_dirty, or wait until the loop or the refresh has ended.");
        }
        const node_ref alive{this};
        world_state& data = state();
        outdated_ = true;
        dirty_ = true; // no change was waiting, so `on_dirty` has nothing to tell
        read();
        settle(data);
    }

    void set_eager(bool eager) {
        listen();
        eager_ = eager;
        if (eager) { read(); }
    }

    template <class Function>
    subscription on_dirty(Function function) {
        listen();
        poll(new_walk()); // a change that is waiting already is no news
        if (turned_dirty_.empty()) { owes_dirty_ = false; }
        return turned_dirty_.subscribe(std::move(function));
    }
    template <class Function>
    subscription on_changed(Function function) {
        listen();
        if (changed_.empty()) { owes_changed_ = false; }
        return changed_.subscribe(std::move(function));
    }

    /// Ends a subscription when the node goes.
    void keep(subscription made) { kept_.push_back(std::move(made)); }

protected:
    explicit computed_node(world_state& state)
        : link_{state}, inputs_{state}, reads_{*state.owner}, upstream_{&state.memory},
          kept_{&state.memory}, turned_dirty_{&state.memory}, changed_{&state.memory},
          commons_{state.attachments.get<node_commons>()} {
        keep(state.restored.subscribe(
            [this] { outdated_ = outdated_ || incremental_ || !inputs_.empty(); }));
    }
    ~computed_node() = default;

    /// Returns whether the value differs.
    virtual bool recompute(refresh_request request) = 0;
    /// For inputs that call for less than `everything`.
    [[nodiscard]] virtual bool rows_changed() { return false; }
    /// Further events, which come before `on_changed`.
    virtual void notify_more() {}
    [[nodiscard]] virtual bool has_more_subscribers() const noexcept { return false; }

    [[nodiscard]] input_list& inputs() noexcept { return inputs_; }
    [[nodiscard]] std::mutex& mutex() const noexcept { return mutex_; }
    /// For a node that revisits only some rows. It cannot tell that a capture is no longer read.
    void set_incremental() noexcept { incremental_ = true; }

    /// Stamps are shared by rows that filters keep apart, so it drops the filters.
    void add_reads(access_span entries) {
        for (const access_entry& each : entries) {
            if (!each.reaches() || grants(entries_of(reads_), each.kind, *each.type, false)) {
                continue;
            }
            const access_entry unfiltered{each.type, each.kind};
            append_entries(reads_, {&unfiltered, 1});
        }
    }

    void add_reads(std::span<const term_entry> terms) {
        for (const term_entry& each : terms) {
            const access_entry read{each.type};
            if (each.kind == role::data || each.kind == role::optional) { add_reads({&read, 1}); }
        }
    }

    void depend_on(computed_node& other, dependency how) {
        if (&other.state() != &state()) {
            fail({"a computed or group was given one of another world as an input"},
                 "Publish a tessera::signal from its on_dirty, and pass that to depends_on.");
        }
        if (how != dependency::capture) { depth_ = larger(depth_, deeper(other.depth_)); }
        upstream_.push_back({node_ref{&other}, other.version_, how});
        if (how != dependency::capture) { add_reads(entries_of(other.reads_)); }
    }

    /// From now on, looks whenever the world settles.
    void listen() {
        require_unfrozen(state(), "subscribed to a computed or group");
        subscribe_to_settled();
    }

private:
    friend class node_ref;
    static constexpr std::uint32_t most_restless_refreshes = 100;

    struct upstream_node {
        node_ref node;
        std::uint64_t version;
        dependency how;
    };

    [[nodiscard]] node_walk new_walk() noexcept {
        return {commons_.rounds.fetch_add(1, std::memory_order_relaxed) + 1};
    }

    void subscribe_to_settled() {
        if (settled_) { return; }
        settled_ = state().settled.subscribe([this] {
            node_ref { this } -> on_settled();
        });
    }

    void refuse_if_frozen(const char* action) const {
        if (!state().is(lock_frozen)) { return; }
        const access_scope* const scope = access_to(state());
        fail({"system \"", scope != nullptr ? scope->system : "", "\" ", action,
              " a computed or group while other systems may be reading it"},
             "To read one, make it a parameter of the system or computed that needs it, and not a "
             "capture. To have it refreshed, call mark_dirty.");
    }

    /// This node's function reads another.
    void read_upstream(computed_node& other, node_walk walk) {
        upstream_node* known = nullptr;
        for (upstream_node& each : upstream_) {
            if (each.node.get() == &other) { known = &each; }
        }
        if (known != nullptr && known->how != dependency::capture) { return; }
        other.refuse_if_frozen("reached, through a capture,");
        if (&other.state() == &state()) { other.update(walk.upstream()); }
        if (known == nullptr) { depend_on(other, dependency::capture); }
    }

    void note_dirty() noexcept {
        owes_dirty_ = owes_dirty_ || !dirty_;
        dirty_ = true;
    }

    void look_at_inputs() {
        if (!state().is(lock_frozen) && std::exchange(marked_in_frame_, false)) {
            outdated_ = true;
        }
        outdated_ = outdated_ || inputs_.has_changed();
    }

    /// Whether a change is waiting. It evaluates nothing.
    bool poll(node_walk walk) {
        if (!dirty_ && !refreshing_ && std::exchange(polled_, walk.round) != walk.round) {
            look_at_inputs();
            bool found = outdated_ || (stale_ = rows_changed());
            for (const upstream_node& each : upstream_) {
                found = found || each.node->version_ != each.version ||
                        each.node->poll(walk.upstream());
            }
            if (found) { note_dirty(); }
        }
        noticed_ = noticed_ || dirty_;
        return dirty_;
    }

    /// Returns the version, as it is under the lock.
    std::uint64_t update(node_walk walk) {
        std::unique_lock lock{mutex_, std::defer_lock};
        if (state().is(lock_frozen)) { lock.lock(); }
        refresh(walk);
        return version_;
    }

    void refresh(node_walk walk) {
        if (refreshing_) {
            fail({"a computed or group depends on itself"},
                 "Break the cycle: keep the earlier value in a resource, and read that.");
        }
        if (holds_ != 0 || updated_ >= walk.round) { return; }
        refreshing_ = true;
        const scope_guard done{[this] { refreshing_ = false; }};
        look_at_inputs();
        stale_ = stale_ || outdated_ || rows_changed();
        for (upstream_node& each : upstream_) {
            if (each.how == dependency::capture) {
                refuse_if_frozen("reached, through a capture,");
                if (stale_ && !incremental_) { continue; }
            }
            const std::uint64_t found = each.node->update(walk.upstream());
            if (std::exchange(each.version, found) == found) { continue; }
            stale_ = true;
            outdated_ = outdated_ || each.how != dependency::parent;
        }
        if (stale_) { evaluate(walk); }
        dirty_ = false;
        noticed_ = true;
        updated_ = walk.round;
    }

    void evaluate(node_walk walk) {
        world_state& data = state();
        note_dirty();
        if (!incremental_) {
            std::erase_if(upstream_, [](auto& each) { return each.how == dependency::capture; });
        }
        const bool frozen = data.is(lock_frozen);
        std::uint32_t unused = 0;
        const scoped_count deferred{frozen ? unused : data.deferred_notify_depth};
        const refresh_frame frame{this, walk};
        const scope_guard leave{
            [outer = std::exchange(current_refresh, &frame)] { current_refresh = outer; }};

        const refresh_request request{data.clock.tick(), std::exchange(outdated_, false), failed_};
        scope_guard on_throw{[this] { outdated_ = failed_ = true; }};
        inputs_.mark_seen(request.now, request.everything);
        const bool differs = recompute(request);
        on_throw.dismiss();
        stale_ = failed_ = false;
        if (differs || request.failed || version_ == 0) {
            ++version_;
            owes_changed_ = true;
        }
    }

    /// The function may have changed the world while `settled` was hushed.
    void settle_if_owed() {
        if (link_.is_open() && state().unsettled) { settle(state()); }
    }

    /// Notifies for this node, after those upstream that a read has passed through.
    void notify_noticed() {
        if (!std::exchange(noticed_, false)) { return; }
        for (std::size_t at = 0; at < upstream_.size(); ++at) { // a callback may refresh this node
            node_ref { upstream_[at].node } -> notify_noticed();
        }
        notify();
    }

    void notify() {
        if (std::exchange(owes_dirty_, false)) { turned_dirty_.publish(); }
        if (!link_.is_open()) { return; }
        notify_more();
        if (std::exchange(owes_changed_, false)) { changed_.publish(); }
    }

    void on_settled() {
        if (std::exchange(marked_in_frame_, false)) { outdated_ = true; }
        if (!eager_ && turned_dirty_.empty() && changed_.empty() && !has_more_subscribers()) {
            return settled_.reset();
        }
        notify();
        if (!eager_ && turned_dirty_.empty()) { return; }
        const bool dirty = is_dirty();
        if (!dirty || !eager_ || holds_ != 0) { return; }
        update(new_walk());
        restless_ = poll(new_walk()) ? restless_ + 1 : 0;
        if (restless_ == most_restless_refreshes) {
            restless_ = 0;
            fail({"an eager computed keeps changing its own inputs"},
                 "Make its function only read, or make it lazy.");
        }
        notify_noticed();
    }

    world_link link_; ///< first, since the rest uses the world's memory
    input_list inputs_;
    runtime_access reads_;
    std::pmr::vector<upstream_node> upstream_;
    std::pmr::vector<subscription> kept_;
    signal<> turned_dirty_;
    signal<> changed_;
    subscription settled_;
    node_commons& commons_;
    void (*dispose_)(computed_node*) noexcept = nullptr;
    mutable std::mutex mutex_;
    std::atomic<std::uint32_t> owners_{0};
    std::atomic<std::uint32_t> holds_{0};

    std::uint64_t version_ = 0;
    std::uint64_t polled_ = 0;
    std::uint64_t updated_ = 0;
    std::uint32_t restless_ = 0;
    std::uint32_t depth_ = 1; ///< of the longest chain that ends here, captures aside
    bool dirty_ = true;       ///< a change is known to be waiting, here or upstream
    bool stale_ = true;       ///< the next refresh has to evaluate
    bool outdated_ = true;    ///< and to trust nothing that it worked out before
    bool marked_in_frame_ = false;
    bool failed_ = false;
    bool refreshing_ = false;
    bool noticed_ = false; ///< this node, or one upstream, may owe a notification
    bool owes_dirty_ = false;
    bool owes_changed_ = false;
    bool eager_ = false;
    bool incremental_ = false;
};

inline node_ref::node_ref(computed_node* node) noexcept : node_{node} {
    if (node_ != nullptr) { ++node_->owners_; }
}

inline node_ref::~node_ref() {
    if (node_ != nullptr && --node_->owners_ == 0) { node_->dispose_(node_); }
}

} // namespace tessera::detail
