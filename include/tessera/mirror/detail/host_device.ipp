// Takes a host buffer's bytes from the heap or a mapping, and gives them back.
#pragma once

#include <tessera/mirror/host_device.hpp>

namespace tessera {

TESSERA_DETAIL_BODY bool host_buffer::allocate(std::size_t size) {
    release();
    mapping_ = device_.mapping_;
    if (size == 0) { return true; }
    if (mapping_ == 0) {
        data_ = static_cast<std::byte*>(device_.memory_.allocate(size, device_.alignment_));
    } else {
        const std::size_t padded = detail::round_up(size, device_.alignment_);
        if (padded < size) { return false; }
        const std::size_t offset = device_.ranges_.take(padded);
        if (offset == detail::range_allocator::no_room) { return false; }
        offset_ = offset;
        data_ = device_.base_ + offset;
    }
    size_ = size;
    return true;
}

TESSERA_DETAIL_BODY void host_buffer::release() noexcept {
    if (size_ == 0) { return; }
    if (mapping_ == 0) {
        device_.memory_.deallocate(data_, size_, device_.alignment_);
    } else if (!lost()) {
        device_.ranges_.give_back(offset_, detail::round_up(size_, device_.alignment_));
    }
    data_ = nullptr;
    size_ = offset_ = 0;
}

} // namespace tessera
