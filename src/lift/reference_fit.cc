#include "lift/reference_fit.h"

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "base/quantile.h"
#include "lift/neighbours.h"
#include "lift/shape_space.h"
#include "solver/levenberg_marquardt.h"
#include "solver/skyline.h"

namespace rotofold::lift {
namespace {

constexpr DescentOptions kDescent = {
    .max_steps = 30, .tolerance = 1e-3, .least_damping = 1e-8, .most_damping = 10};
// Each point's depth is bounded by its distances to this many others.
constexpr int kBoundingNeighbours = 40;

// What every frame shares.
struct Surface {
  Matrix rest;
  std::vector<Patch> patches;
  std::vector<Matrix> precisions;
  std::vector<int> order;  // In which the unknowns of a patch lie close together.
  std::vector<std::vector<int>> neighbourhoods;
};

// Shapes here are in the camera's axes and the reference's units, from the rigid pose's middle.
class FrameFit {
 public:
  FrameFit(const Surface& surface, const Tracks& tracks, int t, const Lens& lens, const Pose& rigid)
      : surface_(surface),
        count_(tracks.num_points()),
        rigid_(3, count_),
        freedoms_(count_),
        first_unknown_(count_) {
    const Pose upright{kIdentity3, rigid.scale, rigid.offset};
    if (lens.perspective()) camera_ = upright.Undo({0, 0, -1 / lens.inverse_focal});
    for (const int j : surface.order) {
      Vec3 point = rigid.rotation * PointOf(surface.rest, j);
      freedoms_[j].assign(kIdentity3.begin(), kIdentity3.end());
      if (tracks.Sees(t, j)) {
        const Vec2 film = lens.ToFilm(tracks.At(t, j));
        const Vec2 aside = lens.inverse_focal * film;
        point = upright.Undo(lens.Unproject(film, upright(point).z));
        freedoms_[j] = {Normalized(Vec3{aside.x, aside.y, 1})};
      }
      SetPoint(rigid_, j, point);
      first_unknown_[j] = unknowns_;
      unknowns_ += static_cast<int>(freedoms_[j].size());
    }
    profile_.resize(unknowns_);
    std::iota(profile_.begin(), profile_.end(), 0);
    for (const Patch& patch : surface.patches) {
      int first = unknowns_;
      for (const int j : patch.points) first = std::min(first, first_unknown_[j]);
      for (const int j : patch.points) {
        for (int& entry : std::span(profile_).subspan(first_unknown_[j], freedoms_[j].size())) {
          entry = std::min(entry, first);
        }
      }
    }
  }

  // A bend towards the camera and one away from it look much alike, so there are two starts.
  Matrix Best() const {
    if (!camera_) return Refined(rigid_).shape;
    return std::ranges::min(Refined(rigid_), Refined(Furthest()), {}, &Fit::cost).shape;
  }

 private:
  struct Fit {
    double cost;
    Matrix shape;
  };

  // Each point as far away as it can be without stretching the surface to a neighbour's line of
  // sight. The true depths of a sheet lie close to these bounds, and no bend has to be guessed.
  Matrix Furthest() const {
    Matrix shape = rigid_;
    const auto seen = [&](int j) { return freedoms_[j].size() == 1; };
    for (int j = 0; j < count_; ++j) {
      if (!seen(j)) continue;
      std::vector<double> bounds;
      for (const int other : surface_.neighbourhoods[j]) {
        const double sine = Length(Cross(freedoms_[j][0], freedoms_[other][0]));
        if (other == j || !seen(other) || sine < 1e-9) continue;
        bounds.push_back(Length(PointOf(surface_.rest, j) - PointOf(surface_.rest, other)) / sine);
      }
      if (bounds.empty()) continue;
      // The very least is the one that noise has shortened most.
      SetPoint(shape, j, *camera_ + Quantile(std::move(bounds), 0.1) * freedoms_[j][0]);
    }
    return shape;
  }

  // With `normal` and `gradient`, also forms the Gauss-Newton system.
  double Cost(const Matrix& shape, SkylineMatrix* normal, Matrix* gradient) const {
    double cost = 0;
    for (std::size_t i = 0; i < surface_.patches.size(); ++i) {
      const Patch& patch = surface_.patches[i];
      const int size = patch.rest.cols();
      Mat3 turn;
      Matrix displacement = patch.Aligned(shape, turn);
      AddScaled(displacement, -1, patch.rest);
      const Matrix pull = displacement.Reshaped(1, 3 * size) * surface_.precisions[i];
      const double distance = Dot(pull, displacement);
      // Heavy tails, so that a crease does not drag its surroundings with it.
      const double nu = size;
      cost += nu * std::log1p(distance / nu);
      if (!normal) continue;

      std::vector<int> unknowns;
      Matrix rates(3 * size, 3 * size);
      for (int n = 0; n < size; ++n) {
        int unknown = first_unknown_[patch.points[n]];
        for (const Vec3 freedom : freedoms_[patch.points[n]]) {
          const View rate = rates.Rows(static_cast<int>(unknowns.size()), 1).Reshaped(3, size);
          SetPoint(rate, n, 1 / patch.radius * (turn * freedom));
          unknowns.push_back(unknown++);
        }
      }
      const ConstView used = rates.Rows(0, static_cast<int>(unknowns.size()));
      const Matrix block = used * surface_.precisions[i] * Transposed(used);
      const double weight = 1 / (1 + distance / nu);
      for (int a = 0; a < used.rows; ++a) {
        (*gradient)[unknowns[a]][0] += weight * Dot(used.Rows(a, 1), pull);
        for (int b = 0; b < used.rows; ++b) {
          if (unknowns[b] <= unknowns[a])
            (*normal)(unknowns[a], unknowns[b]) += weight * block[a][b];
        }
      }
    }
    return cost;
  }

  Fit Stepped(const Fit& fit, double damping) const {
    SkylineMatrix normal(profile_);
    Matrix change(unknowns_, 1);
    Cost(fit.shape, &normal, &change);
    for (int i = 0; i < unknowns_; ++i) normal(i, i) *= 1 + damping;
    if (!normal.Factorize()) return fit;
    normal.Solve(change.values());
    Matrix trial = fit.shape;
    for (int j = 0; j < count_; ++j) {
      const double* amount = change[first_unknown_[j]];
      for (const Vec3 freedom : freedoms_[j])
        SetPoint(trial, j, PointOf(trial, j) - *amount++ * freedom);
    }
    return Costed(std::move(trial));
  }

  Fit Costed(Matrix shape) const { return {Cost(shape, nullptr, nullptr), std::move(shape)}; }

  Fit Refined(Matrix shape) const {
    return LevenbergMarquardt(kDescent, Costed(std::move(shape)), &Fit::cost,
                              std::bind_front(&FrameFit::Stepped, this));
  }

  const Surface& surface_;
  int count_;
  Matrix rigid_;                             // With seen points moved onto their lines of sight.
  std::vector<std::vector<Vec3>> freedoms_;  // The directions in which each point may move.
  std::vector<int> first_unknown_;
  int unknowns_ = 0;
  std::vector<int> profile_;  // For each unknown, the first with which it shares a patch.
  std::optional<Vec3> camera_;
};

}  // namespace

Reconstruction FitReference(const Tracks& tracks, const Lens& lens, const Shapes& reference,
                            const PatchModel& model, Progress& progress) {
  const Tracks matched = WithPoints(tracks, reference.points, "the reference shape");
  Surface surface{Matrix(reference[0]),
                  MakePatches(reference[0]),
                  {},
                  OrderAlongLength(reference[0]),
                  Neighbourhoods(reference[0], kBoundingNeighbours + 1)};
  CenterRows(surface.rest);
  for (const Patch& patch : surface.patches) surface.precisions.push_back(model.Precision(patch));

  progress.AddWork(matched.num_frames());
  Reconstruction result = FitShapeSpace(matched, lens, {reference.points, surface.rest}, progress);
  ParallelFor(matched.num_frames(), [&](int t) {
    Pose& pose = result.poses[t];
    const Matrix shape = FrameFit(surface, matched, t, lens, pose).Best();
    pose.rotation = NearestRotation(Correlation(shape, surface.rest));
    for (int j = 0; j < shape.cols(); ++j)
      SetPoint(result.shapes[t], j, PointOf(shape, j) * pose.rotation);
    progress.Advance();
  });
  return result;
}

}  // namespace rotofold::lift
