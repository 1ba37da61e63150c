// A frame has the effect of its systems one after another, whether it is split, fused or neither.
#include "model/model.hpp"

#include <tessera/schedule.hpp>

namespace model::frames {

using namespace test;

constexpr int stir(int value, int with) { return (value * 3 + with) % 9973; }

class operations : public feature {
public:
    explicit operations(session& joined)
        : feature{joined}, frame_{run.world, {.fuse = run.one_in(2), .wake_threshold = {}}} {
        frame_.add_phase("late");
        run.offer("new system", 3, [this] { add_system(); });
        run.offer("frame", 5, [this] { play(); });
        if (run.one_in(2)) {
            frame_.add("watch", [this](ts::entity e, ts::changed<health>) { reported_.insert(e); })
                .in_phase("late");
        }
    }

private:
    /// What a system does to the map for one visible entity.
    using effect = std::function<void(ts::entity, const row&)>;

    template <class T>
    static int value_in(const row& contents) {
        return contents.shows(kind_of<T>) ? contents.cells.at(kind_of<T>).value : 0;
    }
    template <class T>
    void stir_cell(ts::entity e, const row& contents, int with) {
        run.written(e, kind_of<T>, stir(value_in<T>(contents), with));
    }

    void add_system() {
        if (systems_.size() == 5) {
            const auto doomed = systems_.begin() + static_cast<std::ptrdiff_t>(run.below(5));
            frame_.remove(doomed->first);
            systems_.erase(doomed);
        }
        const int key = run.fresh_value();
        const std::size_t which = run.below(6);
        run.note(std::array{"plain", "filtered", "multiplex", "mut", "commands", "par_each"}[which],
                 key);
        systems_.emplace_back(text_of(key), install(which, text_of(key), key));
    }

    effect install(std::size_t which, const std::string& name, int key) {
        const auto heal = [key](health& own) { own.value = stir(own.value, key); };
        switch (which) {
        case 0:
            frame_.add(name, heal);
            return [this, key](ts::entity e, const row& contents) {
                if (contents.shows(kind_of<health>)) { stir_cell<health>(e, contents, key); }
            };
        case 1:
            frame_.add(name, [](exact& own, const health* life, ts::without<frozen>) {
                own.value = stir(own.value, life != nullptr ? life->value : 0);
            });
            return [this](ts::entity e, const row& contents) {
                if (contents.shows(kind_of<exact>) && !contents.shows(kind_of<frozen>)) {
                    stir_cell<exact>(e, contents, value_in<health>(contents));
                }
            };
        case 2:
            frame_.add(name, ts::multiplex(
                                 heal, [](std::span<burning> fires, std::span<const health> lives) {
                                     for (std::size_t i = 0; i < fires.size(); ++i) {
                                         fires[i].value = stir(fires[i].value, lives[i].value);
                                     }
                                 }));
            return [this, key](ts::entity e, const row& contents) {
                if (contents.shows(kind_of<health>) && contents.shows(kind_of<burning>)) {
                    stir_cell<health>(e, contents, key);
                    stir_cell<burning>(e, contents, value_in<health>(contents));
                }
            };
        case 3:
            frame_.add(name, [key](ts::mut<health> own) {
                if ((own->value + key) % 4 == 0) { own.write().value = stir(own->value, key); }
            });
            return [this, key](ts::entity e, const row& contents) {
                if (contents.shows(kind_of<health>) &&
                    (value_in<health>(contents) + key) % 4 == 0) {
                    stir_cell<health>(e, contents, key);
                }
            };
        default:
            const auto decide = [key](ts::commands& later, ts::entity e, const health& own) {
                const int choice = (own.value + key) % 16;
                if (choice == 0) { later.destroy(e); }
                if (choice == 1) { later.add(e, exact{key}, burning{key}); }
                if (choice == 2) { later.remove<burning, frozen>(e); }
            };
            if (which == 4) {
                frame_.add(name, decide);
            } else {
                frame_.add(name, [decide](ts::query<const health>& all, ts::commands& later) {
                    all.par_each(later, decide);
                });
            }
            return [this, key](ts::entity e, const row& contents) {
                if (!contents.shows(kind_of<health>)) { return; }
                waiting_.emplace_back(
                    [this, e, key, choice = (value_in<health>(contents) + key) % 16] {
                        if (choice == 0) { run.destroyed(e); }
                        if (choice == 1) { run.added(e, {kind_of<exact>, kind_of<burning>}, key); }
                        if (choice == 2) { run.removed(e, {kind_of<burning>, kind_of<frozen>}); }
                    });
            };
        }
    }

    void play() {
        repeatable_executor pieces;
        const bool splits = run.one_in(2);
        run.note(splits ? "in pieces" : "whole");
        reported_.clear();
        splits ? frame_.run(pieces) : frame_.run();

        for (const auto& [name, visit] : systems_) {
            for (const auto& [e, contents] : run.entities) {
                if (contents.visible()) { visit(e, contents); }
            }
        }
        for (const std::function<void()>& command : std::exchange(waiting_, {})) { command(); }

        if (!frame_.contains("watch")) { return; }
        for (const auto& [e, contents] : run.entities) {
            expect(!contents.visible() || !contents.shows(kind_of<health>) ||
                       contents.cells.at(kind_of<health>).written <= seen_ || reported_.contains(e),
                   "a system's filter missed ", e);
        }
        seen_ = run.now;
    }

    ts::schedule frame_;
    std::vector<std::pair<std::string, effect>> systems_;
    std::vector<std::function<void()>> waiting_;
    std::set<ts::entity> reported_;
    moment seen_ = 0;
};

const join<operations> joined{"schedule"};

} // namespace model::frames
