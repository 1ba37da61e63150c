// A function with the state of its parameters, with the types erased.
#pragma once

#include <tessera/schedule/detail/parameter_list.hpp>

#include <tuple>

namespace tessera::detail {

/// Owns objects of any types, and destroys the last first.
class keeper : pinned {
public:
    explicit keeper(memory_resource& memory) noexcept : kept_{memory} {}
    ~keeper() {
        for (; !kept_.empty(); kept_.pop_back()) {
            kept_.back().dispose(kept_.memory(), kept_.back().object);
        }
    }

    template <class T, class... Args>
    T& keep(Args&&... args) {
        kept_.make_room(1);
        T* const made = make<T>(kept_.memory(), std::forward<Args>(args)...);
        kept_.push_back({made, unmake_as<T>});
        return *made;
    }

    void adopt(keeper& other) {
        kept_.append(other.kept_.view());
        other.kept_.clear();
    }
    void swap(keeper& other) noexcept { kept_.swap(other.kept_); }

private:
    struct entry {
        void* object;
        void (*dispose)(memory_resource&, void*) noexcept;
    };

    buffer<entry> kept_;
};

/// Whatever holds parameters.
class parameter_holder : pinned {
public:
    virtual void notify(parameter_event event) = 0;
    /// Adds the access of the parameters.
    virtual void declare(runtime_access& out) const = 0;

    bool defers = false; ///< a parameter has work for `apply`

protected:
    ~parameter_holder() = default;
};

/// A system that is called once a frame, a hook or a condition.
class routine : public parameter_holder {
public:
    /// False only from a condition.
    virtual bool run() = 0;

protected:
    ~routine() = default;
};

template <class Call, class Parameters>
class routine_of final : public routine {
public:
    template <class... Arguments>
    routine_of(world& source, Call call, Arguments&... arguments)
        : call_{call}, parameters_{source, arguments...} {
        defers = Parameters::defers;
    }

    bool run() override {
        const bool result = parameters_.call(call_);
        parameters_.notify(parameter_event::finish);
        return result;
    }
    void notify(parameter_event event) override { parameters_.notify(event); }
    void declare(runtime_access& out) const override { parameters_.declare(out); }

private:
    Call call_;
    Parameters parameters_;
};

} // namespace tessera::detail
