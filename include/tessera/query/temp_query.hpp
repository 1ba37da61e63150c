// A query that needs no set-up: it registers nothing and allocates nothing.
#pragma once

#include <tessera/query/detail/indexed_archetypes.hpp>

namespace tessera {

/// Finds the entities that match a description, with nothing prepared beforehand. It only reads the
/// world's structure and never allocates, so any number of threads can use one at once. Only
/// relation terms make it allocate.
///
/// Its ranges may outlive it. Structural changes are refused while one of them iterates.
class temp_query : public detail::query_layers<temp_query> {
public:
    /// It borrows the world, and copies the description.
    temp_query(const world& over, const query_description& wanted)
        : source_{detail::state_of(over), wanted} {}

    /// The archetypes whose entities may match, as a range of `archetype_view`. None is empty.
    [[nodiscard]] detail::indexed_archetypes archetypes() const {
        detail::indexed_archetypes copy{source_};
        copy.catch_up();
        return copy;
    }

private:
    friend query_layers;

    template <class Question>
    [[nodiscard]] bool with_filter(const Question& ask) const {
        return source_.is_current() ? ask(source_.state(), source_.wanted())
                                    : ask(source_.state(), archetypes().wanted());
    }

    detail::indexed_archetypes source_;
};

} // namespace tessera
