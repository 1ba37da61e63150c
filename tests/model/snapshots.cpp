// Snapshots, rings and save files put the world back. Copies and transfers carry it elsewhere.
#include "model/model.hpp"
#include "model/scene.hpp"

#include <tessera/fields.hpp>

namespace model::snapshots {

namespace detail = ts::detail;

template <class T>
void add_kind(ts::schema& types) {
    const std::string_view name = kinds()[kind_of<T>].name;
    if constexpr (!std::is_trivially_copyable_v<T>) {
        types.add<T>(
            name, 1, [](const T& each, ts::byte_writer& out) { out.write(each.value); },
            [](ts::byte_reader& in) { return T{in.read<int>()}; });
    } else if constexpr (!std::is_same_v<T, ts::prefab>) {
        // Both ways of saving are in every file.
        detail::is_sparse<T> ? types.add<T>(name) : types.add_fields<T>(name);
    }
}

const ts::schema& known_kinds() {
    static const ts::schema all = []<class... Ts>(types<Ts...>) {
        ts::schema made;
        (add_kind<Ts>(made), ...);
        made.add<scenes::likes>("likes");
        made.add<scenes::follows>("follows");
        made.add_relation<scenes::likes>("likes");
        made.add_relation<scenes::follows>("follows");
        return made;
    }(component_types{});
    return all;
}

/// What decides the future of a world and is not in the map: the order of its archetypes and rows,
/// and its vacant slots.
std::vector<std::uint64_t> layout_of(const ts::world& world) {
    const detail::world_state& state = detail::state_of(world);
    std::vector<std::uint64_t> layout;
    for (const detail::archetype_entry& entry : state.listed.all()) {
        if (entry.type->used == 0) { continue; }
        std::uint64_t members = 0;
        for (const ts::component_id id : entry.type->ids) { members += state.components[id].hash; }
        layout.push_back(members);
        for (const detail::chunk* home : entry.type->used_chunks()) {
            for (const ts::entity e : std::span{home->entities(), home->size}) {
                layout.push_back(e.bits());
            }
        }
    }
    layout.push_back(state.entities.first_free);
    for (const detail::entity_record& record : state.entities.records) {
        layout.push_back(record.generation);
        layout.push_back(record.place < detail::entity_record::vacant ? 0 : record.place);
    }
    return layout;
}

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("capture", 2, [this] { capture(); });
        run.offer("restore", 2, [this] { restore_snapshot(); });
        run.offer("save", 1, [this] { save_world(); });
        run.offer("load", 1, [this] { load_world(); });
        run.offer("copy the world", 1, [this] { copy(); });
        run.offer("transfer", 1, [this] { transfer(); });
        if (run.one_in(2)) {
            ring_.emplace(run.world, 3);
            run.offer("ring: capture", 6, [this] { capture_frame(); });
            run.offer("ring: restore", 3, [this] { restore_frame(); });
        }
    }

private:
    struct past {
        saved_model model;
        std::vector<std::uint64_t> layout;
    };

    [[nodiscard]] past present() const { return {run.save(), layout_of(run.world)}; }

    void go_back(const past& then, const std::function<void()>& call) {
        const std::vector<std::uint64_t> before = layout_of(run.world);
        const bool done = run.attempt(call);
        if (done) { run.restore(then.model); }
        expect(layout_of(run.world) == (done ? then.layout : before),
               "the order of rows or the free list is wrong");
    }

    /// Other features may have brought types that have no name here. States and events need none.
    [[nodiscard]] bool can_be_saved() const {
        const auto records = detail::state_of(run.world).components.all().subspan(1);
        return std::ranges::all_of(records, [](const detail::component_record* record) {
            return record->type->name.starts_with("model::states::") ||
                   detail::contents_of(known_kinds()).find(*record->type) != nullptr;
        });
    }

    void capture() {
        if (run.attempt([&] { snapshot_ = ts::capture(run.world); })) { captured_ = present(); }
    }
    void restore_snapshot() {
        if (snapshot_) {
            go_back(captured_, [&] { ts::restore(run.world, snapshot_); });
        }
    }

    void save_world() {
        if (can_be_saved() && run.attempt([&] { file_ = ts::save(run.world, known_kinds()); })) {
            saved_ = present();
            checksum_ = ts::checksum(run.world, known_kinds());
        }
    }
    void load_world() {
        if (file_.empty()) { return; }
        bool loaded = false;
        go_back(saved_, [&] {
            const ts::file_result result = ts::load(run.world, known_kinds(), file_);
            expect(static_cast<bool>(result), result.message);
            loaded = true;
        });
        expect(!loaded || ts::checksum(run.world, known_kinds()) == checksum_,
               "the checksum has changed");
    }

    void capture_frame() {
        if (!run.attempt([&] { ring_->capture(frame_ + 1); })) { return; }
        frames_.erase(frames_.lower_bound(++frame_), frames_.end());
        if (frames_.size() == 3) { frames_.erase(frames_.begin()); }
        frames_[frame_] = present();
    }
    void restore_frame() {
        const std::uint64_t wanted = frame_ + 1 - run.below(5);
        run.note(wanted);
        expect(ring_->contains(wanted) == frames_.contains(wanted), "the ring has other frames");
        if (!frames_.contains(wanted)) { return; }
        go_back(frames_[wanted], [&] { expect(ring_->restore(wanted), "a frame is missing"); });
        frame_ = wanted;
    }

    [[nodiscard]] ts::world twin() {
        ts::world made = run.make_world();
        static_cast<void>(kinds()[run.pick_kind()].id(made));
        ts::restore(made, ts::capture(run.world));
        return made;
    }

    void copy() {
        const ts::world copied = twin();
        session::compare(copied, run.entities);
        expect(layout_of(copied) == layout_of(run.world), "a copy has another layout");
        if (!can_be_saved()) { return; }
        const ts::difference found = ts::diff(run.world, copied, known_kinds());
        expect(!found, found.message);
    }

    /// It works on a copy, so that the other features need not follow.
    void transfer() {
        ts::world from = twin();
        ts::world to = run.make_world();
        const ts::entity chosen[] = {run.pick_handle(), run.pick_handle()};
        const bool all = run.one_in(2);
        ts::handle_map moved;
        if (!run.attempt(
                [&] { moved = all ? ts::transfer(from, to) : ts::transfer(from, to, chosen); })) {
            return;
        }
        for (const auto& [e, contents] : run.entities) {
            const bool is_link = run.world.has<ts::link<scenes::likes>>(e) ||
                                 run.world.has<ts::link<scenes::follows>>(e);
            const bool must_move = all || (!is_link && (e == chosen[0] || e == chosen[1]));
            expect(moved[e] ? !from.alive(e) : !must_move, e, " is in the wrong world");
        }
        entity_map arrived;
        for (const auto& [old_handle, new_handle] : moved) {
            arrived[new_handle] = run.entities.at(old_handle);
        }
        session::compare(to, arrived);
    }

    ts::snapshot snapshot_;
    past captured_;
    std::vector<std::byte> file_;
    past saved_;
    std::uint64_t checksum_ = 0;
    std::optional<ts::snapshot_ring> ring_;
    std::map<std::uint64_t, past> frames_;
    std::uint64_t frame_ = 10;
};

const join<operations> joined{"snapshots", presence::sometimes_with_faults};

} // namespace model::snapshots
