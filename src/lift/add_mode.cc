#include "lift/add_mode.h"

#include "lift/decompose.h"

namespace rotofold::lift {
namespace {

constexpr int kRounds = 10;
// Of the trace. If the camera barely turns, a direction would otherwise fall onto the line of
// sight.
constexpr double kDirectionRidge = 0.02;
constexpr double kMagnitudeRidge = 0.02;

// Calls visit(t, j, projection, what is left to explain) for each seen point.
template <typename Visit>
void ForEachMiss(const Tracks& tracks, const Lens& lens, const LowRankModel& model,
                 const Visit& visit) {
  const Matrix positions = model.Positions();
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      if (!tracks.Sees(t, j)) continue;
      const Projection projection(lens, model.poses[t], PointOf(positions.Rows(3 * t, 3), j));
      visit(t, j, projection, lens.ToFilm(tracks.At(t, j)) - projection.film);
    }
  }
}

// For each point, the direction whose image lies most nearly along its misses, whatever their
// signs: the leading generalised eigenvector of `along` against `all`.
std::vector<Vec3> Directions(const Tracks& tracks, const Lens& lens, const LowRankModel& model) {
  std::vector<Mat3> along(tracks.num_points());
  std::vector<Mat3> all(tracks.num_points());
  ForEachMiss(tracks, lens, model, [&](int, int j, const Projection& p, Vec2 miss) {
    AddOuter(along[j], p.Back(miss), p.Back(miss));
    for (const Vec3 d : {p.dx, p.dy}) AddOuter(all[j], SquaredLength(miss) * d, d);
  });
  std::vector<Vec3> directions(tracks.num_points(), {0.6, 0.7, 0.4});
  for (int j = 0; j < tracks.num_points(); ++j) {
    for (int round = 0; round < kRounds; ++round) {
      directions[j] = Normalized(SolveRidged(all[j], along[j] * directions[j], kDirectionRidge));
    }
  }
  return directions;
}

// numerators / (denominators + a share of their mean), in place.
void Divide(Matrix& numerators, const Matrix& denominators) {
  double ridge = 1e-300;
  for (const double value : denominators.values()) {
    ridge += kMagnitudeRidge * value / denominators.values().size();
  }
  for (std::size_t i = 0; i < numerators.values().size(); ++i) {
    numerators.values()[i] /= denominators.values()[i] + ridge;
  }
}

Matrix Squares(Matrix a) {
  for (double& value : a.values()) value *= value;
  return a;
}

}  // namespace

void AddMode(const Tracks& tracks, const Lens& lens, LowRankModel& model) {
  const int frames = tracks.num_frames();
  const int points = tracks.num_points();
  const std::vector<Vec3> directions = Directions(tracks, lens, model);

  // The best step along each direction is pulls / confidences. Fit it by weight times magnitude.
  Matrix pulls(frames, points);
  Matrix confidences(frames, points);
  ForEachMiss(tracks, lens, model, [&](int t, int j, const Projection& p, Vec2 miss) {
    pulls[t][j] = Dot(p.Along(directions[j]), miss);
    confidences[t][j] = SquaredLength(p.Along(directions[j]));
  });
  Matrix magnitudes = LeadingSingular(pulls, 1).vectors;
  Matrix weights;
  for (int round = 0; round < kRounds; ++round) {
    weights = magnitudes * Transposed(pulls);
    Divide(weights, Squares(magnitudes) * Transposed(confidences));
    Scale(weights, std::sqrt(frames / (SquaredNorm(weights) + 1e-300)));
    magnitudes = weights * pulls;
    Divide(magnitudes, Squares(weights) * confidences);
  }

  Matrix mode(3, points);
  for (int j = 0; j < points; ++j) SetPoint(mode, j, magnitudes[0][j] * directions[j]);
  model.basis = Stacked(model.basis, mode.Reshaped(1, 3 * points));
  model.weights = TransposedCopy(Stacked(TransposedCopy(model.weights), weights));
}

}  // namespace rotofold::lift
