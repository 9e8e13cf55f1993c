// Files do not depend on the locale, which a program that embeds the library may well have set.

#include <clocale>
#include <locale>

#include <gtest/gtest.h>

#include "base/file.h"
#include "engine/export.h"
#include "engine/import.h"
#include "lift/csv.h"
#include "lift/model_file.h"
#include "project/file.h"
#include "support/files.h"
#include "support/program.h"
#include "support/sample_project.h"

namespace rotofold {
namespace {

// Takes every kind of text file out and in again, and returns all that was written.
std::string RoundTrips(const std::filesystem::path& folder) {
  SaveProject(SampleProject(1, 4, 2, {1001, 1003}), folder / "p.json");
  const LoadedShot loaded = LoadShot(folder / "p.json");
  std::string all = Contents(folder / "p.json");
  for (const char* name : {"é.nk", "é.fxs", "é.jsx", "é.setting", "é.py", "é.svg"}) {
    Progress progress;
    ExportFile(loaded.project, loaded.shot, folder / name, {}, progress);
    all += Contents(folder / name);
  }
  for (const char* name : {"é.nk", "é.fxs"}) {
    all += FormatProject(ImportFile(folder / name).project, "p.json");
  }
  WriteFile(folder / "t.csv", "FRAME,POINT,X,Y\n1001,0,1234.5,0.25\n");
  all += ToCsv(lift::ReadTracks(folder / "t.csv"));
  const lift::ShapeSpace space = {{1, 2, 1003}, lift::Matrix(3, 3, 1234.5), 0.25};
  SaveShapeSpace(space, folder / "m.json");
  EXPECT_EQ(lift::LoadShapeSpace(folder / "m.json"), space);
  return all + Contents(folder / "m.json");
}

TEST(Locale, ADecimalCommaChangesNoFile) {
  const ScratchFolder folder;
  const char* const name = "de_DE.ISO-8859-1";
  if (RunProgram({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / name}).status != 0) {
    GTEST_SKIP() << "the package locales is not installed";
  }
  const std::string plain = RoundTrips(folder / "räder 手");
  setenv("LOCPATH", folder.path().c_str(), 1);
  const std::locale before = std::locale::global(std::locale(name));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(RoundTrips(folder / "räder 手"), plain);
  std::locale::global(before);
  unsetenv("LOCPATH");
}

}  // namespace
}  // namespace rotofold
