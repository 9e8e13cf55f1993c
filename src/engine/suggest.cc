#include "engine/suggest.h"

#include <algorithm>
#include <numeric>

#include <nlohmann/json.hpp>

#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// A key removes the error on its own frame, and less of it the nearer another key is. Running sums
// make that linear in the gap's length.
std::vector<double> Benefits(const Shape& shape, const SolvedGap& gap) {
  const int count = gap.Range().size();
  std::vector<double> benefits(count);
  for (const bool forward : {true, false}) {
    const bool keyed = FindKey(shape, forward ? gap.first - 1 : gap.first + count) != nullptr;
    double sum = 0;
    for (int away = 1; away <= count; ++away) {
      const int i = forward ? away - 1 : count - away;
      const double doubt = FrameDoubt((*gap.frames)[i]);
      sum += away * doubt;
      // Towards an open end, a key only starts the drift afresh.
      benefits[i] += (keyed ? sum / away : away * doubt) - doubt / 2;
    }
  }
  // A key near the middle also shortens the trackers' way the most.
  if (FindKey(shape, gap.first - 1) && FindKey(shape, gap.first + count)) {
    for (int i = 0; i < count; ++i) {
      const double u = (i + 1.0) / (count + 1);
      benefits[i] *= std::pow(4 * u * (1 - u), 0.3);
    }
  }
  return benefits;
}

}  // namespace

double FrameDoubt(const SolvedFrame& frame) {
  if (frame.doubt.empty()) return 0;
  return std::reduce(frame.doubt.begin(), frame.doubt.end()) /
         static_cast<double>(frame.doubt.size());
}

std::vector<Suggestion> SuggestKeys(const Shape& shape) {
  std::vector<Suggestion> suggestions;
  for (const SolvedGap& gap : shape.solution) {
    const std::vector<double> benefits = Benefits(shape, gap);
    std::optional<Suggestion> best;
    for (int i = 0; i < std::ssize(benefits); ++i) {
      const int frame = gap.first + i;
      if (IsLocked(shape, frame) || FindKey(shape, frame) || (best && benefits[i] <= best->benefit))
        continue;
      best = {shape.id, frame, FrameDoubt((*gap.frames)[i]), benefits[i]};
    }
    if (best) suggestions.push_back(*best);
  }
  std::ranges::stable_sort(suggestions, std::greater(), &Suggestion::benefit);
  return suggestions;
}

std::vector<Suggestion> SuggestKeys(const Project& project) {
  std::vector<Suggestion> suggestions;
  for (const Shape& shape : project.shapes)
    std::ranges::copy(SuggestKeys(shape), std::back_inserter(suggestions));
  std::ranges::stable_sort(suggestions, std::greater(), &Suggestion::benefit);
  return suggestions;
}

std::string SuggestionsAsJson(const Project& project, const std::vector<Suggestion>& suggestions) {
  nlohmann::json list = nlohmann::json::array();
  for (const Suggestion& suggestion : suggestions) {
    list.push_back({{"shape", FindShape(project, suggestion.shape)->name},
                    {"id", suggestion.shape},
                    {"frame", suggestion.frame},
                    {"doubt", suggestion.doubt},
                    {"benefit", suggestion.benefit}});
  }
  return nlohmann::json{{"suggestions", list}}.dump(2);
}

}  // namespace rotofold
