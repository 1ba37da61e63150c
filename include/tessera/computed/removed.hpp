// Reading which entities have lost a component.
#pragma once

#include <tessera/computed/detail/entity_roll.hpp>
#include <tessera/query/access_parameter.hpp>

#include <memory>

namespace tessera {
namespace detail {

class removal_log : pinned {
public:
    removal_log(world& source, component_id id)
        : link_{state_of(source)}, holders_{memory()}, waiting_{memory()}, taken_{memory()},
          id_{id}, gained_{source.on_add(id, [this](entity each) { holders_.insert(each); })},
          lost_{source.on_remove(id, [this](entity each) { note_loss(each); })},
          restored_{state_of(source).restored.subscribe([this] { compare_with_world(); })} {
        compare_with_world();
    }

    [[nodiscard]] memory_resource& memory() const noexcept { return link_.unchecked()->memory; }
    [[nodiscard]] const world_link& link() const noexcept { return link_; }

    [[nodiscard]] entity_span take() noexcept {
        taken_.swap(waiting_);
        waiting_.clear();
        return taken_.view();
    }

private:
    void note_loss(entity loser) {
        waiting_.push_back(loser);
        holders_.erase(loser);
    }

    /// Observers hear nothing of a restore.
    void compare_with_world() {
        const world_state& state = *link_.unchecked();
        holders_.for_each([&](entity each) {
            const location at = state.locate(each);
            if (at.home == nullptr || at.find(id_) == nullptr) { note_loss(each); }
        });
        for_each_column_of(state, id_, [&](const chunk& home, const column& values) {
            for (row_index row = 0; row < home.size; ++row) {
                if (values.is_present(row)) { holders_.insert(home.entities()[row]); }
            }
        });
    }

    world_link link_;
    entity_roll holders_;
    buffer<entity> waiting_;
    buffer<entity> taken_;
    component_id id_;
    subscription gained_;
    subscription lost_;
    subscription restored_;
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
