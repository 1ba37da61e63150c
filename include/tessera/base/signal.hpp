// Callbacks, and the handles that keep them subscribed.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/base/detail/use_count.hpp>

namespace tessera {

class subscription;

namespace detail {

class listener_list;

struct listener {
    listener* previous = nullptr;
    listener* next = nullptr;
    listener_list* list = nullptr;
    subscription* handle = nullptr; ///< null once ended
    void (*dispose)(memory_resource&, listener*) noexcept = nullptr;
};

} // namespace detail

/// Keeps a callback subscribed until it is dropped or reset, which the callback itself may do. It
/// may outlive what it listens to.
class [[nodiscard]] subscription {
public:
    /// Holds no callback.
    subscription() = default;
    /// Takes over the other's callback.
    subscription(subscription&& other) noexcept { adopt(std::exchange(other.listener_, nullptr)); }
    /// Ends this subscription, and takes over the other's callback.
    subscription& operator=(subscription&& other) noexcept {
        if (this != &other) {
            reset();
            adopt(std::exchange(other.listener_, nullptr));
        }
        return *this;
    }
    ~subscription() { reset(); }

    /// Ends the subscription now.
    void reset() noexcept;
    /// Whether the callback can still be called.
    explicit operator bool() const noexcept { return listener_ != nullptr; }

private:
    friend class detail::listener_list;

    explicit subscription(detail::listener* listener) noexcept { adopt(listener); }
    void adopt(detail::listener* listener) noexcept {
        listener_ = listener;
        if (listener != nullptr) { listener->handle = this; }
    }

    detail::listener* listener_ = nullptr;
};

namespace detail {

/// The part of a signal that does not depend on its arguments.
class listener_list : pinned {
public:
    explicit listener_list(memory_resource& memory) noexcept : memory_{memory} {}
    ~listener_list() {
        require_idle(walks_, "a signal", "destroyed");
        clear();
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool empty() const noexcept { return first_ == nullptr; }
    [[nodiscard]] memory_resource& memory() const noexcept { return memory_; }

    subscription append(listener& added) noexcept {
        added.list = this;
        added.previous = last_;
        (last_ != nullptr ? last_->next : first_) = &added;
        last_ = &added;
        return subscription{&added};
    }

    /// A listener that ends during a walk stays linked until the walk is over.
    void end(listener& ended) noexcept {
        std::exchange(ended.handle, nullptr)->listener_ = nullptr;
        if (walks_ == 0) {
            erase(ended);
        } else {
            has_ended_ = true;
        }
    }

    void clear() noexcept {
        walk([this](listener& each) { end(each); });
    }

    /// Until `unpin`, a listener that ends stays in the list, with a null `handle`.
    void pin() noexcept { ++walks_; }
    void unpin() noexcept {
        if (walks_ == 1 && has_ended_) { erase_ended(); }
        --walks_;
    }
    /// The oldest listener, or null. It may have ended.
    [[nodiscard]] listener* first() const noexcept { return first_; }

    /// Visits the listeners that were there when the walk began and have not ended since.
    void walk(function_ref<void(listener&)> visit) {
        pin();
        const scope_guard done{[this] { unpin(); }};
        const listener* const last = last_;
        for (listener* each = first_; each != nullptr; each = each == last ? nullptr : each->next) {
            if (each->handle != nullptr) { visit(*each); }
        }
    }

private:
    void erase(listener& ended) noexcept {
        (ended.previous != nullptr ? ended.previous->next : first_) = ended.next;
        (ended.next != nullptr ? ended.next->previous : last_) = ended.previous;
        ended.dispose(memory_, &ended);
    }

    // A callback's destructor may end further subscriptions.
    TESSERA_DETAIL_COLD void erase_ended() noexcept {
        while (std::exchange(has_ended_, false)) {
            for (listener* each = first_; each != nullptr;) {
                listener& current = *std::exchange(each, each->next);
                if (current.handle == nullptr) { erase(current); }
            }
        }
    }

    listener* first_ = nullptr;
    listener* last_ = nullptr;
    memory_resource& memory_;
    std::uint32_t walks_ = 0;
    bool has_ended_ = false;
};

} // namespace detail

inline void subscription::reset() noexcept {
    if (listener_ != nullptr) { listener_->list->end(*listener_); }
}

/// Calls its subscribers in the order they subscribed. A callback may subscribe, unsubscribe and
/// publish, but not destroy the signal. One thread uses a signal at a time.
template <class... Args>
class signal {
public:
    /// Callbacks are stored in `memory`.
    explicit signal(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : listeners_{*memory} {}

    /// Calls `function(args...)` from the next `publish` on.
    template <class Function>
    subscription subscribe(Function function) {
        static_assert(std::is_invocable_v<Function&, Args...>,
                      "tessera: this callback does not take the arguments that its event has");
        using stored = holder<Function>;
        return listeners_.append(*detail::make<stored>(listeners_.memory(), std::move(function)));
    }

    /// Calls every subscriber.
    void publish(Args... args) {
        listeners_.walk(
            [&](detail::listener& each) { static_cast<callable&>(each).call(each, args...); });
    }

    /// Whether nobody is subscribed.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool empty() const noexcept { return listeners_.empty(); }
    /// Ends every subscription.
    void clear() noexcept { listeners_.clear(); }

private:
    struct callable : detail::listener {
        void (*call)(detail::listener&, Args...) = nullptr;
    };

    template <class Function>
    struct holder : callable {
        explicit holder(Function&& from) : function(std::move(from)) {
            this->call = call_function;
            this->dispose = detail::unmake_as<holder>;
        }
        // NOLINTNEXTLINE(performance-unnecessary-value-param): listeners get lvalues
        static void call_function(detail::listener& self, Args... args) {
            static_cast<holder&>(self).function(args...);
        }

        Function function;
    };

    detail::listener_list listeners_;
};

} // namespace tessera
