// Feeds the loader arbitrary files. Each is tried as it is, and again with its length and checksum
// put right, so that mutations reach the parser.
#include "fields/format_2.hpp"
#include "snapshot/format_1.hpp"

#include "support/consistency.hpp"
#include <tessera/scene.hpp>
#include <tessera/snapshot/detail/hash.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

namespace ts = tessera;

void insist(bool holds, const char* complaint) {
    if (holds) { return; }
    std::fprintf(stderr, "%s\n", complaint);
    std::abort();
}

/// Holds the loader to memory in proportion to the file.
class capped_resource final : public std::pmr::memory_resource {
public:
    explicit capped_resource(std::size_t cap) : left_{cap} {}

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        insist(size <= left_, "the loader allocated more than the file justifies");
        left_ -= size;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        left_ += size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::size_t left_;
};

/// Unsound links would be refused here, or never end.
void use_up(ts::world& world) {
    std::vector<ts::entity> all;
    for (const auto& entry : ts::detail::state_of(world).listed.all()) {
        for (const auto* home : entry.type->used_chunks()) {
            all.insert(all.end(), home->entities(), home->entities() + home->size);
        }
    }
    for (const ts::entity e : all) {
        static_cast<void>(ts::hierarchy{world}.path(e));
        for (const ts::entity target : ts::relation<format_1::likes>{world}.targets(e)) {
            insist(world.alive(target), "a link leads to a dead entity");
        }
    }
    for (const ts::entity e : all) { world.destroy(e); }
    insist(world.size() == 0, "an entity could not be destroyed");
}

void try_file(std::span<const std::byte> file, const ts::schema& types) {
    capped_resource memory{200'000 + 1000 * file.size()};
    ts::world world{&memory};
    world.create(format_1::motto{"here before the load"});
    const std::uint64_t before = ts::checksum(world, types);

    const ts::file_result result = ts::load(world, types, file, {.skip_unknown = true});
    insist(ts::detail::consistency_check{ts::detail::state_of(world)}.fault().empty(),
           "the world is inconsistent");
    if (!result) {
        insist(!result.message.empty(), "an error has no message");
        insist(ts::checksum(world, types) == before, "a failed load changed the world");
        return;
    }
    ts::world again;
    insist(static_cast<bool>(ts::load(again, types, ts::save(world, types))),
           "a loaded world saved a file that does not load");
    insist(!ts::diff(world, again, types), "a loaded world does not survive another save");
    use_up(again);
}

/// By bytes, by the fields that format_2.save has, and by those of a later build.
void try_file(std::span<const std::byte> file) {
    static const ts::schema schemas[] = {
        format_1::types(), format_2::then::types().add_fields<format_1::motto>("motto"),
        format_2::now::types().add_fields<format_1::motto>("motto")};
    for (const ts::schema& types : schemas) { try_file(file, types); }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    namespace format = ts::detail::save_format;
    const std::span<const std::byte> input = std::as_bytes(std::span{data, size});
    try_file(input);
    if (size < format::header_size + format::trailer_size) { return 0; }

    std::vector<std::byte> file{input.begin(), input.end()};
    const std::uint64_t length = size;
    std::memcpy(file.data() + format::length_offset, &length, sizeof length);
    const std::uint64_t hash = ts::detail::hash_bytes({file.data(), size - format::trailer_size});
    std::memcpy(file.data() + size - format::trailer_size, &hash, sizeof hash);
    try_file(file);
    return 0;
}
