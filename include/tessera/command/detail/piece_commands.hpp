// Commands for the pieces of a parallel loop.
#pragma once

#include <tessera/command/detail/command_stream.hpp>

namespace tessera::detail {

/// Each piece records into a stream of its own, and `join` puts them all in order. Unless that is
/// reached, what the loop has recorded is dropped.
template <class Commands>
class piece_commands : pinned {
public:
    piece_commands(Commands& later, std::uint32_t pieces)
        : later_{later}, whole_{later.stream_}, before_{whole_.size()},
          pieces_{whole_.make_pieces(pieces > 1 ? pieces : 0)} {}
    ~piece_commands() {
        if (joined_) { return; }
        for (command_stream* each : pieces_) { each->clear(); }
        whole_.keep_first(before_);
    }

    /// Calls `use` with the piece's commands. Threads may call it at once for different pieces.
    void record(std::uint32_t piece, function_ref<void(Commands&)> use) const {
        if (pieces_.empty()) { return use(later_); }
        Commands mine{std::move(*pieces_[piece])};
        const scope_guard back{[&] { *pieces_[piece] = std::move(mine.stream_); }};
        use(mine);
    }

    void join() {
        for (command_stream* each : pieces_) { whole_.take_from(*each); }
        joined_ = true;
    }

private:
    Commands& later_;
    command_stream& whole_;
    std::size_t before_;
    slice<command_stream* const> pieces_;
    bool joined_ = false;
};

} // namespace tessera::detail
