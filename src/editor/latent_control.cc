#include "editor/latent_control.h"

#include "project/edit_project.h"
#include "project/edit_shape.h"
#include "project/evaluate.h"
#include "project/gaps.h"

namespace rotofold {

std::shared_ptr<const LatentMap> LatentControl::map() const {
  const auto found = maps_.find(shape_);
  return found == maps_.end() ? nullptr : found->second;
}

bool LatentControl::Poll(const Session& session, Id shape) {
  if (shape == shape_ && seen_ == session.snapshot()) return mapper_.Poll();
  shape_ = shape;
  seen_ = session.snapshot();
  scrub_.reset();
  mapper_.Cancel();
  const Shape* source = FindShape(*seen_, shape);
  const std::shared_ptr<const LatentMap> last = map();
  if (!source || source->keys.empty()) return true;
  if (last && SolveAlike(last->shape, *source) &&
      last->frames == Lifetime(*source, session.shot().frames)) {
    return true;
  }
  mapper_.Start([this, project = seen_, source, last, shot = session.shot(),
                 device = session.device()](Progress& progress) {
    const auto made = std::make_shared<const LatentMap>(
        MakeLatentMap(*project, shot, *source, last.get(), device, progress));
    return [this, made] { maps_[made->shape.id] = made; };
  });
  return true;
}

void LatentControl::Drag(const Session& session, Id shape, int frame, Vec2 latent) {
  Poll(session, shape);
  if (!scrub_ || scrub_->frame() != frame) {
    // A press within moments of an edit: the map is a few milliseconds from ready.
    mapper_.Wait();
    mapper_.Poll();
    const Shape& source = *FindShape(*seen_, shape);
    if (!IsEditable(*seen_, source)) throw Error("\"{}\" is locked or hidden", source.name);
    if (IsLocked(source, frame)) throw Error("\"{}\" is locked on frame {}", source.name, frame);
    const std::shared_ptr<const LatentMap> now = map();
    if (!now || !SolveAlike(now->shape, source) || !now->CanScrub()) return;
    if (!now->frames.Contains(frame)) return;
    scrub_.emplace(seen_, now, frame, session.device());
  }
  const bool at_rest = latent == scrub_->map().At(frame).latent;
  scrub_->MoveTo(at_rest ? latent : scrub_->map().Constrain(latent));
}

}  // namespace rotofold
