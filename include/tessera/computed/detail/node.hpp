// What every computed and group has in common: when it is dirty, refreshes and notifies.
//
// Nothing is pushed to a node when the world changes. A read looks at stamps, and at the nodes
// upstream. Only a node that is eager or has subscribers also looks whenever the world settles.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/computed/detail/inputs.hpp>
#include <tessera/query/access_runtime.hpp>

namespace tessera::detail {

class computed_node;
class refresh_board;
struct node_commons;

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

/// A walk from one node to all those upstream, which enters each of them once.
struct node_walk {
    std::uint64_t round;
    std::uint32_t depth = 1;
};

/// The handle through which a node is read.
struct node_reader {
    const void* handle = nullptr;
    /// The handle was given to a function as a parameter, or is a copy of one that was. That holds
    /// in the function's subtasks too, whichever thread runs them.
    bool is_parameter = false;
};

/// One reason for a node to keep its value. Those of systems form a list.
struct node_hold : pinned {
    const named_system* system = nullptr;
    node_hold* next = nullptr;
    node_hold** link = nullptr; ///< what points at this one, if it is listed
};

class computed_node : pinned {
public:
    template <class Node, class... Args>
    [[nodiscard]] static node_ref create(world_state& state, Args&&... args) {
        require_unfrozen(state, "made a computed or group");
        computed_node* const made = make<Node>(state.memory, state, std::forward<Args>(args)...);
        made->destroy_ = unmake_as<Node>;
        return node_ref{made};
    }

    [[nodiscard]] world_state& state() const { return link_.state("a computed or group"); }
    /// It grows with each refresh that changes the value.
    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
    /// Those of the nodes upstream too.
    [[nodiscard]] const runtime_access& reads() const noexcept { return reads_; }
    /// False while it is being built, and once its last owner has gone.
    [[nodiscard]] bool is_owned() const noexcept { return owners_ != 0; }

    /// Brings the value up to date for a reader.
    TESSERA_DETAIL_INLINE void read(node_reader by = {}) {
        const bool frozen = state().is(lock_frozen);
        if (holds_ == 0 || !(frozen ? by.is_parameter : current_refresh == nullptr)) {
            read_slowly(by);
        }
    }

    /// As `read`, and then no refresh happens until `release`. Systems may call it in parallel.
    /// With `listed`, the running system may also read the node through a capture meanwhile.
    void hold(node_hold* listed = nullptr);
    void release(node_hold* listed = nullptr) noexcept;

    [[nodiscard]] bool is_dirty(node_reader by = {});
    void mark_dirty();
    void force_refresh();
    void set_eager(bool eager);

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
    void keep(subscription made);

protected:
    explicit computed_node(world_state& state);
    ~computed_node() = default;

    /// Returns whether the value differs.
    virtual bool recompute(refresh_request request) = 0;
    /// For inputs that call for less than `everything`.
    [[nodiscard]] virtual bool rows_changed() { return false; }
    /// Further events, which come before `on_changed`.
    [[nodiscard]] virtual bool owes_more() const noexcept { return false; }
    virtual void notify_more() {}
    [[nodiscard]] virtual bool has_more_subscribers() const noexcept { return false; }

    [[nodiscard]] input_list& inputs() noexcept { return inputs_; }
    [[nodiscard]] mutex& guard() const noexcept { return guard_; }
    /// For a node that revisits only some rows. It cannot tell that a capture is no longer read.
    void set_incremental() noexcept { incremental_ = true; }
    /// For a value with views: a restore may copy what they show elsewhere, and leave no stamp.
    void refresh_after_restores();
    /// Shows where the user's function is kept, and so what it has captured.
    template <class Function>
    void set_function(const Function& function) noexcept {
        function_bytes_ = {&reinterpret_cast<const std::byte&>(function), sizeof(Function)};
    }

    /// Stamps are shared by rows that filters keep apart, so it drops the filters.
    void add_reads(access_span entries);
    void add_reads(slice<const term_entry> terms);
    void depend_on(computed_node& other, dependency how);

    /// From now on, looks whenever the world settles.
    void listen();

private:
    friend class node_ref;
    friend struct node_inspection;

    struct upstream_node {
        node_ref node;
        std::uint64_t version;
        dependency how;
    };

    void dispose() noexcept;
    void stop_listening() noexcept;
    void subscribe_to_settled();

    [[nodiscard]] node_walk new_walk() noexcept;
    [[nodiscard]] node_walk settling_walk() noexcept;
    [[nodiscard]] const refresh_frame* own_refresh() const noexcept;
    [[nodiscard]] bool has_captured(const void* handle) const noexcept;
    [[nodiscard]] bool is_held_for(node_reader by) const noexcept;
    void refuse_if_frozen(const char* action) const;

    void read_slowly(node_reader by);
    void read_outermost();
    void read_upstream(computed_node& other, const refresh_frame& frame);

    void note_dirty() noexcept;
    void look_at_inputs();
    bool poll(node_walk walk);
    void update_upstream_first(node_walk walk);
    std::uint64_t update(node_walk walk);
    void refresh(node_walk walk);
    void refresh_upstream(node_walk walk);
    void evaluate(node_walk walk);
    refresh_request begin_evaluation();

    void notify_noticed();
    void notify();
    void call_subscribers();
    void on_settled();
    void refresh_eagerly();
    void count_turn();

    world_link link_; ///< first, since the rest uses the world's memory
    listing listed_{link_.unchecked()->inspection.computeds, this};
    input_list inputs_;
    runtime_access reads_;
    object_buffer<upstream_node> upstream_; ///< the captures come last
    object_buffer<subscription> kept_;
    signal<> turned_dirty_;
    signal<> changed_;
    subscription settled_;
    node_commons& commons_;
    refresh_board& board_;
    std::span<const std::byte> function_bytes_;
    void (*destroy_)(memory_resource&, computed_node*) noexcept = nullptr;
    computed_node* next_doomed_ = nullptr;
    mutable mutex guard_;
    node_hold* holders_ = nullptr;
    std::atomic<std::uint32_t> owners_{0};
    std::atomic<std::uint32_t> holds_{0};

    std::uint64_t version_ = 0;
    std::uint64_t evaluations_ = 0;
    std::int64_t last_cost_ = 0; ///< in nanoseconds; zero unless an explorer was attached
    stamp evaluated_at_ = 0;
    stamp captured_at_ = 0; ///< the `evaluated_at_` of the last node whose function read this one
    std::uint64_t polled_ = 0;
    std::uint64_t updated_ = 0;
    std::uint64_t settle_ = 0;    ///< the one of the world's settles that the next two count in
    std::uint32_t turns_ = 0;     ///< passes in which it refreshed or called back
    std::uint32_t relapses_ = 0;  ///< and after which it was dirty again at once
    std::uint32_t restless_ = 0;  ///< successive refreshes whose function dirtied it
    std::uint32_t notifying_ = 0; ///< nested notifications
    std::uint32_t place_;         ///< on the board
    std::uint32_t depth_ = 1;     ///< of the longest chain that ends here, captures aside
    bool dirty_ = true;           ///< a change is known to be waiting, here or upstream
    bool stale_ = true;           ///< the next refresh has to evaluate
    bool outdated_ = true;        ///< and to trust nothing that it worked out before
    bool marked_in_frame_ = false;
    bool failed_ = false;
    bool missed_capture_ = false; ///< a captured node threw, so it is not among the inputs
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
    if (node_ != nullptr && --node_->owners_ == 0) { node_->dispose(); }
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/node.ipp>
#include <tessera/computed/detail/node_notify.ipp>
#endif
