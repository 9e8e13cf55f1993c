#pragma once

#include <map>
#include <optional>

#include "engine/scrub.h"
#include "engine/session.h"

namespace rotofold {

// The state behind the latent panel: the active shape's map, kept up to date in the background, and
// the scrub on it, which lasts until it is keyed or cancelled.
class LatentControl {
 public:
  // Follows `shape`, which may be kNoId. Returns whether there is a new map to show.
  bool Poll(const Session& session, Id shape);
  bool busy() const { return mapper_.busy(); }

  // The last map made of that shape, which lags a moment behind an edit; or null.
  std::shared_ptr<const LatentMap> map() const;

  // Starts a scrub of `frame`, unless one is under way there, and moves its point.
  void Drag(const Session& session, Id shape, int frame, Vec2 latent);
  const std::optional<Scrub>& scrub() const { return scrub_; }
  void Cancel() { scrub_.reset(); }

  std::optional<Vec2> hover;  // The latent point under the pointer.

 private:
  Id shape_ = kNoId;
  std::shared_ptr<const Project> seen_;
  std::map<Id, std::shared_ptr<const LatentMap>> maps_;
  std::optional<Scrub> scrub_;
  Worker mapper_;
};

}  // namespace rotofold
