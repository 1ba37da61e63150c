// A replica of the world, which hears only now and then, is equal to it whenever it has heard.
#include "model/model.hpp"
#include "model/scene.hpp"

#include <tessera/replicate.hpp>

namespace model::replication {

template <class T>
void add_kind(ts::schema& to) {
    const std::string stable_name = "kind " + std::to_string(kind_of<T>);
    if constexpr (std::is_trivially_copyable_v<T>) {
        if constexpr (!std::is_same_v<T, ts::prefab>) { to.add<T>(stable_name); }
    } else {
        to.add<T>(
            stable_name, 1, [](const T& each, ts::byte_writer& out) { out.write(value_of(each)); },
            [](ts::byte_reader& in) { return make<T>(in.read<int>()); });
    }
}

class operations : public feature {
public:
    explicit operations(session& joined) : feature{joined} {
        run.offer("replicate", 6, [this] { replicate(); });
    }

private:
    static ts::schema all_kinds() {
        ts::schema made;
        [&]<class... Ts>(types<Ts...>) { (add_kind<Ts>(made), ...); }(component_types{});
        return made;
    }

    void replicate() {
        const std::vector<std::byte> packet = server_.packet_for(peer_);
        if (run.one_in(4)) { return; }
        const ts::packet_result result = client_.apply(packet);
        expect(static_cast<bool>(result), result.message);
        if (!run.one_in(4)) { server_.acknowledge(peer_, client_.acknowledgement()); }

        std::size_t sent = 0;
        for (const auto& [e, expected] : run.entities) {
            const ts::entity local = client_.local(e);
            expect(static_cast<bool>(local) != holds_a_link(e), "the replica is wrong about ", e);
            if (local) { compare(e, expected, local); }
            sent += local ? 1U : 0U;
        }
        expect(copy_.size() == sent, "the replica has ", copy_.size(), " entities, not ", sent);
    }

    [[nodiscard]] bool holds_a_link(ts::entity e) const {
        return run.world.has<ts::link<scenes::likes>>(e) ||
               run.world.has<ts::link<scenes::follows>>(e);
    }

    void compare(ts::entity e, const row& expected, ts::entity local) const {
        expect(copy_.enabled(local) == expected.enabled, "the replica of ", e, " is switched");
        for (kind which = 0; which < kinds().size(); ++which) {
            const auto found = expected.cells.find(which);
            const std::optional<int> value = kinds()[which].read(copy_, local);
            expect((found != expected.cells.end() ? value == found->second.value : !value) &&
                       kinds()[which].enabled(copy_, local) == expected.shows(which),
                   "the replica of ", e, " has another ", kinds()[which].name);
        }
    }

    ts::world copy_;
    ts::replicator server_{run.world, all_kinds(), ts::peer{1}};
    ts::replica client_{copy_, all_kinds()};
    ts::peer peer_ = server_.add_peer();
};

const join<operations> joined{"replication"};

} // namespace model::replication
