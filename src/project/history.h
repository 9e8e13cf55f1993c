#pragma once

#include <string>
#include <vector>

#include "project/document.h"

namespace rotofold {

// Unlimited undo. A step costs the memory of the shapes that it changed; the rest are shared.
class History {
 public:
  explicit History(const Project& start);

  // Adds a step and drops those that were undone. Returns false, and adds none, if nothing changed.
  bool Record(std::string label, const Project& project);
  // Changes the present state without adding a step, as a finished background solve does.
  void Amend(const Project& project);

  bool CanUndo() const { return present_ > 0; }
  bool CanRedo() const { return present_ + 1 < states_.size(); }
  // The steps that Undo and Redo would take. Each needs there to be one.
  const std::string& UndoLabel() const { return states_[present_].label; }
  const std::string& RedoLabel() const { return states_[present_ + 1].label; }
  Project Undo();
  Project Redo();

  Project Present() const;

 private:
  struct State {
    std::string label;
    Shared<Project> without_shapes;
    std::vector<Shared<Shape>> shapes;
  };

  // Shares what it can with `similar`.
  static State Capture(const Project& project, const State& similar);

  std::vector<State> states_;
  size_t present_ = 0;
};

}  // namespace rotofold
