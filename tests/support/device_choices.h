#pragma once

#include <string>

#include <gtest/gtest.h>

#include "compute/device.h"

namespace rotofold {

// A fixture whose tests run with `--device cpu`, and with `--device cuda` where there is a GPU.
class DeviceChoiceTest : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      ChooseDevice(ParseDeviceChoice(device()), 0);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
  static std::string device() { return GetParam(); }
};

#define ROTOFOLD_TEST_ON_DEVICE_CHOICES(Fixture)                        \
  INSTANTIATE_TEST_SUITE_P(On, Fixture, testing::Values("cpu", "cuda"), \
                           [](const auto& test) { return std::string(test.param); })

}  // namespace rotofold
