#include "cli/names.h"

#include <set>

#include "base/error.h"

namespace rotofold {
namespace {

template <typename Item>
std::string List(const std::vector<Item>& items) {
  constexpr size_t kMostListed = 8;
  std::string list;
  for (const Item& item : std::span(items).first(std::min(items.size(), kMostListed))) {
    list += fmt::format("{}\"{}\" (#{})", list.empty() ? "" : ", ", item.name, item.id);
  }
  if (items.size() > kMostListed) list += fmt::format(" and {} more", items.size() - kMostListed);
  return items.empty() ? "none" : list;
}

template <typename Item>
std::vector<Id> Named(const std::vector<Item>& items, std::span<const std::string> names,
                      std::string_view kind) {
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> unmatched = wanted;
  std::vector<Id> ids;
  for (const Item& item : items) {
    const std::string number = fmt::format("#{}", item.id);
    if (wanted.contains(item.name) || wanted.contains(number)) ids.push_back(item.id);
    unmatched.erase(item.name);
    unmatched.erase(number);
  }
  if (unmatched.empty()) return ids;
  throw Error("there is no {} named \"{}\"; it has {}", kind, *unmatched.begin(), List(items));
}

}  // namespace

std::vector<Id> ShapesNamed(const Project& project, std::span<const std::string> names) {
  return Named(project.shapes, names, "shape");
}

std::vector<Id> LayersNamed(const Project& project, std::span<const std::string> names) {
  return Named(project.layers, names, "layer");
}

std::string ListShapes(const Project& project) { return List(project.shapes); }

}  // namespace rotofold
