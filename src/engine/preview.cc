#include "engine/preview.h"

#include "engine/spans.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

// The earlier solution has the footage's motion in it, and needs only to be bent
// towards the anchors that have changed.
class EarlierSolution {
 public:
  EarlierSolution(const Project& project, const Shape& before, const Shape& shape, const Span& span)
      : project_(project), before_(before), shape_(shape), span_(span) {
    if (before.topology != shape.topology) return;
    for (const Anchor& anchor : span.anchors) {
      if (!Knows(anchor.frame)) return;
    }
    for (const Anchor& anchor : span.anchors) on_anchors_.push_back(Controls(anchor.frame));
  }

  // Nothing if the earlier solution does not reach this frame and the anchors.
  std::optional<std::vector<Vec2>> Bent(int frame) const {
    if (on_anchors_.empty() || !Knows(frame)) return std::nullopt;
    const std::vector<Vec2> earlier = Controls(frame);
    std::vector<Vec2> bent = earlier;
    for (size_t a = 0; a < on_anchors_.size(); ++a) {
      const Anchor& anchor = span_.anchors[a];
      const double away = std::abs(frame - anchor.frame) / (span_.frames.size() - 1.0);
      const double share = on_anchors_.size() == 1 ? 1 : 1 - away;
      const Similarity motion = FitSimilarity(on_anchors_[a], earlier);
      for (size_t i = 0; i < bent.size(); ++i) {
        bent[i] += share * motion.Linear(anchor.controls[i] - on_anchors_[a][i]);
      }
    }
    return bent;
  }

  std::vector<double> Doubt(int frame) const {
    std::vector<double> doubt = BlindDoubt(shape_.topology, span_, frame);
    const SolvedFrame* solved = on_anchors_.empty() ? nullptr : FindSolvedFrame(before_, frame);
    if (!solved || solved->doubt.size() != doubt.size()) return doubt;
    for (size_t i = 0; i < doubt.size(); ++i) doubt[i] = std::min(doubt[i], solved->doubt[i]);
    return doubt;
  }

 private:
  bool Knows(int frame) const { return FindKey(before_, frame) || FindSolvedFrame(before_, frame); }
  std::vector<Vec2> Controls(int frame) const {
    return Transformed(OutlineAt(before_, frame), WorldTransform(project_, shape_, frame)).controls;
  }

  const Project& project_;
  const Shape& before_;
  const Shape& shape_;
  const Span& span_;
  std::vector<std::vector<Vec2>> on_anchors_;
};

}  // namespace

std::vector<SolvedGap> PreviewShape(const Project& project, const Shot& shot, const Shape& before,
                                    const Shape& shape, const std::string& device) {
  std::vector<SolvedGap> solution;
  std::optional<ShapeManifold> manifold;
  for (const FrameRange gap : Gaps(shape, shot.frames)) {
    if (std::optional<SolvedGap> kept = KeptGap(project, shape, gap)) {
      solution.push_back(std::move(*kept));
      continue;
    }
    std::vector<SolvedFrame> frames = LockedFrames(shape, gap);
    for (const Span& span : SpansOf(project, shape, gap)) {
      const EarlierSolution earlier(project, before, shape, span);
      std::optional<ShotSolver> blind;
      for (int frame = span.wanted.first; frame <= span.wanted.last; ++frame) {
        // Without footage there is no motion to keep.
        std::optional<std::vector<Vec2>> controls = shot.plate ? earlier.Bent(frame) : std::nullopt;
        if (!controls) {
          if (!manifold)
            manifold = ShapeManifold::Train(WorldKeys(project, shape),
                                            {.device = ParseDeviceChoice(device)});
          if (!blind)
            blind.emplace(shape.topology, *manifold, span.frames, span.anchors,
                          SolverOptions(shape.settings, shape.settings.motion));
          controls = blind->Controls(frame);
        }
        frames[frame - gap.first] =
            MakeSolvedFrame(project, shape, frame, std::move(*controls), earlier.Doubt(frame));
      }
    }
    solution.push_back({gap.first, std::move(frames)});
  }
  return WithLockedFramesBeyond(std::move(solution), shape, shot.frames);
}

std::optional<FrameRange> FramesNearKeys(const Project& project, const Shape& shape,
                                         FrameRange shot) {
  constexpr int kBeyondKeys = 24;
  constexpr int kWorthPuttingOff = 2 * kBeyondKeys;
  if (shape.keys.empty()) return {};
  const FrameRange near = Intersection(
      shot, {shape.keys.front().frame - kBeyondKeys, shape.keys.back().frame + kBeyondKeys});
  int later = 0;
  for (const FrameRange gap : StaleGaps(project, shape, shot)) {
    const FrameRange now = Intersection(gap, near);
    later += gap.size() - (now.empty() ? 0 : now.size());
  }
  return later > kWorthPuttingOff && !near.empty() ? std::optional(near) : std::nullopt;
}

std::vector<SolvedGap> WithPart(std::vector<SolvedGap> solution, std::span<const SolvedGap> part) {
  for (const SolvedGap& solved : part) {
    const auto gap = std::ranges::find_if(solution, [&](const SolvedGap& other) {
      return other.inputs == 0 && Intersection(other.Range(), solved.Range()) == solved.Range();
    });
    if (gap == solution.end()) continue;
    if (gap->Range() == solved.Range()) {
      *gap = solved;
      continue;
    }
    std::vector<SolvedFrame> frames = *gap->frames;
    std::ranges::copy(*solved.frames, frames.begin() + (solved.first - gap->first));
    gap->frames = std::move(frames);
  }
  return solution;
}

}  // namespace rotofold
