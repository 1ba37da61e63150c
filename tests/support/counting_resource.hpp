// A memory resource that counts, checks and fails on request.
#pragma once

#include "support/fuse.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory_resource>
#include <mutex>
#include <new>
#include <unordered_map>

namespace test {

/// It aborts on a block that is freed twice or with the wrong size or alignment, and on a leak when
/// it is destroyed. New and freed blocks are filled with junk. Threads may share it.
class counting_resource final : public std::pmr::memory_resource {
public:
    counting_resource() = default;
    counting_resource(const counting_resource&) = delete;
    counting_resource& operator=(const counting_resource&) = delete;
    ~counting_resource() override { insist(blocks_.empty(), "a block was never freed"); }

    /// How many allocations have succeeded, freed since or not.
    [[nodiscard]] std::size_t allocations() const noexcept { return allocations_; }
    [[nodiscard]] std::size_t bytes_in_use() const noexcept { return bytes_; }

    /// `failure.blow_after(n)` makes the allocation after the next `n` throw `std::bad_alloc`.
    fuse failure;

private:
    struct shape {
        std::size_t size;
        std::size_t alignment;
        bool operator==(const shape&) const = default;
    };

    static void insist(bool holds, const char* complaint) {
        if (holds) { return; }
        std::fprintf(stderr, "counting_resource: %s\n", complaint);
        std::abort();
    }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (failure.blows()) { throw std::bad_alloc{}; }
        void* block = std::pmr::new_delete_resource()->allocate(size, alignment);
        std::memset(block, 0xA5, size);
        const std::scoped_lock lock{mutex_};
        blocks_[block] = {size, alignment};
        bytes_ += size;
        ++allocations_;
        return block;
    }

    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        const std::scoped_lock lock{mutex_};
        const auto found = blocks_.find(block);
        insist(found != blocks_.end(), "a block was freed twice, or came from elsewhere");
        insist(found->second == shape{size, alignment}, "a block was freed with another shape");
        blocks_.erase(found);
        bytes_ -= size;
        std::memset(block, 0xDD, size);
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::mutex mutex_;
    std::unordered_map<void*, shape> blocks_;
    std::atomic<std::size_t> allocations_{0};
    std::atomic<std::size_t> bytes_{0};
};

} // namespace test
