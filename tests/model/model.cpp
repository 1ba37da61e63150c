#include "model/model.hpp"

#include "support/failures.hpp"

#include "support/consistency.hpp"

#include <cstdio>
#include <cstdlib>

namespace model {
namespace {

/// Empty if the world agrees about this entity.
std::string_view difference(const ts::world& world, ts::entity e, const row& expected) {
    if (!world.alive(e)) { return "being alive"; }
    if (world.enabled(e) != expected.enabled) { return "being enabled"; }
    auto next = expected.cells.begin();
    kind which = 0;
    for (const kind_calls& calls : kinds()) {
        const bool has = next != expected.cells.end() && next->first == which;
        const cell* const wanted = has ? &next++->second : nullptr;
        const std::optional<int> found = calls.read(world, e);
        if (found.has_value() != has ||
            (has && (*found != wanted->value || calls.enabled(world, e) != wanted->enabled))) {
            return calls.name;
        }
        ++which;
    }
    return {};
}

template <class Container>
auto element(const Container& from, std::size_t at) {
    return std::next(from.begin(), static_cast<std::ptrdiff_t>(at));
}

} // namespace

std::map<std::string_view, registration>& registrations() {
    static std::map<std::string_view, registration> all;
    return all;
}

session::session(const step& setup, std::vector<std::string>& log) : log_{log}, choices_{setup} {
    // From one row a chunk to the usual size.
    chunk_bytes_ = std::array<std::size_t, 6>{128, 64, 16, 512, 2048, 0}[below(6)];
    injects_faults_ = one_in(4);
    log_.emplace_back(injects_faults_ ? "with faults," : "with");
    note("chunk bytes", chunk_bytes_);
    world = make_world();

    // A run with few types crowds its archetypes.
    const std::size_t share = 1 + below(3);
    for (const bundle& each : bundles()) {
        if (below(3) < share || bundles_.empty()) { bundles_.push_back(&each); }
    }
    const bool core_alone = below(4) == 0;
    for (const auto& [name, entry] : registrations()) {
        const bool allowed = !core_alone && (entry.when != presence::sometimes || !injects_faults_);
        if (entry.when == presence::always || (allowed && one_in(2))) {
            note(name);
            features_.push_back(entry.make(*this));
        }
    }
}

session::~session() {
    while (!features_.empty()) { features_.pop_back(); }
}

void session::offer(std::string name, std::size_t weight, std::function<void()> perform) {
    operations_.insert(operations_.end(), weight, {std::move(name), std::move(perform)});
}

ts::world session::make_world() {
    ts::world made{&memory};
    if (chunk_bytes_ != 0) {
        ts::detail::archetype_graph& graph = ts::detail::state_of(made).archetypes;
        graph.most_chunk_bytes = chunk_bytes_;
        graph.root().full_rows = static_cast<std::uint32_t>(chunk_bytes_ / sizeof(ts::entity));
    }
    return made;
}

ts::entity session::pick_living() {
    return entities.empty() ? ts::entity{} : element(entities, below(entities.size()))->first;
}

ts::entity session::pick_handle() {
    return one_in(8) && !issued_.empty() ? *element(issued_, below(issued_.size())) : pick_living();
}

const bundle& session::pick_bundle() { return *bundles_[below(bundles_.size())]; }

kind session::pick_kind() {
    const bundle& among = pick_bundle();
    return among.kinds[below(among.kinds.size())];
}

cell* session::cell_of(ts::entity e, kind which) {
    const auto found = entities.find(e);
    return found != entities.end() && found->second.cells.contains(which)
               ? &found->second.cells[which]
               : nullptr;
}

void session::created(ts::entity made) {
    expect(made && issued_.insert(made).second, "the handle ", made, " was given out before");
    entities[made] = {};
}

void session::destroyed(ts::entity gone) {
    if (entities.erase(gone) == 0) { return; }
    for (const auto& each : features_) { each->destroyed(gone); }
}

void session::added(ts::entity e, const std::vector<kind>& which, int value) {
    if (!entities.contains(e)) { return; }
    for (const kind each : which) {
        entities[e].cells.try_emplace(each, cell{.added = ++now});
        written(e, each, value);
    }
}

void session::switched(ts::entity e, bool on) {
    if (entities.contains(e)) { entities[e].enabled = on; }
}

void session::switched(ts::entity e, kind which, bool on) {
    if (cell* const found = cell_of(e, which)) { found->enabled = on; }
}

void session::written(ts::entity e, kind which, int value) {
    if (cell* const found = cell_of(e, which)) {
        found->value = kinds()[which].is_tag ? 0 : value;
        found->written = ++now;
    }
}

void session::removed(ts::entity e, const std::vector<kind>& which) {
    if (!entities.contains(e)) { return; }
    for (const kind each : which) { entities[e].cells.erase(each); }
}

saved_model session::save() const {
    saved_model saved{entities, issued_, {}};
    for (const auto& each : features_) { saved.parts.push_back(each->save()); }
    return saved;
}

void session::restore(const saved_model& saved) {
    entity_map restored = saved.entities;
    ++now;
    for (auto& [e, contents] : restored) {
        for (auto& [which, value] : contents.cells) {
            const cell* const old = cell_of(e, which);
            value.added = old != nullptr ? std::min(old->added, value.added) : now;
            value.written = old != nullptr && old->value == value.value ? old->written : now;
        }
    }
    entities = std::move(restored);
    issued_ = saved.issued;
    for (std::size_t i = 0; i < features_.size(); ++i) { features_[i]->restore(saved.parts[i]); }
}

bool session::attempt(const std::function<void()>& call) {
    if (!injects_faults_ || !one_in(2)) {
        call();
        return true;
    }
    test::fuse& armed = one_in(4) ? test::constructor_failure : memory.failure;
    armed.blow_after(below(one_in(2) ? 32 : 6));
    try {
        call();
    } catch (const std::exception&) {
        if (!armed.disarm()) { throw; }
        note("(failed)");
        return false;
    }
    expect(!armed.disarm(), "a failure did not reach the caller");
    return true;
}

void session::keep_what_happened(const entity_map& before) {
    for (const auto& [e, contents] : before) {
        if (difference(world, e, contents).empty()) { entities[e] = contents; }
    }
}

void session::compare(const ts::world& actual, const entity_map& expected) {
    const ts::detail::consistency_check check{ts::detail::state_of(actual)};
    expect(check.fault().empty(), "it is no longer true that ", check.fault());
    expect(actual.size() == expected.size(), "the world has ", actual.size(), " entities, not ",
           expected.size());
    for (const auto& [e, contents] : expected) {
        const std::string_view wrong = difference(actual, e, contents);
        expect(wrong.empty(), e, " differs in ", wrong);
    }
}

void session::take(const step& next) {
    static const bool logs = std::getenv("TESSERA_MODEL_LOG") != nullptr;
    choices_ = choices{next};
    const operation& chosen = operations_[below(operations_.size())];
    if (logs) { std::fprintf(stderr, "%s\n[%s] ", log_.back().c_str(), chosen.name.c_str()); }
    log_.push_back(chosen.name);
    chosen.perform();

    compare(world, entities);
    for (const auto& each : features_) { each->check(); }
}

std::string failure_of(const trace& steps) {
    if (steps.empty()) { return {}; }
    const test::throwing_handler handler;
    const std::ptrdiff_t values_before = test::living_values;
    std::vector<std::string> log;
    try {
        {
            session run{steps.front(), log};
            for (std::size_t i = 1; i < steps.size(); ++i) { run.take(steps[i]); }
        }
        expect(test::living_values == values_before, "a component was never destroyed");
    } catch (const std::exception& error) {
        std::string report;
        for (const std::string& line : log) { report += line + '\n'; }
        return report + "=> " + error.what();
    }
    return {};
}

} // namespace model
