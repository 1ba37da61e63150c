// The description of a run-time component that was defined with fields.
#pragma once

#include <tessera/fields/field_type.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/storage/runtime_type.hpp>
#endif

namespace tessera::detail {

/// It borrows the component's type.
class described_at_run_time final : public field_type {
public:
    explicit described_at_run_time(const component_type& type)
        : field_type{field_kind::structure, type.name, larger(type.size, 1U), type.alignment,
                     type.move == nullptr && type.copy == nullptr},
          definition_{runtime_type::of(type)} {
        for (const field_info& each : definition_.fields) {
            if (each.offset % each.type->alignment != 0 || each.type->alignment > alignment) {
                fail({"the field ", each.name, " of ", name, " is not aligned for its type"},
                     "Correct its offset, or the component's alignment.");
            }
            if (!each.type->is_trivial && is_trivial) {
                fail({"the field ", each.name, " of ", name, " is not plain bytes"},
                     "Give the definition construct, move and destroy functions.");
            }
        }
        if (definition_.move != nullptr && definition_.construct == nullptr) {
            fail({"the component ", name, " has no default for the fields that a file lacks"},
                 "Give the definition a construct function.");
        }
    }

    [[nodiscard]] std::span<const field_info> fields() const override { return definition_.fields; }
    void construct(void* place) const override {
        if (definition_.construct != nullptr) {
            definition_.construct(definition_.context, place);
        } else {
            std::memset(place, 0, size);
        }
    }
    void destroy(void* value) const noexcept override {
        if (definition_.destroy != nullptr) { definition_.destroy(definition_.context, value); }
    }

private:
    const component_definition& definition_;
};

} // namespace tessera::detail
