// Random operations on a world and on a naive map of maps, which are compared after each step.
//
// A feature joins with one file in this folder. It does not include Catch2, since the fuzzer links
// it too, and it keeps its names in a namespace of its own. `watches.cpp` is a short example.
//
//     struct totals : model::feature {
//         explicit totals(model::session& run) : feature{run} {
//             run.offer("totals: refresh", 2, [this] { ... });
//         }
//         void check() override { model::expect(..., "the total is ", found); }
//     };
//     const model::join<totals> joined{"totals"};
//
// TESSERA_MODEL_SEEDS=first:count runs other seeds. TESSERA_MODEL_LOG=1 prints each step as it
// starts, for a run that crashes.
#pragma once

#include "model/kinds.hpp"
#include "model/trace.hpp"
#include "support/counting_resource.hpp"

#include <tessera/schedule/thread_pool.hpp>

#include <any>
#include <map>
#include <set>
#include <stdexcept>

namespace model {

/// Counts the changes made to the model. It never goes back, even when the model is restored.
using moment = std::uint64_t;

struct cell {
    int value = 0; ///< zero for a tag
    bool enabled = true;
    moment written = 0;
    moment added = 0;
};

struct row {
    std::map<kind, cell> cells;
    bool enabled = true;

    /// Whether a query sees this component.
    [[nodiscard]] bool shows(kind which) const {
        const auto found = cells.find(which);
        return found != cells.end() && found->second.enabled;
    }
    /// Whether a query with no options sees this entity.
    [[nodiscard]] bool visible() const { return enabled && !cells.contains(kind_of<ts::prefab>); }
};

using entity_map = std::map<ts::entity, row>;

inline std::string text_of(std::string_view text) { return std::string{text}; }
inline std::string text_of(std::integral auto number) { return std::to_string(number); }
inline std::string text_of(ts::entity e) {
    return std::to_string(e.index()) + 'v' + std::to_string(e.generation());
}

/// Fails the run unless `holds`. The parts are text, integers and entities.
template <class... Parts>
void expect(bool holds, const Parts&... parts) {
    if (!holds) { throw std::logic_error{(text_of(parts) + ...)}; }
}

/// Has systems and loops cut into pieces, but runs them here, so that a trace replays.
struct repeatable_executor {
    static std::size_t concurrency() { return 3; }
    static void submit(ts::task work) { work(); }
    static void flush() {}
};

class session;

/// Made when a run starts, and destroyed before its world.
class feature {
public:
    explicit feature(session& joined) : run{joined} {}
    feature(const feature&) = delete;
    feature& operator=(const feature&) = delete;
    virtual ~feature() = default;

    /// Called after each step, when the world and the map have been found equal.
    virtual void check() {}
    /// The map has lost this entity. It may call `session::destroyed` for others in turn.
    virtual void destroyed(ts::entity /*gone*/) {}
    /// The part of this feature's model that a snapshot of the world covers.
    [[nodiscard]] virtual std::any save() const { return {}; }
    /// The world and the map have been put back to when `save` gave this.
    virtual void restore(const std::any& /*saved*/) {}

protected:
    session& run;
};

/// Which runs have a feature. Some go without, since watching a world takes it off its fast paths.
enum class presence : std::uint8_t {
    sometimes,             ///< half of the runs that inject no failures
    sometimes_with_faults, ///< half of all runs
    always,
};

struct registration {
    std::unique_ptr<feature> (*make)(session&);
    presence when;
};
std::map<std::string_view, registration>& registrations();

template <class Feature>
struct join {
    explicit join(std::string_view name, presence when = presence::sometimes) {
        const auto make = [](session& run) -> std::unique_ptr<feature> {
            return std::make_unique<Feature>(run);
        };
        registrations()[name] = {make, when};
    }
};

/// The model at one time, with the part of each feature.
struct saved_model {
    entity_map entities;
    std::set<ts::entity> issued;
    std::vector<std::any> parts;
};

/// One run: a world, and what it should hold.
class session {
public:
    session(const step& setup, std::vector<std::string>& log);
    ~session();

    test::counting_resource memory;
    ts::world world;
    /// Change it through the calls below. It leaves out the components that features define.
    entity_map entities;
    moment now = 0;

    /// Adds an operation. The common ones have a weight of about 10.
    void offer(std::string name, std::size_t weight, std::function<void()> perform);
    /// An empty world whose chunks are as small as those of `world`.
    [[nodiscard]] ts::world make_world();
    /// The feature of this type, or null if this run lacks it.
    template <class Feature>
    [[nodiscard]] Feature* find() const {
        for (const auto& each : features_) {
            if (auto* found = dynamic_cast<Feature*>(each.get())) { return found; }
        }
        return nullptr;
    }

    // Choices. An operation or a constructor takes them all from here, so that a trace replays.

    [[nodiscard]] std::size_t below(std::size_t limit) { return choices_.below(limit); }
    [[nodiscard]] bool one_in(std::size_t odds) { return below(odds) == odds - 1; }
    /// Null if there is none.
    [[nodiscard]] ts::entity pick_living();
    /// Mostly living; else stale or null.
    [[nodiscard]] ts::entity pick_handle();
    [[nodiscard]] const bundle& pick_bundle();
    [[nodiscard]] kind pick_kind();
    /// One that no component has had.
    [[nodiscard]] int fresh_value() { return ++last_value_; }

    /// Adds to this step's line in the report of a failure.
    template <class... Parts>
    void note(const Parts&... parts) {
        ((log_.back() += ' ' + text_of(parts)), ...);
    }

    // Changes to the map. Each ignores a dead entity, as the last three do an absent component.

    void created(ts::entity made);
    void destroyed(ts::entity gone);
    void added(ts::entity e, const std::vector<kind>& which, int value);
    void switched(ts::entity e, bool on);
    void switched(ts::entity e, kind which, bool on);
    void written(ts::entity e, kind which, int value);
    void removed(ts::entity e, const std::vector<kind>& which);

    [[nodiscard]] saved_model save() const;
    /// Call it after restoring the world. A value that differs counts as written now.
    void restore(const saved_model& saved);

    /// Runs a call on the world, and returns false if that met a failure that this run injected.
    bool attempt(const std::function<void()>& call);
    /// For a bulk change that failed: takes back from the map what the world did not do.
    void keep_what_happened(const entity_map& before);

    /// Fails the run unless a world holds exactly these entities, and is consistent.
    static void compare(const ts::world& actual, const entity_map& expected);

    /// Performs one operation and every check. It throws on a mismatch.
    void take(const step& next);

private:
    struct operation {
        std::string name;
        std::function<void()> perform;
    };

    [[nodiscard]] cell* cell_of(ts::entity e, kind which);

    std::vector<std::string>& log_;
    choices choices_;
    std::size_t chunk_bytes_ = 0;
    bool injects_faults_ = false;
    int last_value_ = 0;
    std::vector<const bundle*> bundles_;
    std::set<ts::entity> issued_;
    std::vector<operation> operations_; ///< each as often as its weight
    std::vector<std::unique_ptr<feature>> features_;
};

/// Empty if the trace passes; else its steps and what went wrong.
std::string failure_of(const trace& steps);

} // namespace model
