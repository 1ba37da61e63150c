// The join that the relation terms of one query make.
#pragma once

#include <tessera/scene/detail/path_cache.hpp>

namespace tessera::detail {

/// Some visits, gathered for a loop.
struct visit_list {
    explicit visit_list(memory_resource& memory) noexcept
        : rows{memory}, values{memory}, copies{memory} {}

    [[nodiscard]] const void* const* values_of(std::size_t visit) const noexcept {
        return values.data() + visit * (values.size() / rows.size());
    }

    buffer<row_ref> rows;
    buffer<const void*> values; ///< for each visit, one for each far term with data
    value_copies copies;
};

/// Its terms fall into *parts*, each with visits of its own: those of one job or one function, and
/// each `changed` term alone. A row matches if it has a visit in every part.
template <class Lazy>
class basic_link_join final : public join {
public:
    static join* make(world_state& state, slice<const term_entry> terms, query_options options,
                      join_use use);

    basic_link_join(world_state& state, query_options options) noexcept
        : state_{state}, options_{options}, parts_{state.memory}, places_{state.memory},
          copies_{state.memory}, spare_{state.memory} {}
    ~basic_link_join();

    void destroy() noexcept override;
    void refresh(const filter& wanted, stamp news) override;
    void open(const filter& wanted, stamp news) override;
    void keep(chunk_ref home, stamp since, matched_rows& chosen) const noexcept override;
    [[nodiscard]] chunk_visits* visits_in(chunk_ref home,
                                          std::size_t position) const noexcept override;
    [[nodiscard]] bool has_news(stamp since) const noexcept override;
    [[nodiscard]] std::uint64_t stale_blocks_in(chunk_ref home,
                                                stamp since) const noexcept override;
    [[nodiscard]] std::uint64_t stale_rows_in(chunk_ref home, block_index block,
                                              stamp since) const noexcept override;
    [[nodiscard]] bool matches(row_ref at, stamp since) const noexcept override {
        return matches(at, since, {});
    }
    [[nodiscard]] const void* first_value(row_ref at, std::size_t position) const override;

    /// Whether a row matches by one of its links.
    [[nodiscard]] bool matches(row_ref at, stamp since, link_choice chosen) const noexcept;
    /// Appends the visits that a match has by one of its links.
    void gather(row_ref at, link_choice chosen, visit_list& out) const;

    /// Lends the list that it keeps, or makes another if a loop or a thread has that one.
    [[nodiscard]] visit_list* borrow_list();
    void give_back(visit_list* list) noexcept;

private:
    struct part : pinned {
        explicit part(const world_state& state) : paths{state}, copied{state.memory} {}
        ~part() { unmake(copied.memory(), cache); }

        link_paths paths;
        path_cache* cache = nullptr;
        /// By place in a visit, the type of a value that the query writes too, or null. It is empty
        /// if there is none.
        buffer<const component_type*> copied;
        bool is_changed_term = false;
        bool wants_news = false; ///< only the rows that have changed match
    };
    /// Where a data term of the query has its values.
    struct term_place {
        const part* in = nullptr; ///< null for one that is not far
        std::size_t value = 0;
    };

    void add_terms(slice<const term_entry> terms, join_use use);
    part& add_part();
    static void copy_if_written(part& own, const term_entry& read, slice<const term_entry> terms);

    world_state& state_;
    query_options options_;
    buffer<part*> parts_;
    buffer<term_place> places_;
    value_copies copies_;
    visit_list spare_;
    std::atomic<std::uint32_t> borrowers_{0};
};
using link_join = basic_link_join<lazy>;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/link_join.ipp>
#endif
