#include "engine/scrub.h"

#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {
namespace {

double SmoothStep(double t) { return t <= 0 ? 0 : t * t * (3 - 2 * t); }

// What must be added to the generated change, in normalised units, for the nearest key's point to
// give that key. It is nothing at the frame's own point, and where another key is as near.
std::vector<Vec2> KeyCorrection(const Project& project, const LatentMap& map, int frame,
                                Vec2 latent) {
  const std::vector<Embedding>& keys = map.manifold.keys();
  const Embedding& key = *std::ranges::min_element(
      keys, {}, [&](const Embedding& other) { return Length(other.latent - latent); });
  const Placement& start = map.At(frame);
  double reach = Length(start.latent - key.latent);
  for (const Embedding& other : keys) {
    if (other.latent != key.latent) reach = std::min(reach, Length(other.latent - key.latent) / 2);
  }
  std::vector<Vec2> correction(key.shape.size());
  const double distance = Length(latent - key.latent);
  if (distance >= reach) return correction;

  const std::vector<Vec2> controls = WorldOutline(project, map.shape, frame).controls;
  const std::vector<Vec2> at_start = map.manifold.Generate(start.latent);
  const std::vector<Vec2> at_key = map.manifold.Generate(key.latent);
  const Similarity unpose = start.pose.Inverse();
  for (size_t i = 0; i < controls.size(); ++i) {
    const Vec2 deformation = unpose(controls[i]) - at_start[i];
    correction[i] = SmoothStep(1 - distance / reach) * (key.shape[i] - at_key[i] - deformation);
  }
  return correction;
}

}  // namespace

Outline OutlineAtLatent(const Project& project, const LatentMap& map, int frame, Vec2 latent) {
  Outline outline = OutlineAt(map.shape, frame);
  const Placement& start = map.At(frame);
  if (latent == start.latent) return outline;
  const std::vector<Vec2> before = map.manifold.Generate(start.latent);
  const std::vector<Vec2> after = map.manifold.Generate(latent);
  const std::vector<Vec2> correction = KeyCorrection(project, map, frame, latent);
  const Homography to_image = WorldTransform(project, map.shape, frame);
  const Homography from_image = to_image.Inverse();
  for (size_t i = 0; i < outline.controls.size(); ++i) {
    const Vec2 change = start.pose.Linear(after[i] - before[i] + correction[i]);
    outline.controls[i] = from_image(to_image(outline.controls[i]) + change);
  }
  return outline;
}

Scrub::Scrub(std::shared_ptr<const Project> project, std::shared_ptr<const LatentMap> map,
             int frame, const std::string& device)
    : project_(std::move(project)),
      map_(std::move(map)),
      frame_(frame),
      device_(ParseDeviceChoice(device)),
      range_(ReachOfKey(map_->shape, frame, map_->frames)) {
  const Shape& shape = map_->shape;
  for (int at = range_.first; at <= range_.last; ++at) {
    // With no key on that side, there is nothing to fade towards.
    const int end = at < frame ? range_.first : range_.last;
    const double fade =
        at != frame && FindKey(shape, end) ? SmoothStep(double(end - at) / (end - frame)) : 1;
    const Homography to_image = WorldTransform(*project_, shape, at);
    const Outline outline = rotofold::OutlineAt(shape, at);
    frames_.push_back(
        {IsLocked(shape, at) ? 0 : fade, to_image, to_image.Inverse(), outline, outline});
    placements_.push_back({{map_->At(at).pose.axis}, map_->At(at).latent});
  }
  generated_before_ = Generate();
}

std::vector<float> Scrub::Generate() const {
  const ShapePath path = {&map_->manifold, placements_};
  return GenerateSplines({&path, 1}, device_);
}

void Scrub::MoveTo(Vec2 latent) {
  const Vec2 offset = latent - map_->At(frame_).latent;
  for (int i = 0; i < range_.size(); ++i) {
    placements_[i].latent = map_->At(range_.first + i).latent + frames_[i].weight * offset;
  }
  placements_[frame_ - range_.first].latent = latent;
  const std::vector<float> generated = Generate();
  const std::vector<Vec2> correction = KeyCorrection(*project_, *map_, frame_, latent);
  for (int i = 0; i < range_.size(); ++i) {
    Frame& frame = frames_[i];
    frame.outline.controls = frame.before.controls;
    if (frame.weight == 0 || offset == Vec2{}) continue;
    const bool in_image_space = frame.to_image == Homography{};
    size_t at = 2 * correction.size() * i;
    for (size_t c = 0; c < correction.size(); ++c, at += 2) {
      const Vec2 change = Vec2{generated[at] - generated_before_[at],
                               generated[at + 1] - generated_before_[at + 1]} +
                          frame.weight * placements_[i].pose.Linear(correction[c]);
      Vec2& control = frame.outline.controls[c];
      control =
          in_image_space ? control + change : frame.from_image(frame.to_image(control) + change);
    }
  }
  // The frame that may become a key is worked out in double.
  frames_[frame_ - range_.first].outline = OutlineAtLatent(*project_, *map_, frame_, latent);
}

Vec2 Scrub::LatentAt(int frame) const {
  return range_.Contains(frame) ? placements_[frame - range_.first].latent : map_->At(frame).latent;
}

}  // namespace rotofold
