// A program that gets the JSON library through tessera::text alone.
#include <tessera/text.hpp>

int main() {
    tessera::world world;
    const tessera::scene_result level =
        tessera::read_scene(world, {}, R"({"tessera": 1, "entities": [{"name": "flag"}]})");
    return level && world.size() == 1 ? 0 : 1;
}
