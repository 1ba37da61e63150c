// How a function takes a path. The compiled mode does without <filesystem>, which is slow to
// compile.
#pragma once

#include <string_view>
#if !defined(TESSERA_COMPILED)
#include <filesystem>
#endif

namespace tessera::detail {

#if defined(TESSERA_COMPILED)
/// Borrows the text of a path, a directory entry or a string, in at most one of its views.
struct path_parameter {
    path_parameter() = default;
    template <class Source>
    path_parameter(const Source& source) {
        take(source);
    }

    std::string_view narrow;
    std::wstring_view wide;
    std::u8string_view utf8;
    std::u16string_view utf16;
    std::u32string_view utf32;

private:
    void take(std::string_view text) noexcept { narrow = text; }
    void take(std::wstring_view text) noexcept { wide = text; }
    void take(std::u8string_view text) noexcept { utf8 = text; }
    void take(std::u16string_view text) noexcept { utf16 = text; }
    void take(std::u32string_view text) noexcept { utf32 = text; }
    template <class Path>
        requires requires(const Path& path) { path.native(); }
    void take(const Path& path) noexcept {
        take(path.native());
    }
    template <class Entry>
        requires requires(const Entry& entry) { entry.is_regular_file(); }
    void take(const Entry& entry) noexcept {
        take(entry.path());
    }
};
#else
using path_parameter = const std::filesystem::path&;
#endif

} // namespace tessera::detail
