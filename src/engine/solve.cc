#include "engine/solve.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <set>

#include "base/parallel.h"
#include "engine/guide.h"
#include "engine/outlines.h"
#include "engine/spans.h"
#include "evidence/span_evidence.h"
#include "plate/frame_cache.h"
#include "project/edit_project.h"
#include "project/evaluate.h"
#include "project/gaps.h"
#include "project/solution_size.h"

namespace rotofold {
namespace {

// Lets many shapes share each decoded frame.
class CachedPlate : public Plate {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{3} << 29;

  explicit CachedPlate(const std::shared_ptr<const Plate>& plate)
      : Plate(plate->info()), cache_(plate, kMaxBytes, Encoding::kDisplay) {}

  int capacity() const { return cache_.capacity(); }

 private:
  Image Decode(int frame, PixelRect region, int channels) const override {
    return WithChannels(Crop(*cache_.Get(frame), region), channels);
  }

  mutable FrameCache cache_;
};

// Solves the spans of any number of shapes side by side.
class Batch {
 public:
  // Occluders are looked up in `project`.
  Batch(const Project& project, const Shot& shot, const SolveOptions& options, Progress& progress)
      : project_(project), shot_(shot), options_(options), progress_(progress) {}

  void Add(const Shape& shape) {
    ShapeJob& job = shapes_.emplace_back(shape);
    const bool keeps_fresh = options_.only_stale || IsLockedAgainstEditing(project_, shape);
    for (const FrameRange gap : Gaps(shape, shot_.frames)) {
      GapJob& gap_job = job.gaps.emplace_back(gap);
      if (keeps_fresh) gap_job.kept = KeptGap(project_, shape, gap);
      if (gap_job.kept) continue;
      gap_job.frames = LockedFrames(shape, gap);
      for (Span& span : SpansOf(project_, shape, gap)) {
        if (shot_.plate) progress_.AddWork(SpanEvidence::Steps(span.frames, span.anchors.size()));
        progress_.AddWork(1);
        spans_.push_back({&job, &gap_job, std::move(span)});
        job.has_work = true;
      }
    }
    if (job.has_work && !shape.settings.guide.empty())
      job.guide = OpenGuide(shot_, shape.settings.guide);
  }

  // One solution for each shape that was added.
  std::vector<std::vector<SolvedGap>> Run() {
    Train();
    // In order of time, so that shapes ask for the same frames together.
    std::ranges::stable_sort(spans_, {}, [](const SpanJob& job) { return job.span.frames.first; });
    const std::shared_ptr<const Plate> plate = SharedPlate();
    std::atomic<size_t> next = 0;
    ParallelFor(static_cast<int>(spans_.size()), [&](int) { Solve(spans_[next++], plate.get()); });

    std::vector<std::vector<SolvedGap>> solutions;
    for (ShapeJob& job : shapes_) {
      std::vector<SolvedGap>& solution = solutions.emplace_back();
      for (GapJob& gap : job.gaps) {
        solution.push_back(gap.kept ? *gap.kept
                                    : SolvedGap{gap.range.first, std::move(gap.frames),
                                                GapInputs(project_, job.shape, gap.range)});
      }
      solution = WithLockedFramesBeyond(std::move(solution), job.shape, shot_.frames);
    }
    return solutions;
  }

 private:
  struct GapJob {
    FrameRange range;
    std::optional<SolvedGap> kept;
    std::vector<SolvedFrame> frames;
  };
  struct ShapeJob {
    explicit ShapeJob(const Shape& to_solve) : shape(to_solve) {}

    const Shape& shape;
    std::deque<GapJob> gaps;
    bool has_work = false;
    std::optional<ShapeManifold> manifold;
    std::shared_ptr<const Plate> guide;
  };
  struct SpanJob {
    const ShapeJob* shape;
    GapJob* gap;
    Span span;
  };

  void Train() {
    // Shape by shape, so that the device, and with it the last bits, depend on that shape alone.
    ParallelFor(static_cast<int>(shapes_.size()), [&](int i) {
      ShapeJob& job = shapes_[i];
      if (!job.has_work) return;
      job.manifold = ShapeManifold::Train(WorldKeys(project_, job.shape),
                                          {.device = ParseDeviceChoice(options_.device)});
      progress_.ThrowIfCancelled();
    });
  }

  std::shared_ptr<const Plate> SharedPlate() const {
    if (!shot_.plate || std::ranges::count(shapes_, true, &ShapeJob::has_work) < 2)
      return shot_.plate;
    auto cached = std::make_shared<CachedPlate>(shot_.plate);
    const auto fits = [&](const SpanJob& job) {
      return job.span.frames.size() <= cached->capacity();
    };
    return std::ranges::all_of(spans_, fits) ? cached : shot_.plate;
  }

  EvidenceRequest Request(const SpanJob& job) const {
    const Shape& shape = job.shape->shape;
    const SolveSettings& settings = shape.settings;
    return {.topology = shape.topology,
            .frames = job.span.frames,
            .anchors = job.span.anchors,
            .motion = settings.motion,
            .use_planar = options_.sources.planar,
            .use_flow = options_.sources.flow,
            .use_edges = options_.sources.edges && settings.use_edges &&
                         settings.method == SolveMethod::kRotofold,
            .occluders = [this, &shape](
                             int frame) { return OccluderOutlines(project_, shot_, shape, frame); },
            .guide = job.shape->guide.get()};
  }

  void Solve(const SpanJob& job, const Plate* plate) const {
    // The evidence is matched to the spline and the spline fitted to it, in turn.
    constexpr int kRounds = 3;
    const Shape& shape = job.shape->shape;
    const Span& span = job.span;
    std::optional<SpanEvidence> evidence;
    if (plate && shape.topology.NumSegments() > 0) {
      // A frame's kernels are too small to pay for a trip to the GPU, unless the user asks for it.
      Device& device = ChooseDevice(ParseDeviceChoice(options_.device), 0);
      evidence.emplace(*plate, device, Request(job), progress_);
    }
    ShotSolver::Options options =
        SolverOptions(shape.settings, evidence ? evidence->motion() : shape.settings.motion);
    options.use_manifold = options_.sources.manifold;
    ShotSolver solver(shape.topology, *job.shape->manifold, span.frames, span.anchors, options);
    for (int round = 0; round < kRounds; ++round) {
      std::vector<Observation> observations;
      if (evidence) observations = evidence->Observe(round > 0 ? &solver : nullptr);
      std::ranges::copy_if(
          options_.observations, std::back_inserter(observations),
          [&](const Observation& extra) { return span.frames.Contains(extra.frame); });
      solver.Fit(observations);
      progress_.ThrowIfCancelled();
    }
    for (int frame = span.wanted.first; frame <= span.wanted.last; ++frame) {
      const std::vector<Vec2> controls = solver.Controls(frame);
      job.gap->frames[frame - job.gap->range.first] = MakeSolvedFrame(
          project_, shape, frame, controls,
          evidence ? evidence->Doubt(frame, controls) : BlindDoubt(shape.topology, span, frame));
    }
    progress_.Advance();
  }

  const Project& project_;
  const Shot& shot_;
  const SolveOptions& options_;
  Progress& progress_;
  std::deque<ShapeJob> shapes_;
  std::vector<SpanJob> spans_;
};

}  // namespace

std::vector<SolvedGap> SolveShape(const Project& project, const Shot& shot, const Shape& shape,
                                  const SolveOptions& options, Progress& progress) {
  Batch batch(project, shot, options, progress);
  batch.Add(shape);
  return std::move(batch.Run().front());
}

Project SolveProject(const Project& project, const Shot& shot, std::span<const Id> shapes,
                     const SolveOptions& options, Progress& progress) {
  // First every shape that is in the open, and every occluder as if it were; then the shapes that
  // they hide. So two shapes may hide each other, and no result depends on what else is solved.
  std::set<Id> open;
  std::set<Id> hidden;
  std::vector<Id> wanted;
  for (const Shape& shape : project.shapes) {
    if (!shapes.empty() && std::ranges::find(shapes, shape.id) == shapes.end()) continue;
    wanted.push_back(shape.id);
    (shape.settings.occluders.empty() ? open : hidden).insert(shape.id);
    for (const Id id : shape.settings.occluders) {
      if (FindShape(project, id)) open.insert(id);
    }
  }
  RequireRoomToSolve(project, shot.frames, wanted);
  Project working = project;
  for (const Id id : open) FindShape(working, id)->settings.occluders.clear();
  const auto solve = [&](const std::set<Id>& ids, const Project& source) {
    Batch batch(working, shot, options, progress);
    for (const Id id : ids) batch.Add(*FindShape(source, id));
    std::vector<std::vector<SolvedGap>> solutions = batch.Run();
    auto solution = solutions.begin();
    for (const Id id : ids) FindShape(working, id)->solution = std::move(*solution++);
  };
  solve(open, working);
  solve(hidden, project);

  Project solved = project;
  for (const Id id : wanted)
    FindShape(solved, id)->solution = std::move(FindShape(working, id)->solution);
  return solved;
}

}  // namespace rotofold
