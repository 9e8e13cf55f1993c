#include "evidence/track.h"

#include <algorithm>

#include "evidence/elastic_match.h"

namespace rotofold {
namespace {

constexpr float kMissSmoothing = 5.2;  // In places.

// For each place of `key`, how many places further on the one lies that landed there.
std::vector<double> Slides(const Polyline& key, const Polyline& landed) {
  std::vector<double> slides = MatchElastically(key, landed).in_target;
  for (int i = 0; i < key.size(); ++i) slides[i] = std::remainder(slides[i] - i, key.size());
  return slides;
}

}  // namespace

double TestedPath::MeanMiss() const {
  double sum = 0;
  for (const double squared : squared_miss) sum += std::sqrt(squared);
  return sum / std::max<double>(squared_miss.size(), 1);
}

TestedPath Blend(const Path& forward, const Path& backward, bool slide) {
  const Polyline& first = forward.front();
  const Polyline& last = backward.back();
  const std::vector<double> none(first.size());
  const std::vector<double> forward_slides = slide ? Slides(last, forward.back()) : none;
  const std::vector<double> backward_slides = slide ? Slides(first, backward.front()) : none;
  TestedPath track{forward, std::vector<double>(first.size())};
  for (size_t t = 0; t < forward.size(); ++t) {
    const double u = static_cast<double>(t) / static_cast<double>(forward.size() - 1);
    for (int i = 0; i < first.size(); ++i) {
      track.path[t].points[i] = Lerp(forward[t].At(i + u * forward_slides[i]),
                                     backward[t].At(i + (1 - u) * backward_slides[i]), u);
    }
  }
  for (const auto& [key, landed] :
       {std::pair(&last, &forward.back()), std::pair(&first, &backward.front())}) {
    for (const auto& distances :
         {DistancesTo(*key, landed->points), DistancesTo(*landed, key->points)}) {
      for (int i = 0; i < first.size(); ++i)
        track.squared_miss[i] += distances[i] * distances[i] / 4;
    }
  }
  track.squared_miss = SmoothedAlong(track.squared_miss, first.closed, kMissSmoothing);
  return track;
}

void AllowForBending(const TestedPath& dense, TestedPath& planar) {
  std::vector<double> parting(planar.squared_miss.size());
  for (size_t t = 0; t < planar.path.size(); ++t) {
    const Polyline& line = planar.path[t];
    for (int i = 0; i < line.size(); ++i) {
      const double apart = Dot(dense.path[t][i] - line[i], line.Normal(i));
      parting[i] = std::max(parting[i], apart * apart - dense.squared_miss[i]);
    }
  }
  parting = SmoothedAlong(parting, planar.path[0].closed, kMissSmoothing);
  std::ranges::transform(planar.squared_miss, parting, planar.squared_miss.begin(), std::plus());
}

}  // namespace rotofold
