#pragma once

#include "base/error.h"
#include "exchange/import.h"
#include "exchange/notes.h"

namespace rotofold {

// What each format's reader fills in.
class Importer {
 public:
  Importer(const ImportOptions& import_options, size_t bytes)
      : options(import_options), allowance_(5e7 + 16.0 * static_cast<double>(bytes)) {}

  // Call before making `numbers` numbers. A few bytes can ask for a million frames of a thousand
  // points, and time and memory must stay in proportion to the file.
  void Spend(double numbers) {
    allowance_ -= numbers;
    if (allowance_ < 0) throw Error("the animation expands to too many keys for a file this size");
  }

  Id NewId() { return ++last_id_; }

  const ImportOptions& options;
  Project project;  // A layer comes before the layers inside it.
  Notes notes;

 private:
  double allowance_;
  Id last_id_ = kNoId;
};

// Each sets the project's size. Errors start with the line.
void ReadNuke(std::string_view text, Importer& importer);
void ReadSilhouette(std::string_view text, Importer& importer);
void ReadShake(std::string_view text, Importer& importer);

}  // namespace rotofold
