#pragma once

#include <memory>

#include "engine/latent_map.h"

namespace rotofold {

// The shape on `frame`, in its own space, with the frame's latent point moved to `latent`. The pose
// and the local deformation are kept, except that the deformation gives way as the point nears a
// key's, so that the key's own point gives the key's own shape. No move changes no bit.
Outline OutlineAtLatent(const Project& project, const LatentMap& map, int frame, Vec2 latent);

// A frame's latent point being dragged. The offset fades to nothing at the neighbouring keys.
class Scrub {
 public:
  // `map` is up to date and has the frame, which is not locked.
  Scrub(std::shared_ptr<const Project> project, std::shared_ptr<const LatentMap> map, int frame,
        const std::string& device);

  // Generates the shape again on every frame that follows.
  void MoveTo(Vec2 latent);

  const LatentMap& map() const { return *map_; }
  int frame() const { return frame_; }
  FrameRange range() const { return range_; }
  // For any frame of the map.
  Vec2 LatentAt(int frame) const;
  // For a frame of range(), in the shape's own space.
  const Outline& OutlineAt(int frame) const { return frames_[frame - range_.first].outline; }

 private:
  struct Frame {
    double weight = 0;
    Homography to_image, from_image;
    Outline before;
    Outline outline;
  };

  std::vector<float> Generate() const;

  std::shared_ptr<const Project> project_;
  std::shared_ptr<const LatentMap> map_;
  int frame_;
  DeviceChoice device_;
  FrameRange range_;
  std::vector<Frame> frames_;
  std::vector<Placement> placements_;  // With no translation, which would only cost precision.
  std::vector<float> generated_before_;
};

}  // namespace rotofold
