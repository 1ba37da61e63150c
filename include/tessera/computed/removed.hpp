// Reading which entities have lost a component.
#pragma once

#include <tessera/query/access_parameter.hpp>
#include <tessera/world/world.hpp>

#include <memory>

namespace tessera {
namespace detail {

class removal_log : pinned {
public:
    removal_log(world& source, component_id id) : removal_log{state_of(source), id} {}

    [[nodiscard]] memory_resource& memory() const noexcept { return link_.unchecked()->memory; }
    [[nodiscard]] const world_link& link() const noexcept { return link_; }

    [[nodiscard]] entity_span take() noexcept {
        taken_.swap(waiting_);
        waiting_.clear();
        certain_ = 0;
        return taken_.view();
    }

private:
    removal_log(world_state& state, component_id id)
        : link_{state}, holders_{memory()}, waiting_{memory()}, taken_{memory()}, id_{id} {
        require_unfrozen(state, "made a tessera::removed");
        lost_ = state.observers.subscribe(
            id, event_removing,
            [this](const observer& /*self*/, entity_span losers) { note(losers); }, false);
        interrupted_ = state.observers.interrupted.subscribe([this] { take_back(); });
        replacing_ = state.replacing.subscribe([this] { list_holders(); });
        replaced_ = state.replaced.subscribe([this] { note_former_holders(); });
    }

    [[nodiscard]] const world_state& state() const noexcept { return *link_.unchecked(); }

    void note(entity_span losers) {
        const std::uint64_t now = state().observers.departure_count;
        if (std::exchange(departure_, now) != now) { certain_ = waiting_.size(); }
        waiting_.append(losers);
    }

    /// Observers are told before a removal, so one that fails has been noted already.
    void take_back() noexcept {
        if (departure_ != state().observers.departure_count) { return; }
        std::size_t at = 0;
        waiting_.erase_if([&](entity each) { return at++ >= certain_ && state().has(each, id_); });
    }

    /// Observers hear nothing of a restore, so the holders before and after it are compared.
    void list_holders() {
        holders_.clear();
        for_each_chunk_having(state(), id_, [&](chunk_ref home, column_ref values) {
            for (row_index row = 0; row < home.size(); ++row) {
                if (values.is_present(row)) { holders_.push_back(home.entities()[row]); }
            }
        });
        waiting_.make_room(holders_.size());
    }

    void note_former_holders() noexcept {
        holders_.erase_if([&](entity each) { return state().has(each, id_); });
        holders_.sort(has_lower_index);
        waiting_.append(holders_.view());
    }

    world_link link_;
    buffer<entity> holders_;
    buffer<entity> waiting_;
    buffer<entity> taken_;
    component_id id_;
    std::uint64_t departure_ = 0; ///< the last that was heard of
    std::size_t certain_ = 0;     ///< how many of `waiting_` are from before that one
    subscription lost_;
    subscription interrupted_;
    subscription replacing_;
    subscription replaced_;
};

struct removal_log_deleter {
    void operator()(removal_log* log) const noexcept {
        const world_link keeps_memory = log->link();
        unmake(log->memory(), log);
    }
};

} // namespace detail

/// Collects the entities that lose `T`: by removal, by destruction or through a restore. It is a
/// system parameter too. It forgets nothing, so it grows until `take` is called.
template <class T>
class removed {
public:
    /// Collects from now on.
    explicit removed(world& source)
        : log_{detail::make<detail::removal_log>(detail::state_of(source).memory, source,
                                                 source.id_of<T>())} {}

    /// One entry for each loss since the last call, oldest first. An entity may be dead, or have
    /// `T` again. The span lasts until the next call.
    [[nodiscard]] std::span<const entity> take() {
        if (!log_) {
            detail::fail({"a tessera::removed was used after being moved from"},
                         "Use the one it was moved to.");
        }
        return log_->take();
    }

private:
    std::unique_ptr<detail::removal_log, detail::removal_log_deleter> log_;
};

template <class T>
struct system_parameter<removed<T>> {
    explicit system_parameter(world& source) : reader_{source} {}
    removed<T>& get() noexcept { return reader_; }

private:
    removed<T> reader_;
};

} // namespace tessera
