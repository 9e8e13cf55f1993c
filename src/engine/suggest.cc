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

// The frames of the gap that are worth keying. Far from a lone key the outline may be so lost that
// mending it is harder than drawing it, so there they end where the doubt first grows too large.
FrameRange Mendable(const Shape& shape, const SolvedGap& gap) {
  constexpr double kLeastLostPixels = 3;
  constexpr double kLostShareOfSize = 0.01;
  FrameRange frames = gap.Range();
  const ShapeKey* before = FindKey(shape, frames.first - 1);
  const ShapeKey* after = FindKey(shape, frames.last + 1);
  if (!before == !after) return frames;
  const Box bounds = BoundingBox((before ? before : after)->value.controls);
  const double lost = std::max(kLeastLostPixels, kLostShareOfSize * Length(bounds.Extent()));
  int frame = before ? frames.first : frames.last;
  int& end = before ? frames.last : frames.first;
  while (frame != end &&
         (IsLocked(shape, frame) || FrameDoubt((*gap.frames)[frame - gap.first]) < lost)) {
    frame += before ? 1 : -1;
  }
  end = frame;
  return frames;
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
    const FrameRange frames = Mendable(shape, gap);
    for (int frame = frames.first; frame <= frames.last; ++frame) {
      const int i = frame - gap.first;
      if (IsLocked(shape, frame) || FindKey(shape, frame)) continue;
      if (best && benefits[i] <= best->benefit) continue;
      best = {shape.id, frame, FrameDoubt((*gap.frames)[i]), benefits[i]};
    }
    if (!best) continue;
    // That key is the way to the frames beyond it, so it ranks as the best of them would.
    if (frames != gap.Range()) best->benefit = std::ranges::max(benefits);
    suggestions.push_back(*best);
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
