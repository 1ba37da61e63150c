// How the library reports what is legal, but almost surely a mistake.
#pragma once

#include <tessera/base/detail/buffer.hpp>
#include <tessera/base/failure.hpp>

namespace tessera {

/// Receives the cause and the remedy of a likely mistake, once for each world. It is called on the
/// thread that met the mistake. It must not throw or use the world.
using warning_handler = void (*)(std::string_view message);

namespace detail {

TESSERA_DETAIL_PER_PROCESS inline std::atomic<warning_handler> installed_warning_handler{nullptr};

/// The warnings that one world has given.
class warning_log : pinned {
public:
    explicit warning_log(memory_resource& memory) noexcept : entries_{memory}, texts_{memory} {}

    /// Takes a cause and a remedy as `fail` does, from any thread. It ignores a warning that
    /// differs from an earlier one only in its numbers and entities.
    void warn(std::initializer_list<message_part> cause, std::string_view remedy) noexcept;

    /// Visits the messages. No other thread is giving one.
    void for_each(function_ref<void(std::string_view)> visit) const;

private:
    struct entry {
        std::uint64_t wording; ///< a hash
        std::size_t length;    ///< of its part of `texts_`
    };

    [[nodiscard]] bool knows(std::uint64_t wording) const noexcept;
    /// False if there is no memory for it.
    bool remember(std::uint64_t wording, std::string_view message) noexcept;

    buffer<entry> entries_;
    buffer<char> texts_;
    mutex mutex_;
};

} // namespace detail

/// Replaces the handler and returns the previous one. Null means the default, which prints to
/// stderr unless `NDEBUG` is defined.
inline warning_handler set_warning_handler(warning_handler handler) noexcept {
    return detail::installed_warning_handler.exchange(handler);
}

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/base/detail/warning.ipp>
#endif
