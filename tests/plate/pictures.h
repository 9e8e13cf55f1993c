#pragma once

#include <gtest/gtest.h>

#include "plate/image.h"
#include "support/program.h"

namespace rotofold {

// Smooth, different in every channel and for every `frame`, and exact in 8 bits.
inline Image TestPicture(Size size, int frame = 0, int channels = 3) {
  Image image(size, channels);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < channels; ++c) {
        const double wave = std::sin(0.05 * x + 0.07 * y + 0.9 * frame + 0.7 * c);
        image.Pixel(x, y)[c] = static_cast<float>(std::round(128 + 90 * wave)) / 255;
      }
    }
  }
  return image;
}

// Infinite if the layouts differ or a value is NaN.
inline float LargestDifference(const Image& a, const Image& b) {
  if (a.size() != b.size() || a.channels != b.channels) return INFINITY;
  float largest = 0;
  for (size_t i = 0; i < a.values.size(); ++i) {
    const float difference = std::abs(a.values[i] - b.values[i]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

// Runs a command whose words are separated by single spaces, and expects it to succeed.
inline std::string RunTool(const std::string& command, const std::filesystem::path& folder) {
  std::vector<std::string> words;
  std::istringstream text(command);
  for (std::string word; text >> word;) words.push_back(word);
  const ProgramResult result = RunProgram(words, folder);
  EXPECT_EQ(result.status, 0) << command << "\n" << result.err;
  return result.out;
}

}  // namespace rotofold
