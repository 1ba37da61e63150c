// What an entity is called in a path.
#pragma once

#include <tessera/base/failure.hpp>

#include <cstddef>
#include <string_view>

namespace tessera {

/// A component like any other. The text is stored in place, so a name is copied, compared and saved
/// as plain bytes. Names need not be unique.
class name {
public:
    /// The longest name, in bytes.
    static constexpr std::size_t capacity = 64;

    /// The empty name, which no path finds.
    constexpr name() noexcept = default;
    /// Refuses a text that is not `valid`.
    constexpr explicit name(std::string_view text) {
        if (!valid(text)) {
            detail::fail({"\"", text, "\" cannot be a name"},
                         "Use at most 64 bytes, with no '/' and no zero byte. Check text from "
                         "outside with tessera::name::valid.");
        }
        for (std::size_t i = 0; i < text.size(); ++i) { letters_[i] = text[i]; }
    }

    /// Whether a text fits, and has no '/' and no zero byte.
    [[nodiscard]] static constexpr bool valid(std::string_view text) noexcept {
        return text.size() <= capacity &&
               text.find_first_of(std::string_view{"/\0", 2}) == std::string_view::npos;
    }

    /// Points into the component, and has no terminator.
    [[nodiscard]] constexpr std::string_view text() const noexcept {
        const std::string_view all{letters_, capacity};
        return all.substr(0, all.find('\0'));
    }

    friend constexpr bool operator==(const name&, const name&) noexcept = default;

private:
    char letters_[capacity] = {};
};

} // namespace tessera
