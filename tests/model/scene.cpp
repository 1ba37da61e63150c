// Parents, relations, names, clones and prefabs, directly and through commands. The model keeps all
// links in one list, oldest first, and searches it for every answer.
#include "model/scene.hpp"

#include "model/model.hpp"
#include "support/failures.hpp"

namespace model::scenes {

enum relation_kind : std::uint8_t { parenthood, liking, following };

struct link {
    relation_kind type;
    ts::entity source;
    ts::entity target;
    ts::entity holder; ///< the source, for parenthood
    int value;
};

struct contents {
    std::vector<link> links;
    std::map<ts::entity, std::string> names;
};

using entities = std::vector<ts::entity>;

template <class Range>
entities list(const Range& range) {
    entities found;
    for (const ts::entity each : range) { found.push_back(each); }
    return found;
}

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("set_parent", 20, [this] { set_parent(); });
        run.offer("relate", 10, [this] { relate(); });
        run.offer("unrelate", 4, [this] { unrelate(); });
        run.offer("name", 3, [this] { give_name(); });
        run.offer("copy subtree", 4, [this] { copy(); });
        run.offer("overrides", 3, [this] { instantiate_with_overrides(); });
        run.offer("enable_subtree", 3, [this] { enable_subtree(); });
        run.offer("make_prefab", 1, [this] { make_prefab(); });
        run.offer("tree query", 12, [this] { walk(); });
        if (!run.one_in(3)) { terms_ = check_relation_terms(run); }
    }

    void destroyed(ts::entity gone) override {
        entities doomed;
        std::erase_if(now_.links, [&](const link& each) {
            const bool ends = each.source == gone || each.target == gone || each.holder == gone;
            if (ends) { doomed.push_back(each.holder); }
            return ends;
        });
        now_.names.erase(gone);
        for (const ts::entity each : doomed) { run.destroyed(each); }
    }

    void check() override {
        check_links<ts::child_of>(parenthood);
        check_links<likes>(liking);
        check_links<follows>(following);
        for (const auto& [e, name] : now_.names) {
            expect(tree_.path(e) == path_of(e), e, " has the path ", tree_.path(e));
            const ts::entity parent = parent_of(e);
            if (!parent) { continue; }
            const entities siblings = ends(parenthood, parent, false);
            const auto is_namesake = [&, &wanted = name](ts::entity other) {
                return now_.names.contains(other) && now_.names[other] == wanted;
            };
            expect(tree_.find(parent, name) == *std::ranges::find_if(siblings, is_namesake),
                   "the name of ", e, " leads elsewhere");
        }
    }

    [[nodiscard]] std::any save() const override { return now_; }
    void restore(const std::any& saved) override { now_ = std::any_cast<contents>(saved); }

private:
    [[nodiscard]] entities ends(relation_kind type, ts::entity of, bool targets) const {
        entities found;
        for (const link& each : now_.links) {
            if (each.type == type && (targets ? each.source : each.target) == of) {
                found.push_back(targets ? each.target : each.source);
            }
        }
        return found;
    }
    [[nodiscard]] ts::entity parent_of(ts::entity child) const {
        const entities found = ends(parenthood, child, true);
        return found.empty() ? ts::entity{} : found[0];
    }
    [[nodiscard]] bool is_within(ts::entity inner, ts::entity root) const {
        return inner && (inner == root || is_within(parent_of(inner), root));
    }
    [[nodiscard]] std::string path_of(ts::entity e) const {
        return (parent_of(e) ? path_of(parent_of(e)) + '/' : "") +
               (now_.names.contains(e) ? now_.names.at(e) : "");
    }
    [[nodiscard]] bool is_prefab(ts::entity e) const {
        return run.entities.at(e).cells.contains(kind_of<ts::prefab>);
    }
    /// Null if it picks an entity that holds a link.
    ts::entity pick_node() {
        const ts::entity e = run.pick_living();
        run.note(e);
        const auto is_held = [&](const link& each) { return each.holder == e && each.source != e; };
        return std::ranges::any_of(now_.links, is_held) ? ts::entity{} : e;
    }

    template <class Relation>
    void check_links(relation_kind type) {
        const ts::relation<Relation> actual{run.world};
        std::map<ts::entity, entities> targets;
        std::map<ts::entity, entities> sources;
        for (const link& each : now_.links) {
            if (each.type != type) { continue; }
            targets[each.source].push_back(each.target);
            sources[each.target].push_back(each.source);
            expect(actual.holder(each.source, each.target) == each.holder, each.holder,
                   " lost its link");
            if constexpr (!std::is_empty_v<Relation>) {
                expect(actual.try_get(each.source, each.target)->value == each.value, each.holder,
                       " has the wrong data");
            }
        }
        for (const auto& [e, row] : run.entities) {
            expect(list(actual.targets(e)) == targets[e], e, " has the wrong targets");
            expect(list(actual.sources(e)) == sources[e], e, " has the wrong sources");
        }
    }

    /// Calls `change` with the world, or with commands that are then applied.
    template <class Change>
    void either_way(Change change) {
        if (!run.one_in(3)) { return change(run.world); }
        run.note("later");
        change(later_);
        expect(later_.apply() == 0, "a command was skipped");
    }

    void mark_prefab(ts::entity root) {
        if (!is_prefab(root)) { run.added(root, {kind_of<ts::prefab>}, 0); }
        for (const link& each : now_.links) {
            if ((each.type == parenthood ? each.target : each.source) == root) {
                mark_prefab(each.holder);
            }
        }
    }

    void set_parent() {
        const ts::entity child = pick_node();
        const ts::entity parent = pick_node();
        if (!child || !parent) { return; }
        expect(tree_.is_within(parent, child) == is_within(parent, child), "is_within is wrong");
        if (is_within(parent, child)) {
            expect(!test::refusal_of([&] { ts::set_parent(run.world, child, parent); }).empty(),
                   "a cycle was not refused");
            ts::set_parent(later_, child, parent);
            return expect(later_.apply() == 1, "a cycle was not skipped");
        }
        entities places = ends(parenthood, parent, false);
        std::erase(places, child);
        places.emplace_back();
        const ts::entity before = places[run.below(places.size())];
        either_way([&](auto& on) { ts::set_parent(on, child, parent, before); });

        if (is_prefab(parent) && !is_prefab(child)) { mark_prefab(child); }
        std::erase_if(now_.links, [&](const link& each) { return each.holder == child; });
        now_.links.insert(std::ranges::find(now_.links, before, &link::holder),
                          {parenthood, child, parent, child, 0});
    }

    void relate() {
        link made{
            run.one_in(2) ? liking : following, pick_node(), pick_node(), {}, run.fresh_value()};
        if (!made.source || !made.target || run.entities.size() > crowd) { return; }
        either_way([&](auto& on) {
            made.type == liking ? ts::relate(on, made.source, made.target, likes{made.value})
                                : ts::relate(on, made.source, made.target, follows{made.value});
        });
        const auto old = std::ranges::find_if(now_.links, [&](const link& each) {
            return each.type == made.type && each.source == made.source &&
                   (each.type == following || each.target == made.target);
        });
        if (old == now_.links.end()) {
            made.holder = holder_of(made);
            run.created(made.holder);
            if (is_prefab(made.source)) { mark_prefab(made.holder); }
        } else if (old->target == made.target) {
            old->value = made.value;
            return;
        } else {
            made.holder = old->holder;
            now_.links.erase(old);
        }
        now_.links.push_back(made);
    }

    [[nodiscard]] ts::entity holder_of(const link& wanted) const {
        if (wanted.type == parenthood) { return wanted.source; }
        return wanted.type == liking
                   ? ts::relation<likes>{run.world}.holder(wanted.source, wanted.target)
                   : ts::relation<follows>{run.world}.holder(wanted.source, wanted.target);
    }

    void unrelate() {
        if (now_.links.empty()) { return; }
        const link chosen = now_.links[run.below(now_.links.size())];
        const bool all = chosen.type == parenthood && run.one_in(3);
        run.note(chosen.source, chosen.target, all);
        either_way([&](auto& on) {
            if (all) {
                ts::detach_children(on, chosen.target);
            } else if (chosen.type == parenthood) {
                ts::detach(on, chosen.source);
            } else if (chosen.type == liking) {
                ts::unrelate<likes>(on, chosen.source, chosen.target);
            } else {
                ts::unrelate<follows>(on, chosen.source);
            }
        });
        std::erase_if(now_.links, [&](const link& each) {
            return each.holder == chosen.holder ||
                   (all && each.type == parenthood && each.target == chosen.target);
        });
        if (chosen.type != parenthood) { run.destroyed(chosen.holder); }
    }

    void give_name() {
        const ts::entity e = pick_node();
        if (!e) { return; }
        now_.names[e] = "n" + text_of(run.below(3));
        either_way([&](auto& on) { on.add(e, ts::name{now_.names[e]}); });
    }

    void make_prefab() {
        const ts::entity root = pick_node();
        if (!root) { return; }
        either_way([&](auto& on) { ts::make_prefab(on, root); });
        mark_prefab(root);
    }

    void copy() {
        const ts::entity root = pick_node();
        if (!root || run.entities.size() > crowd) { return; }
        const bool instance = run.one_in(2);
        entities roots(instance ? run.below(3) : 1);
        run.note(instance ? "instances" : "clone", roots.size());
        either_way([&](auto& on) {
            instance ? ts::instantiate_many(on, root, roots) : void(roots[0] = ts::clone(on, root));
        });
        const std::vector<link> before = now_.links;
        for (const ts::entity each : roots) {
            adopt_copy(before, root, later_.resolve(each), instance);
        }
    }

    void instantiate_with_overrides() {
        const ts::entity root = pick_node();
        if (!root || run.entities.size() > crowd) { return; }
        const int value = run.fresh_value();
        const ts::entity child = tree_.find(root, "n0");
        ts::entity top;
        either_way([&](auto& on) {
            top = child ? ts::instantiate(on, root, test::health{value},
                                          ts::for_child("n0", test::burning{value}))
                        : ts::instantiate(on, root, test::health{value});
        });
        overrides_ = {{{root, kind_of<test::health>}, value},
                      {{child, kind_of<test::burning>}, value}};
        adopt_copy(std::vector{now_.links}, root, later_.resolve(top), true);
        overrides_.clear();
    }

    void enable_subtree() {
        const ts::entity root = pick_node();
        if (!root) { return; }
        const bool enabled = run.one_in(2);
        run.note(enabled);
        either_way([&](auto& on) { ts::enable_subtree(on, root, enabled); });
        run.switched(root, enabled);
        for (const link& each : now_.links) {
            if (is_within(each.source, root)) { run.switched(each.holder, enabled); }
        }
    }

    void adopt_copy(const std::vector<link>& before, ts::entity root, ts::entity top,
                    bool instance) {
        std::map<ts::entity, ts::entity> copies{{root, top}};
        const entities below = list(tree_.descendants(root));
        const entities copied = list(tree_.descendants(top));
        expect(below.size() == copied.size(), "a copy has another size");
        for (std::size_t i = 0; i < below.size(); ++i) { copies[below[i]] = copied[i]; }

        for (const link& each : before) {
            if (!is_within(each.source, root) || (instance && each.holder == root)) { continue; }
            link made = each;
            made.source = copies[each.source];
            made.target = is_within(each.target, root) ? copies[each.target] : each.target;
            copies[each.holder] = made.holder = holder_of(made);
            now_.links.push_back(made);
        }
        for (const auto& [original, made] : copies) { adopt_row(original, made, instance); }
    }

    void adopt_row(ts::entity original, ts::entity made, bool instance) {
        run.created(made);
        run.switched(made, run.entities[original].enabled);
        std::map<kind, cell> cells = run.entities[original].cells;
        for (const auto& [place, value] : overrides_) {
            if (place.first == original) { cells[place.second].value = value; }
        }
        for (const auto& [which, value] : cells) {
            if (instance && which == kind_of<ts::prefab>) { continue; }
            run.added(made, {which}, value.value);
            run.switched(made, which, value.enabled);
        }
        if (now_.names.contains(original)) { now_.names[made] = now_.names[original]; }
    }

    /// A match and the matches above it, each with its health; empty if it does not match.
    using lineage = std::vector<std::pair<ts::entity, int>>;

    [[nodiscard]] lineage lineage_of(ts::entity e) const {
        lineage found;
        for (ts::entity at = e; at; at = parent_of(at)) {
            const row& each = run.entities.at(at);
            if (each.visible() && each.shows(kind_of<test::health>)) {
                found.emplace_back(at, each.cells.at(kind_of<test::health>).value);
            } else if (at == e) {
                break;
            }
        }
        return found;
    }

    void walk() {
        const bool only_changed = !run.one_in(3);
        run.note(only_changed ? "changed" : "all");
        std::map<ts::entity, std::size_t> turns;
        const auto visit = [&](ts::entity e, const test::health* parent, const test::health& own) {
            const lineage wanted = lineage_of(e);
            expect(turns.emplace(e, turns.size()).second, e, " was visited twice");
            expect(!wanted.empty() && own.value == wanted[0].second, e, " has the wrong value");
            expect(wanted.size() == 1 ? parent == nullptr
                                      : parent != nullptr && parent->value == wanted[1].second,
                   e, " was given the wrong parent");
        };
        if (repeatable_executor pieces; run.one_in(2)) {
            only_changed ? matches_.par_each_changed(pieces, visit)
                         : matches_.par_each(pieces, visit);
        } else {
            only_changed ? matches_.each_changed(visit) : matches_.each(visit);
        }

        std::map<ts::entity, lineage> seen;
        for (const auto& [e, row] : run.entities) {
            const lineage& line = seen[e] = lineage_of(e);
            if (line.empty()) { continue; }
            const bool parent_visited = line.size() > 1 && turns.contains(line[1].first);
            expect(turns.contains(e) || (only_changed && !parent_visited && seen_[e] == line), e,
                   " was skipped");
            expect(!parent_visited || turns[line[1].first] < turns[e], e,
                   " came before its parent");
        }
        seen_ = std::move(seen);
    }

    static constexpr std::size_t crowd = 60;

    contents now_;
    std::map<std::pair<ts::entity, kind>, int> overrides_; ///< of the instance being adopted
    std::map<ts::entity, lineage> seen_;
    ts::hierarchy tree_{run.world};
    ts::commands later_{run.world};
    ts::tree_query<const test::health> matches_{run.world};
    std::unique_ptr<feature> terms_;
};

const join<operations> joined{"scenes"};

} // namespace model::scenes
