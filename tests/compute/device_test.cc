#include "compute/device.h"

#include <cmath>
#include <numeric>

#include "base/parallel.h"
#include "compute/buffer.h"
#include "kernels/self_test.h"
#include "support/back_ends.h"
#include "support/errors.h"

namespace rotofold {
namespace {

using DeviceTest = BackEndTest;

void ExpectLaneResults(Device& device, int width, int height) {
  const int size = width * height;
  std::vector<float> input(size), results(LaneTestKernel::kResults * size);
  for (int i = 0; i < size; ++i) input[i] = 40 * std::sin(i + 0.5f) * std::sin(0.1f * i + 0.1f);
  const DeviceInput<float> in(device, input);
  const DeviceOutput<float> out(device, results);
  device.Launch(LaneTestKernel{in.data(), out.data(), width, height}, Grid{width, height});
  out.Fetch();

  for (int i = 0; i < size; ++i) {
    const double v = input[i];
    const int x = i % width;
    const double expected[] = {
        std::exp(-std::abs(v)) + std::log1p(v * v) - std::sqrt(std::abs(v)) / 3,
        std::floor(v) + 100 * std::rint(v) + std::trunc(v) / 4,
        std::clamp(v, -2.0, 3.0) + (v < 0 ? -10 : 10),
        (v > 1 && x <= 20) || x == 30 ? v : -1,
        input[i - x + width - 1 - x],
        std::max(std::ilogb(v) + 1.0, 0.0)};
    for (int result = 0; result < LaneTestKernel::kResults; ++result) {
      ASSERT_NEAR(results[result * size + i], expected[result], 1e-5) << result << " at " << i;
    }
  }
}

TEST_P(DeviceTest, LanesAgreeWithPlainArithmetic) {
  for (const Grid grid : {Grid{1, 1}, Grid{37, 301}, Grid{9001, 2}, Grid{0, 5}, Grid{1, 270000}}) {
    ExpectLaneResults(device(), grid.width, grid.height);
  }
}

TEST_P(DeviceTest, ManyThreadsLaunchAtOnce) {
  ParallelFor(8, [&](int i) { ExpectLaneResults(device(), 100 + i, 90); });
}

TEST_P(DeviceTest, WorkersOfABlockCooperate) {
  for (const int width : {1, 13, static_cast<int>(kMaxSharedBytes / sizeof(double))}) {
    std::vector<double> rows(3 * width);
    std::iota(rows.begin(), rows.end(), 1);
    const Buffer<double> buffer(device(), rows);
    device().Launch(BlockTestKernel{buffer.data(), width},
                    Blocks{3, width < 32 ? 32 : 96, width * sizeof(double)});
    const std::vector<double> result = buffer.Download();
    for (int i = 0; i < 3 * width; ++i) {
      const double first = rows[i / width * width], last = first + width - 1;
      ASSERT_DOUBLE_EQ(result[i], (last - i % width) / (0.5 * width * (first + last)));
    }
  }
}

ROTOFOLD_TEST_ON_BACK_ENDS(DeviceTest);

TEST(Device, SmallJobsStayOnTheCpu) {
  EXPECT_EQ(&ChooseDevice(DeviceChoice::kAuto, 1e-3), &CpuDevice());
  EXPECT_EQ(&ChooseDevice(DeviceChoice::kCpu, 1e3), &CpuDevice());
  EXPECT_THAT([] { ParseDeviceChoice("tpu"); }, FailsWith("tpu", "auto, cpu or cuda"));
}

TEST(Device, LargeJobsGoToTheGpuOrSayWhyNot) {
  Device& chosen = ChooseDevice(DeviceChoice::kAuto, 1e3);
  if (chosen.is_host()) {
    EXPECT_THAT([] { ChooseDevice(DeviceChoice::kCuda, 0); }, FailsWith("cannot use CUDA: "));
  } else {
    EXPECT_EQ(&chosen, &CudaDevice());
  }
}

TEST(Device, AJobThatFailsOnTheGpuIsRedoneOnTheCpu) {
  std::vector<const Device*> tried;
  RunOnDevice(BackEnd("threads"), [&](Device& device) {
    tried.push_back(&device);
    if (!device.is_host()) throw DeviceError("out of memory");
  });
  EXPECT_THAT(tried, testing::ElementsAre(&BackEnd("threads"), &CpuDevice()));
}

TEST(Device, TheGpuSurvivesRunningOutOfMemory) {
  Device& gpu = ChooseDevice(DeviceChoice::kAuto, 1e3);
  if (gpu.is_host()) GTEST_SKIP() << "no GPU";
  EXPECT_THROW(Buffer<std::byte>(gpu, std::size_t{1} << 40), DeviceError);
  ExpectLaneResults(gpu, 50, 50);
}

}  // namespace
}  // namespace rotofold
