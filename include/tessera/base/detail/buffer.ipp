// How a buffer gets and gives back its memory.
#pragma once

#include <tessera/base/detail/buffer.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void untyped_buffer::reallocate(std::size_t capacity) {
    const std::size_t size = size_;
    void* const fresh = capacity == 0 ? nullptr : memory_->allocate(capacity * stride_, alignment_);
    if (fresh != nullptr && size != 0) { std::memcpy(fresh, data_, size * stride_); }
    reset();
    data_ = fresh;
    size_ = size;
    capacity_ = capacity;
}

TESSERA_DETAIL_COLD_BODY void untyped_buffer::grow(std::size_t count) {
    reallocate(larger(size_ + count, capacity_ * 2));
}

TESSERA_DETAIL_COLD_BODY void untyped_buffer::shrink_to_fit() {
    if (size_ < capacity_) { reallocate(size_); }
}

TESSERA_DETAIL_BODY void untyped_buffer::reset() noexcept {
    if (data_ != nullptr) { memory_->deallocate(data_, capacity_ * stride_, alignment_); }
    data_ = nullptr;
    size_ = capacity_ = 0;
}

TESSERA_DETAIL_BODY void untyped_buffer::append_values(const void* values, std::size_t count) {
    if (count == 0) { return; }
    make_room(count);
    std::memcpy(static_cast<std::byte*>(data_) + size_ * stride_, values, count * stride_);
    size_ += count;
}

} // namespace tessera::detail
