// Several jobs that share one pass over their entities.
#pragma once

#include <tessera/schedule/install.hpp>

namespace tessera {
namespace detail {

/// A multiplex's own hook.
template <placement Place, class Bound>
struct placed_hook : composite {
    using terms = type_list<>;
    using items = typename system_traits<Bound>::items;

    void install(world& source, system_parts& parts) {
        install_system<void, Place>(source, parts, std::move(bound));
    }

    Bound bound;
};

} // namespace detail

/// What `multiplex` returns: a system, or a job of a larger multiplex.
template <class... Parts>
class multiplexed : public detail::composite {
public:
    /// Adds a hook that runs before those of the jobs. It takes parameters as a system does.
    template <class Hook>
    [[nodiscard]] auto before_pass(Hook&& hook) && {
        return nest(place<detail::placement::opener>(std::forward<Hook>(hook)),
                    with_arguments(std::move(*this)));
    }
    /// Adds a hook that runs after those of the jobs.
    template <class Hook>
    [[nodiscard]] auto after_pass(Hook&& hook) && {
        return nest(with_arguments(std::move(*this)),
                    place<detail::placement::closer>(std::forward<Hook>(hook)));
    }

private:
    friend struct detail::composite_access;

    explicit multiplexed(std::tuple<Parts...> parts) : parts_{std::move(parts)} {}

    using terms =
        detail::unpacked<detail::type_list, typename detail::system_traits<Parts>::terms...>;
    using items =
        detail::unpacked<detail::type_list, typename detail::system_traits<Parts>::items...>;
    void install(world& source, detail::system_parts& parts) {
        std::apply(
            [&](Parts&... each) {
                (detail::install_system<void, detail::placement::job>(source, parts,
                                                                      std::move(each)),
                 ...);
            },
            parts_);
    }

    template <detail::placement Place, class Hook>
    static auto place(Hook&& hook) {
        auto bound = with_arguments(std::forward<Hook>(hook));
        return with_arguments(detail::placed_hook<Place, decltype(bound)>{{}, std::move(bound)});
    }
    template <class First, class Second>
    static auto nest(First first, Second second) {
        return detail::composite_access::make<multiplexed<First, Second>>(
            std::tuple<First, Second>{std::move(first), std::move(second)});
    }

    std::tuple<Parts...> parts_;
};

/// A system that visits the entities that all its jobs match. It looks each chunk up once, and runs
/// the jobs in this order over one cache-sized batch after another.
template <class... Jobs>
[[nodiscard]] auto multiplex(Jobs&&... jobs) {
    static_assert(sizeof...(Jobs) != 0, "tessera: a multiplex needs at least one job");
    return detail::composite_access::make<
        multiplexed<decltype(with_arguments(std::forward<Jobs>(jobs)))...>>(
        std::tuple<decltype(with_arguments(std::forward<Jobs>(jobs)))...>{
            with_arguments(std::forward<Jobs>(jobs))...});
}

/// Jobs that are chosen at run time. Move the list into `multiplex`, alone or among other jobs.
class job_list : public detail::composite {
public:
    /// For the schedules of this world.
    explicit job_list(world& source)
        : link_{detail::state_of(source)},
          parts_{detail::make<detail::system_parts>(detail::state_of(source).memory, source)} {}
    /// Takes over the other's jobs.
    job_list(job_list&& other) noexcept
        : link_{std::move(other.link_)}, parts_{std::exchange(other.parts_, nullptr)} {}
    /// Drops these jobs, and takes over the other's.
    job_list& operator=(job_list other) noexcept {
        std::swap(link_, other.link_);
        std::swap(parts_, other.parts_);
        return *this;
    }
    ~job_list() {
        if (parts_ != nullptr) { detail::unmake(link_.unchecked()->memory, parts_); }
    }

    /// Appends a job. The arguments are as in `schedule::add`.
    template <class Job, class... Arguments>
    job_list& add(Job&& job, Arguments&&... arguments) {
        world& source = *link_.state("a job_list").owner;
        detail::system_parts added{source};
        detail::install_system<void, detail::placement::job>(
            source, added,
            with_arguments(std::forward<Job>(job), std::forward<Arguments>(arguments)...));
        parts_->adopt(added);
        return *this;
    }

private:
    friend struct detail::composite_access;

    using terms = detail::type_list<>;
    using items = detail::type_list<>;
    void install(world& source, detail::system_parts& parts) {
        if (link_.state("a job_list").owner != &source) {
            detail::fail({"a job_list was added to a schedule of another world"},
                         "Make the list from the world that the schedule runs on.");
        }
        parts.adopt(*parts_);
    }

    detail::world_link link_;
    detail::system_parts* parts_;
};

} // namespace tessera
