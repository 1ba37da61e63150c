// XXH64, the hash of save files and of world checksums.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

namespace tessera::detail {

/// The seed is zero. The result does not depend on how the bytes are divided between calls.
class stream_hash {
public:
    void add(std::span<const std::byte> bytes) noexcept {
        if (bytes.empty()) { return; }
        const std::size_t held = length_ % stripe;
        length_ += bytes.size();
        if (held != 0) {
            const std::size_t taken = smaller(stripe - held, bytes.size());
            std::memcpy(tail_ + held, bytes.data(), taken);
            if (held + taken < stripe) { return; }
            add_stripes({tail_, stripe});
            bytes = bytes.subspan(taken);
        }
        const std::size_t rest = bytes.size() % stripe;
        add_stripes(bytes.first(bytes.size() - rest));
        std::memcpy(tail_, bytes.last(rest).data(), rest);
    }
    void add(std::uint64_t number) noexcept { add(std::as_bytes(std::span{&number, 1})); }

    [[nodiscard]] bool empty() const noexcept { return length_ == 0; }

    [[nodiscard]] std::uint64_t value() const noexcept {
        std::uint64_t hash = prime5;
        if (length_ >= stripe) {
            hash = std::rotl(lanes_[0], 1) + std::rotl(lanes_[1], 7) + std::rotl(lanes_[2], 12) +
                   std::rotl(lanes_[3], 18);
            for (const std::uint64_t lane : lanes_) {
                hash = (hash ^ mix(0, lane)) * prime1 + prime4;
            }
        }
        hash += length_;
        const std::size_t held = length_ % stripe;
        std::size_t at = 0;
        for (; at + 8 <= held; at += 8) {
            hash = std::rotl(hash ^ mix(0, word<std::uint64_t>(tail_ + at)), 27) * prime1 + prime4;
        }
        for (; at + 4 <= held; at += 4) {
            hash = std::rotl(hash ^ word<std::uint32_t>(tail_ + at) * prime1, 23) * prime2 + prime3;
        }
        for (; at < held; ++at) {
            hash = std::rotl(hash ^ word<std::uint8_t>(tail_ + at) * prime5, 11) * prime1;
        }
        hash = (hash ^ hash >> 33U) * prime2;
        hash = (hash ^ hash >> 29U) * prime3;
        return hash ^ hash >> 32U;
    }

private:
    static constexpr std::size_t stripe = 32;
    static constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87U;
    static constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4FU;
    static constexpr std::uint64_t prime3 = 0x165667B19E3779F9U;
    static constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63U;
    static constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5U;

    template <class Word>
    TESSERA_DETAIL_INLINE static std::uint64_t word(const std::byte* at) noexcept {
        Word value;
        std::memcpy(&value, at, sizeof value);
        return value;
    }
    TESSERA_DETAIL_INLINE static std::uint64_t mix(std::uint64_t lane,
                                                   std::uint64_t input) noexcept {
        lane += input * prime2;
        return (lane << 31U | lane >> 33U) * prime1;
    }

    void add_stripes(std::span<const std::byte> bytes) noexcept {
        auto [a, b, c, d] = lanes_;
        const std::byte* const end = bytes.data() + bytes.size();
        for (const std::byte* at = bytes.data(); at != end; at += stripe) {
            a = mix(a, word<std::uint64_t>(at));
            b = mix(b, word<std::uint64_t>(at + 8));
            c = mix(c, word<std::uint64_t>(at + 16));
            d = mix(d, word<std::uint64_t>(at + 24));
        }
        lanes_[0] = a;
        lanes_[1] = b;
        lanes_[2] = c;
        lanes_[3] = d;
    }

    std::uint64_t lanes_[4] = {prime1 + prime2, prime2, 0, 0 - prime1};
    std::uint64_t length_ = 0;
    std::byte tail_[stripe] = {};
};

[[nodiscard]] inline std::uint64_t hash_bytes(std::span<const std::byte> bytes) noexcept {
    stream_hash hash;
    hash.add(bytes);
    return hash.value();
}

} // namespace tessera::detail
