#pragma once

#include <cstdint>
#include <limits>

#include "plate/image_file.h"

// The still-image codecs behind image_file.h. JPEG and PNG have their own because OpenImageIO takes
// longer to load than a short shot of them takes to decode. Errors here give the cause alone.

namespace rotofold {

std::unique_ptr<ImageReader> OpenJpeg(std::string bytes);
std::unique_ptr<ImageReader> OpenPng(std::string bytes);
std::string EncodeJpeg(const Image& image, const ImageWriteOptions& options);
std::string EncodePng(const Image& image, const ImageWriteOptions& options);

// The `oiio` module.
extern "C" {
ImageReader* RotofoldOpenImage(const std::filesystem::path& path);
// In memory, since OpenImageIO does not notice a disk that fills while it closes a file.
void RotofoldEncodeImage(const std::string& extension, const Image& image,
                         const ImageWriteOptions& options, std::string& bytes);
}

// Integer samples to [0, 1]. Dividing, and not multiplying, makes full scale exactly 1.
template <typename Sample>
void Normalize(const Sample* samples, std::size_t count, float* values) {
  constexpr float kFull = std::numeric_limits<Sample>::max();
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(samples[i]) / kFull;
}

// The reverse, with clipping and rounding. NaN becomes 0.
template <typename Sample>
void Quantize(const float* values, std::size_t count, Sample* samples) {
  constexpr float kFull = std::numeric_limits<Sample>::max();
  for (std::size_t i = 0; i < count; ++i) {
    const float scaled = values[i] * kFull + 0.5f;
    const float positive = scaled > 0 ? scaled : 0;
    samples[i] = static_cast<Sample>(static_cast<int>(positive < kFull ? positive : kFull));
  }
}

}  // namespace rotofold
