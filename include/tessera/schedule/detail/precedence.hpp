// Which of a set of nodes must come before which.
#pragma once

#include <tessera/base/detail/buffer.hpp>

#include <bit>

namespace tessera::detail {

/// A partial order that is kept transitively closed, at one bit for each pair.
class precedence {
public:
    precedence(memory_resource& memory, std::size_t nodes)
        : nodes_{nodes}, words_{(nodes + 63) / 64}, ancestors_{memory} {
        ancestors_.pad_to(nodes * words_, 0);
    }

    [[nodiscard]] bool precedes(std::size_t first, std::size_t second) const noexcept {
        return (row(second)[first / 64] >> (first % 64) & 1U) != 0;
    }
    [[nodiscard]] bool relates(std::size_t a, std::size_t b) const noexcept {
        return precedes(a, b) || precedes(b, a);
    }

    /// `second` neither is nor precedes `first`.
    void put_before(std::size_t first, std::size_t second) noexcept {
        for (std::size_t node = 0; node < nodes_; ++node) {
            if ((node == second || precedes(second, node)) && !precedes(first, node)) {
                inherit(first, node);
            }
        }
    }

    /// A quicker `put_before`, for when nothing follows `second` yet.
    void inherit(std::size_t first, std::size_t second) noexcept {
        for (std::size_t word = 0; word < words_; ++word) { row(second)[word] |= row(first)[word]; }
        row(second)[first / 64] |= std::uint64_t{1} << (first % 64);
    }

    /// The nodes by number, except that each is preceded by those that must precede it.
    [[nodiscard]] buffer<std::size_t> sorted() const {
        buffer<std::size_t> order{ancestors_.memory()};
        buffer<std::uint64_t> placed{ancestors_.memory()};
        buffer<std::size_t> pending{ancestors_.memory()};
        placed.pad_to(words_, 0);
        for (std::size_t node = 0; node < nodes_; ++node) {
            if ((placed[node / 64] >> (node % 64) & 1U) == 0) { pending.push_back(node); }
            while (!pending.empty()) {
                const std::size_t next = pending.back();
                if (const std::size_t ancestor = first_ancestor(next, placed); ancestor != nodes_) {
                    pending.push_back(ancestor);
                    continue;
                }
                placed[next / 64] |= std::uint64_t{1} << (next % 64);
                order.push_back(next);
                pending.pop_back();
            }
        }
        return order;
    }

private:
    [[nodiscard]] std::uint64_t* row(std::size_t node) const noexcept {
        return ancestors_.data() + node * words_;
    }

    [[nodiscard]] std::size_t first_ancestor(std::size_t node,
                                             const buffer<std::uint64_t>& except) const noexcept {
        for (std::size_t word = 0; word < words_; ++word) {
            if (const std::uint64_t bits = row(node)[word] & ~except[word]) {
                return word * 64 + static_cast<std::size_t>(std::countr_zero(bits));
            }
        }
        return nodes_;
    }

    std::size_t nodes_;
    std::size_t words_;
    buffer<std::uint64_t> ancestors_;
};

} // namespace tessera::detail
