// Binding arguments to a system, and asking what it reads and writes.
#pragma once

#include <tessera/schedule/detail/install_system.hpp>

namespace tessera {

/// Gives one job or hook of a multiplex the arguments for its parameters, as `schedule::add` does
/// for a system: computeds, groups and rvalues are kept, and other lvalues borrowed.
template <class Callable, class... Arguments>
[[nodiscard]] auto with_arguments(Callable&& callable, Arguments&&... arguments) {
    return detail::bound_callable<std::unwrap_ref_decay_t<Callable>,
                                  detail::kept_argument<Arguments>...>{
        std::forward<Callable>(callable), {std::forward<Arguments>(arguments)...}};
}

/// The `access_set` of a system, a job or a multiplex, by its type. What is declared only at run
/// time is not in it, and nor are the start and stop hooks, which run alone.
template <class System>
inline constexpr auto access_of =
    detail::access_from<typename detail::system_traits<std::decay_t<System>>::terms,
                        typename detail::system_traits<std::decay_t<System>>::items>{};

} // namespace tessera
