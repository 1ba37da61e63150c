// A long exposure: each particle adds a little light to its pixel.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace particles {

class picture {
public:
    static constexpr std::uint32_t width = 1280;
    static constexpr std::uint32_t height = 720;

    /// `x` and `y` run from 0 to 1, starting at the bottom left. Light outside that is lost.
    void add_light(float x, float y, float red, float green, float blue) {
        if (!(x >= 0 && x < 1 && y >= 0 && y < 1)) { return; }
        const auto column = static_cast<std::size_t>(double{x} * width);
        const auto row = static_cast<std::size_t>(double{y} * height);
        float* pixel = &light_[(row * width + column) * 3];
        pixel[0] += blue;
        pixel[1] += green;
        pixel[2] += red;
    }

    /// The bytes of a 24-bit BMP file.
    [[nodiscard]] std::string as_bmp(float exposure) const {
        static_assert(width % 4 == 0, "other widths need padded rows");
        constexpr std::uint32_t header_size = 54;
        constexpr std::uint32_t size = width * height * 3;
        constexpr std::uint32_t one_plane_of_24_bits = 24U << 16U | 1U;
        std::string bytes = "BM";
        for (const std::uint32_t field : {header_size + size, 0U, header_size, 40U, width, height,
                                          one_plane_of_24_bits, 0U, size, 0U, 0U, 0U, 0U}) {
            for (const unsigned shift : {0U, 8U, 16U, 24U}) {
                bytes += static_cast<char>(field >> shift);
            }
        }
        for (const float light : light_) {
            const float level = light * exposure / (1 + light * exposure);
            bytes += static_cast<char>(static_cast<unsigned>(255 * std::sqrt(level)));
        }
        return bytes;
    }

private:
    std::vector<float> light_ = std::vector<float>(std::size_t{width} * height * 3);
};

} // namespace particles
