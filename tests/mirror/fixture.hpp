// A world and a mirror of it in each mode, on a device that can be made to fail.
#pragma once

#include "support/components.hpp"
#include "support/counting_resource.hpp"
#include "support/mirrored.hpp"
#include "support/refusal.hpp"

#include <tessera/mirror.hpp>

#include <map>
#include <random>
#include <vector>

namespace mirror_tests {

namespace ts = tessera;
using test::frozen;
using test::health;
using test::position;
using test::velocity;
using ts::render_id;
using ts::update_mode;

struct flaky_device {
    struct buffer {
        bool allocate(std::size_t size) {
            contents.assign(size, std::byte{0xEE});
            gone = false;
            return !device->allocations.blows();
        }
        bool write(std::size_t offset, std::span<const std::byte> bytes) {
            if (bytes.empty() || offset + bytes.size() > contents.size()) {
                throw std::out_of_range{"a write was empty, or outside its buffer"};
            }
            ++device->calls;
            if (device->writes.blows()) { return false; }
            device->bytes += bytes.size();
            std::memcpy(contents.data() + offset, bytes.data(), bytes.size());
            return true;
        }
        [[nodiscard]] bool lost() const {
            ++device->loss_checks;
            return gone;
        }

        [[nodiscard]] std::span<const std::byte> bytes() const { return contents; }
        void lose() const {
            contents.assign(contents.size(), std::byte{0xEE});
            gone = true;
        }

        flaky_device* device;
        mutable std::vector<std::byte> contents{};
        mutable bool gone = false;
    };

    buffer make_buffer() { return {this}; }

    test::fuse allocations;
    test::fuse writes;
    std::size_t bytes = 0;
    std::size_t calls = 0;
    std::size_t loss_checks = 0;
};

using test_mirror =
    ts::mirror<flaky_device, const position, const health, const velocity, ts::without<frozen>>;

struct scene {
    scene() {
        mirror.bind<position>({.name = "positions", .stride = 8});
        mirror.bind<health>({.name = "healths", .stride = 4, .mode = update_mode::static_data});
        mirror.bind<velocity>(
            {.name = "velocities", .stride = 8, .mode = update_mode::each_update});
    }

    /// Each entity's values differ from every other's.
    ts::entity spawn(std::uint32_t batch = 0) {
        const int n = ++serial;
        all.push_back(world.create(render_id{batch}, position{n, -n}, health{n}, velocity{-n, n}));
        return all.back();
    }
    /// Deals entities out to some batches in turn.
    void spawn_many(std::uint32_t count, std::uint32_t batches = 1) {
        for (std::uint32_t i = 0; i < count; ++i) { spawn(i % batches); }
    }

    /// Syncs, and checks the report against the device and the buffers against the world.
    ts::sync_report sync() {
        device.bytes = device.calls = 0;
        const ts::sync_report report = mirror.sync();
        CHECK(report.bytes == device.bytes);
        CHECK(report.calls == device.calls);
        CHECK(report.bytes == report.reactive_bytes + report.static_bytes +
                                  report.each_update_bytes + report.pointer_bytes);
        CHECK(report.failed_batches == 0);
        CHECK(wrong_values() == 0);
        CHECK(drawn() == expected());
        return report;
    }

    using draws = std::map<std::uint32_t, std::vector<std::uint64_t>>;

    [[nodiscard]] draws drawn() const {
        draws found;
        for (const auto& batch : mirror.batches()) {
            auto& list = found[batch.id().value];
            for (std::uint32_t i = 0; i < batch.size(); ++i) {
                list.push_back(batch.entity_of(i).bits());
            }
        }
        return found;
    }
    [[nodiscard]] draws expected() {
        draws found;
        visible.each([&](ts::entity e, render_id id) { found[id.value].push_back(e.bits()); });
        return found;
    }

    [[nodiscard]] int wrong_values() const {
        int wrong = 0;
        const std::span<const ts::shader_property> bound = mirror.properties();
        for (const auto& batch : mirror.batches()) {
            for (std::uint32_t i = 0; i < batch.size(); ++i) {
                const ts::entity e = batch.entity_of(i);
                const bool right =
                    test::shader_reads<position>(batch, bound[0], i) == world.get<position>(e) &&
                    test::shader_reads<int>(batch, bound[1], i) == world.get<health>(e).value &&
                    test::shader_reads<velocity>(batch, bound[2], i) == world.get<velocity>(e);
                wrong += right ? 0 : 1;
            }
        }
        return wrong;
    }

    [[nodiscard]] std::size_t slots(std::size_t batch = 0) const {
        return mirror.batches()[batch].buffer("healths").bytes().size() / sizeof(health);
    }

    test::counting_resource memory;
    ts::world world{&memory};
    flaky_device device;
    test_mirror mirror{world, device};
    ts::query<const render_id, ts::with<position, health, velocity>, ts::without<frozen>> visible{
        world};
    std::vector<ts::entity> all;
    int serial = 0;
};

} // namespace mirror_tests
