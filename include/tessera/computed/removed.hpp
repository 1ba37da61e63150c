// Reading which entities have lost a component.
#pragma once

#include <tessera/computed/detail/removal_log.hpp>
#include <tessera/query/access_parameter.hpp>

namespace tessera {

/// Collects the entities that lose `T`: by removal, by destruction or through a restore. It is a
/// system parameter too. It forgets nothing, so it grows until `take` is called.
template <class T>
class removed {
public:
    /// Collects from now on.
    explicit removed(world& source)
        : log_{detail::make<detail::removal_log>(detail::state_of(source).memory,
                                                 detail::state_of(source), source.id_of<T>())} {}
    /// Takes over the other's log, with the removals not yet read.
    removed(removed&& other) noexcept : log_{std::exchange(other.log_, nullptr)} {}
    /// Takes over the other's log in place of this one.
    removed& operator=(removed&& other) noexcept {
        detail::removal_log::destroy(std::exchange(log_, std::exchange(other.log_, nullptr)));
        return *this;
    }
    ~removed() { detail::removal_log::destroy(log_); }

    /// One entry for each loss since the last call, oldest first. An entity may be dead, or have
    /// `T` again. The span lasts until the next call.
    [[nodiscard]] std::span<const entity> take() {
        if (log_ == nullptr) {
            detail::fail({"a tessera::removed was used after being moved from"},
                         "Use the one it was moved to.");
        }
        return log_->take();
    }

private:
    detail::removal_log* log_;
};

template <class T>
struct system_parameter<removed<T>> {
    explicit system_parameter(world& source) : reader_{source} {}
    removed<T>& get() noexcept { return reader_; }

private:
    removed<T> reader_;
};

} // namespace tessera
