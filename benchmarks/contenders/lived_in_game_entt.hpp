// The lived-in game with EnTT. What EnTT lacks is written by hand, for this game alone.
#pragma once

#include "contenders/lived_in_game.hpp"

#ifdef TESSERA_BENCH_HAS_ENTT

namespace bench {

/// A sorted array that takes in a frame's changes with one merge.
template <class Handle>
struct ranking {
    using entry = std::pair<int, Handle>;

    std::vector<entry> sorted, joined, left, kept;

    void refresh() {
        std::sort(joined.begin(), joined.end());
        std::sort(left.begin(), left.end());
        kept.clear();
        std::set_difference(sorted.begin(), sorted.end(), left.begin(), left.end(),
                            std::back_inserter(kept));
        sorted.resize(kept.size() + joined.size());
        std::merge(kept.begin(), kept.end(), joined.begin(), joined.end(), sorted.begin());
        joined.clear();
        left.clear();
    }
};

/// The game's own code keeps the links, the ranking and the teams right, so none needs a signal.
template <class Handle>
class entt_lived_in_game : entt_stage<Handle> {
public:
    explicit entt_lived_in_game(std::size_t size) : actors_{actors_among(size)} {
        for (const std::uint32_t index : shuffled_indexes(actors_)) { bear(first_life(index)); }
        ranking_.refresh();
        this->registry.template on_construct<burning>().template connect<&entt_lived_in_game::hear>(
            *this);
    }

    void run() {
        this->run_six_systems();
        this->registry.template view<health, const burning>().each(burn);
        const auto& positions = this->template pool<position>();
        for (follower& child : followers_) {
            child.own.placed = place_of(child.own, positions.get(child.parent));
        }
        grow_older();
        ranking_.refresh();
        for (std::size_t i = 0; i < ranks_shown; ++i) {
            shown_ += index_of(ranking_.sorted[i].second);
        }
        shown_ += teams_[shown_ % team_count].size();
    }

    void check(result_check& result) {
        game_state found{.sums = this->sum(), .fires_heard = heard_, .burning_now = fires_.size()};
        for (const follower& child : followers_) {
            found.add_child(child.own, this->registry.template get<position>(child.parent),
                            this->registry.template get<lifetime>(child.parent));
        }
        for (const auto& entry : ranking_.sorted) {
            found.ranks.push_back(ranks_.get(entry.second).points);
        }
        for (const auto& members : teams_) { found.team_sizes.push_back(members.size()); }
        expect_lived(result, actors_, result.runs(), found);
    }

private:
    struct follower {
        attachment own;
        Handle parent;
    };
    struct leader {
        Handle child;
    };
    struct member {
        team of;
        std::uint32_t place; ///< in the team's list
    };

    static std::size_t index_of(Handle entity) { return entt::to_entity(entity); }
    std::vector<Handle>& list_of(team which) { return teams_[static_cast<std::size_t>(which.id)]; }

    void hear() { ++heard_; }

    void bear(lifetime age) {
        Handle self{};
        spawn(age, [&](auto... values) { self = this->create(values...); });
        if (is_burning(age.frames_left)) { fires_.emplace(self, 1); }
        if (has_child(age)) {
            const Handle child = this->registry.create();
            followers_.emplace(child, new_attachment, self);
            leaders_.emplace(self, child);
        }
        if (has_rank(age)) {
            ranking_.joined.emplace_back(ranks_.emplace(self, rank_of(age)).points, self);
        }
        if (has_team(age)) {
            std::vector<Handle>& list = list_of(team_of(age));
            members_.emplace(self, team_of(age), static_cast<std::uint32_t>(list.size()));
            list.push_back(self);
        }
    }

    void bury(Handle self, lifetime age) {
        if (has_child(age)) { this->registry.destroy(leaders_.get(self).child); }
        if (has_rank(age)) { ranking_.left.emplace_back(ranks_.get(self).points, self); }
        if (has_team(age)) {
            const member gone = members_.get(self);
            std::vector<Handle>& list = list_of(gone.of);
            members_.get(list.back()).place = gone.place;
            list[gone.place] = list.back();
            list.pop_back();
        }
        this->registry.destroy(self);
    }

    void ignite(Handle self, lifetime age) {
        fires_.emplace(self, 1);
        if (!has_rank(age)) { return; }
        rank& own = ranks_.get(self);
        ranking_.left.emplace_back(own.points, self);
        own = rank_of(age);
        ranking_.joined.emplace_back(own.points, self);
    }

    void grow_older() {
        this->registry.template view<lifetime>().each([&](Handle self, lifetime& age) {
            if (--age.frames_left == 0) [[unlikely]] {
                dying_.emplace_back(self, age);
            } else if (catches_fire(age.frames_left)) [[unlikely]] {
                ignite(self, age);
            } else if (stops_burning(age.frames_left)) [[unlikely]] {
                fires_.erase(self);
            }
        });
        for (const auto& [self, age] : dying_) {
            bury(self, age);
            bear({life_span, age.number});
        }
        dying_.clear();
    }

    std::size_t actors_;
    entt::storage_for_t<burning, Handle>& fires_ = this->template pool<burning>();
    entt::storage_for_t<follower, Handle>& followers_ = this->template pool<follower>();
    entt::storage_for_t<leader, Handle>& leaders_ = this->template pool<leader>();
    entt::storage_for_t<rank, Handle>& ranks_ = this->template pool<rank>();
    entt::storage_for_t<member, Handle>& members_ = this->template pool<member>();
    ranking<Handle> ranking_;
    std::vector<std::vector<Handle>> teams_ = std::vector<std::vector<Handle>>(team_count);
    std::vector<std::pair<Handle, lifetime>> dying_;
    std::size_t heard_ = 0;
    std::size_t shown_ = 0;
};

} // namespace bench

#endif
