// Replaces the global allocation functions, so that one meter sees every library alike.
#include "harness/heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>
#include <stdexcept>
#include <unordered_map>

#if defined(__GLIBC__) || defined(_WIN32)
#include <malloc.h>
#endif

namespace bench {
namespace {

struct ledger {
    std::mutex mutex;
    std::unordered_map<void*, std::size_t> block_sizes;
    std::size_t live_bytes = 0;
    std::size_t allocations = 0;
};

std::atomic<ledger*> open_ledger{nullptr};

/// The ledger's own nodes come from `operator new` too, and must not be entered in it.
thread_local bool inside_ledger = false;

template <class Entry>
void enter(const Entry& entry) {
    ledger* const book = open_ledger.load(std::memory_order_acquire);
    if (book == nullptr || inside_ledger) { return; }
    const std::scoped_lock lock{book->mutex};
    inside_ledger = true;
    entry(*book);
    inside_ledger = false;
}

void* note_allocation(void* block, std::size_t size) {
    if (block == nullptr) { throw std::bad_alloc{}; }
    enter([&](ledger& book) {
        book.block_sizes[block] = size;
        book.live_bytes += size;
        ++book.allocations;
    });
    return block;
}

void note_release(void* block) {
    enter([&](ledger& book) {
        if (const auto node = book.block_sizes.extract(block)) { book.live_bytes -= node.mapped(); }
    });
}

void* allocate_aligned(std::size_t size, std::size_t alignment) {
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    void* block = nullptr;
    return posix_memalign(&block, std::max(alignment, sizeof(void*)), size) == 0 ? block : nullptr;
#endif
}

void free_aligned(void* block) {
#ifdef _WIN32
    _aligned_free(block);
#else
    std::free(block);
#endif
}

} // namespace

heap_meter::heap_meter() {
    if (open_ledger.load() != nullptr) { throw std::logic_error{"a heap_meter is already alive"}; }
    open_ledger.store(new ledger);
}

heap_meter::~heap_meter() { delete open_ledger.exchange(nullptr); }

std::size_t heap_meter::live_bytes() const {
    std::size_t bytes = 0;
    enter([&](const ledger& book) { bytes = book.live_bytes; });
    return bytes;
}

std::size_t heap_meter::allocations() const {
    std::size_t count = 0;
    enter([&](const ledger& book) { count = book.allocations; });
    return count;
}

bool keep_heap_warm() {
#ifdef __GLIBC__
    constexpr int never = -1;
    return mallopt(M_MMAP_MAX, 0) == 1 && mallopt(M_TRIM_THRESHOLD, never) == 1;
#else
    return false;
#endif
}

void release_free_pages() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

} // namespace bench

// The standard library's array and nothrow forms call these. The plain pair is not inlined, since
// g++ would then report that the ledger pairs `new` with `free`.

[[gnu::noinline]] void* operator new(std::size_t size) {
    return bench::note_allocation(std::malloc(std::max<std::size_t>(size, 1)), size);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    void* const block = bench::allocate_aligned(std::max<std::size_t>(size, 1),
                                                static_cast<std::size_t>(alignment));
    return bench::note_allocation(block, size);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    bench::note_release(block);
    std::free(block);
}

void operator delete(void* block, std::align_val_t) noexcept {
    bench::note_release(block);
    bench::free_aligned(block);
}

void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

void operator delete(void* block, std::size_t, std::align_val_t alignment) noexcept {
    operator delete(block, alignment);
}
