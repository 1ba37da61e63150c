// Finds the known name that somebody most likely meant to type.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace tessera::detail {

/// For ASCII alone, whatever the locale.
[[nodiscard]] constexpr char lower_case(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Offer it each known name. Of two that are equally near, the first is taken. It borrows the
/// texts.
class nearest_name {
public:
    explicit nearest_name(std::string_view typed) noexcept : typed_{typed.substr(0, longest)} {}

    void offer(std::string_view known) noexcept {
        const std::size_t edits = edits_to(known.substr(0, longest));
        if (!known.empty() && (best_.empty() || edits < fewest_edits_)) {
            best_ = known;
            fewest_edits_ = edits;
        }
    }

    /// Empty if no name was offered.
    [[nodiscard]] std::string_view best() const noexcept { return best_; }

    /// The end of a message, to follow "there is no ...". Empty if no name was offered.
    [[nodiscard]] std::string hint() const {
        return best_.empty() ? "" : "; the nearest is \"" + std::string{best_} + '"';
    }

private:
    /// Only this many bytes are compared, so that a huge name costs no more than a long one.
    static constexpr std::size_t longest = 64;

    static bool are_alike(char a, char b) noexcept { return lower_case(a) == lower_case(b); }

    /// How many letters must be added, dropped, changed or swapped with a neighbour. Case is
    /// ignored.
    [[nodiscard]] std::size_t edits_to(std::string_view known) const noexcept {
        std::array<std::size_t, longest + 1> before_last{};
        std::array<std::size_t, longest + 1> last{};
        std::array<std::size_t, longest + 1> row{};
        for (std::size_t j = 0; j <= known.size(); ++j) { row[j] = j; }
        for (std::size_t i = 1; i <= typed_.size(); ++i) {
            before_last = last;
            last = row;
            row[0] = i;
            for (std::size_t j = 1; j <= known.size(); ++j) {
                const std::size_t change = are_alike(typed_[i - 1], known[j - 1]) ? 0 : 1;
                row[j] = (std::min)({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
                if (i > 1 && j > 1 && are_alike(typed_[i - 1], known[j - 2]) &&
                    are_alike(typed_[i - 2], known[j - 1])) {
                    row[j] = (std::min)(row[j], before_last[j - 2] + 1);
                }
            }
        }
        return row[known.size()];
    }

    std::string_view typed_;
    std::string_view best_;
    std::size_t fewest_edits_ = 0;
};

} // namespace tessera::detail
