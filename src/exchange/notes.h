#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rotofold {

// What a conversion could not carry over, as one line for each cause with the names that it hit.
class Notes {
 public:
  void Add(std::string_view cause, std::string_view name = {}) {
    std::vector<std::string>& names = names_[std::string(cause)];
    if (!name.empty() && (names.empty() || names.back() != name)) names.emplace_back(name);
  }

  std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    for (const auto& [cause, names] : names_) {
      std::string& line = lines.emplace_back(cause);
      for (const std::string& name : names) {
        line.append(&name == names.data() ? ": " : ", ").append(name);
      }
    }
    return lines;
  }

 private:
  std::map<std::string, std::vector<std::string>> names_;
};

}  // namespace rotofold
