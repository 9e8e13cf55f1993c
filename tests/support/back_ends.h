#pragma once

#include <string>

#include <gtest/gtest.h>

#include "compute/device.h"

namespace rotofold {

// A fixture whose tests run once on each back end, and skip those that this machine lacks:
//
//   using BlurTest = BackEndTest;
//   TEST_P(BlurTest, KeepsTheMean) { Blur(device(), ...); }
//   ROTOFOLD_TEST_ON_BACK_ENDS(BlurTest);
class BackEndTest : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      device_ = &BackEnd(GetParam());
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
  Device& device() const { return *device_; }

 private:
  Device* device_ = nullptr;
};

#define ROTOFOLD_TEST_ON_BACK_ENDS(Fixture)                           \
  INSTANTIATE_TEST_SUITE_P(On, Fixture, testing::ValuesIn(kBackEnds), \
                           [](const auto& test) { return std::string(test.param); })

}  // namespace rotofold
