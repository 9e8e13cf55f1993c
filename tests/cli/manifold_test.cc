#include <nlohmann/json.hpp>

#include "base/file.h"
#include "compute/device.h"
#include "plate/image_file.h"
#include "project/file.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/program.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

using testing::HasSubstr;
using Rows = std::vector<std::vector<double>>;

class ManifoldCommands : public testing::Test {
 protected:
  ManifoldCommands() {
    project_.shapes[0].name = "a \"quoted\" name";
    SaveProject(project_, folder_ / "p.json");
  }
  ProgramResult Run(std::vector<std::string> arguments) const {
    return RunRotofold(std::move(arguments), folder_.path());
  }

  ScratchFolder folder_;
  Project project_ = KeepEveryNthKey(MakeSyntheticShot({.size = {160, 90}, .frames = 13}).truth, 3);
};

TEST_F(ManifoldCommands, WritesTheModelAndItsPlot) {
  const ProgramResult result = Run({"manifold", "p.json", "--out", "m.json", "--plot", "m.png"});
  ASSERT_EQ(result.status, 0) << result.err;
  const auto model = nlohmann::json::parse(Contents(folder_ / "m.json"))["shapes"][0];
  EXPECT_EQ(model["name"], project_.shapes[0].name);
  EXPECT_EQ(model["latent"].size(), 5);
  for (const char* field : {"alpha", "beta", "sigma"}) EXPECT_GE(model[field].get<double>(), 1e-3);

  const auto data = model["data"].get<Rows>(), poses = model["poses"].get<Rows>();
  double squares = 0;
  for (const auto& row : data) {
    for (const double value : row) squares += value * value / (data.size() * row.size());
  }
  EXPECT_NEAR(squares, 1, 1e-9);
  const Vec2 shape = Vec2{model["mean"][0], model["mean"][1]} +
                     model["deviation"].get<double>() * Vec2{data[2][0], data[2][1]};
  EXPECT_NEAR(poses[2][0] * shape.x - poses[2][1] * shape.y + poses[2][2],
              project_.shapes[0].keys[2].value.controls[0].x, 1e-6);

  const Image plot = ReadImage(folder_ / "m.png");
  EXPECT_EQ(*plot.Pixel(0, 0), 1);
  EXPECT_LT(plot.Pixel(plot.width / 2, plot.height / 2)[0] + plot.Pixel(100, 100)[0], 1.5);
}

TEST_F(ManifoldCommands, NeverReplacesTheProjectOrItsFootage) {
  for (int frame = 0; frame < 13; ++frame) {
    WriteImage(folder_ / fmt::format("f{:02}.png", frame), Image({160, 90}, 3));
  }
  project_.plate = folder_ / "f##.png";
  SaveProject(project_, folder_ / "p.json");
  const std::string before = Contents(folder_ / "p.json") + Contents(folder_ / "f03.png");
  for (const char* command : {"manifold", "bench"}) {
    EXPECT_THAT(Run({command, "p.json", "--out", "./p.json"}).err, HasSubstr("replace an input"));
    EXPECT_EQ(Run({command, "p.json", "--out", "m.json", "--plot", "f03.png"}).status, 1);
    EXPECT_EQ(Run({command, "p.json", "--out", "f03.png"}).status, 2);
  }
  EXPECT_EQ(Contents(folder_ / "p.json") + Contents(folder_ / "f03.png"), before);
}

TEST_F(ManifoldCommands, SaysWhyCudaCannotBeUsed) {
  if (!ChooseDevice(DeviceChoice::kAuto, INFINITY).is_host()) GTEST_SKIP() << "there is a GPU";
  const ProgramResult result = Run({"manifold", "p.json", "--out", "m.json", "--device", "cuda"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("cannot use CUDA: "));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "m.json"));
}

TEST_F(ManifoldCommands, BenchTimesEachKindOfWorkOnAProject) {
  const ProgramResult result =
      Run({"bench", "p.json", "--device", "cpu", "--out", "b.json", "--plot", "b.png"});
  ASSERT_EQ(result.status, 0) << result.err;
  std::vector<std::string> work;
  const auto report = nlohmann::json::parse(Contents(folder_ / "b.json"));
  for (const auto& row : report["rows"]) {
    EXPECT_THAT(result.out, HasSubstr(work.emplace_back(row["work"])));
    EXPECT_EQ(row["keys"], 5);
    EXPECT_GT(row["seconds"].get<double>() * row["peak_bytes"].get<double>(), 0);
  }
  EXPECT_THAT(work, testing::ElementsAre("train", "generate", "generate+copy", "solve", "render"));
  EXPECT_GT(ReadImage(folder_ / "b.png").height, 100);
}

TEST_F(ManifoldCommands, BenchSweepsGeneratedData) {
  const ProgramResult result = Run({"bench", "--device", "cpu", "--work", "train", "--keys", "3,6",
                                    "--shapes", "2", "--thread-counts", "1,2", "--out", "b.json"});
  ASSERT_EQ(result.status, 0) << result.err;
  const auto rows = nlohmann::json::parse(Contents(folder_ / "b.json"))["rows"];
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[3]["threads"], 2);
  EXPECT_EQ(rows[3]["keys"], 6);
  EXPECT_EQ(rows[1]["objective"], rows[3]["objective"]);
  EXPECT_EQ(Run({"bench", "--keys", "0"}).status, 2);
  EXPECT_EQ(Run({"bench", "p.json", "--keys", "4"}).status, 2);
}

}  // namespace
}  // namespace rotofold
