#include "engine/merge.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "project/file.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

namespace fs = std::filesystem;

// In rising order of its claim to be the result.
enum class Standing { kUnchanged, kStale, kFresh };

struct Candidate {
  std::vector<SolvedGap> solution;
  SolveSettings settings;
  Standing standing = Standing::kUnchanged;
  const fs::path* part = nullptr;
  const fs::path* rival = nullptr;  // A part with another solution of the same standing.
};

// A solve also stores the method and the guide that it was given.
Project WithoutSolutions(Project project) {
  for (Shape& shape : project.shapes) {
    shape.solution.clear();
    shape.settings.method = {};
    shape.settings.guide.clear();
  }
  // Parts in different folders may spell one plate in different ways.
  std::error_code ignored;
  project.plate = fs::weakly_canonical(project.plate, ignored);
  return project;
}

Standing StandingOf(const Project& part, const Shape& shape) {
  const bool fresh = std::ranges::all_of(shape.solution, [&](const SolvedGap& gap) {
    return FindFreshGap(part, shape, gap.Range()) != nullptr;
  });
  return fresh ? Standing::kFresh : Standing::kStale;
}

}  // namespace

Project MergeParts(std::span<const fs::path> parts, const fs::path& base) {
  if (parts.empty()) throw Error("there are no parts to merge");
  const fs::path& first = base.empty() ? parts[0] : base;
  Project merged = LoadProject(first);
  const Project document = WithoutSolutions(merged);
  for (size_t i = 0; base.empty() && i < merged.shapes.size(); ++i)
    merged.shapes[i].solution.clear();
  std::vector<Candidate> best(merged.shapes.size());
  for (const fs::path& path : parts) {
    const Project part = LoadProject(path);
    if (WithoutSolutions(part) != document) {
      throw Error("{}: differs from {} in more than its solutions", path.string(), first.string());
    }
    for (size_t i = 0; i < best.size(); ++i) {
      const Shape& shape = part.shapes[i];
      if (shape.solution == merged.shapes[i].solution) continue;
      const Standing standing = StandingOf(part, shape);
      if (standing > best[i].standing) {
        best[i] = {shape.solution, shape.settings, standing, &path};
      } else if (standing == best[i].standing && shape.solution != best[i].solution) {
        best[i].rival = &path;
      }
    }
  }
  for (size_t i = 0; i < best.size(); ++i) {
    if (best[i].rival) {
      throw Error("{}: shape \"{}\" has another solution in {}{}", best[i].part->string(),
                  merged.shapes[i].name, best[i].rival->string(),
                  base.empty() ? "; name the project that was split with --base" : "");
    }
    if (!best[i].part) continue;
    merged.shapes[i].solution = std::move(best[i].solution);
    merged.shapes[i].settings = std::move(best[i].settings);
  }
  return merged;
}

}  // namespace rotofold
