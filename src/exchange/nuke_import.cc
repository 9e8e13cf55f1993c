#include <utility>

#include "exchange/nuke_tree.h"
#include "project/limits.h"

namespace rotofold {
namespace {

constexpr Size kNukeDefaultSize = {2048, 1556};

// The knobs of a node, each with where its value starts.
class Knobs {
 public:
  // From just inside the node's brace to just past its end.
  explicit Knobs(Scanner& in) {
    while (!in.Take('}')) {
      if (in.Peek() == '{') {
        in.SkipItem();
        continue;
      }
      const std::string_view name = in.Word();
      if (in.Peek() == '}') continue;
      values_.insert_or_assign(name, in);
      in.SkipItem();
    }
  }

  std::optional<Scanner> Find(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  std::string Text(std::string_view name) const { return Find(name) ? Find(name)->Text() : ""; }

 private:
  std::map<std::string_view, Scanner> values_;
};

struct Format {
  Size size;
  double pixel_aspect = 1;
};

std::optional<Size> SizeFrom(double width, double height) {
  const auto fits = [](double side) { return side >= 1 && side <= kMaxImageSide; };
  if (!fits(width) || !fits(height)) return {};
  return Size{static_cast<int>(std::lround(width)), static_cast<int>(std::lround(height))};
}

// "width height [x y right top] [aspect] name". A name alone says nothing here.
std::optional<Format> ReadFormat(const Knobs& knobs) {
  const std::string text = knobs.Text("format");
  std::vector<double> numbers;
  for (Scanner in(text); !in.AtEnd() && std::isdigit(static_cast<unsigned char>(in.Peek()));) {
    const std::optional<double> number = ParseNumber(in.Word());
    if (!number) break;
    numbers.push_back(*number);
  }
  const auto size = numbers.size() >= 2 ? SizeFrom(numbers[0], numbers[1]) : std::nullopt;
  if (!size) return {};
  return Format{*size, numbers.size() >= 7 ? numbers[6] : numbers.size() == 3 ? numbers[2] : 1};
}

// Nuke puts a new shape's clone pivot, and a new layer's pivot, in the middle of the image.
std::optional<Size> GuessSize(const nuke::Element& element) {
  const auto x = element.attributes.find("spx");
  const auto y = element.attributes.find("spy");
  if (x != element.attributes.end() && y != element.attributes.end()) {
    return SizeFrom(2 * x->second.At(0), 2 * y->second.At(0));
  }
  for (const nuke::Element& child : element.children) {
    if (const std::optional<Size> size = GuessSize(child)) return size;
  }
  if (element.kind != nuke::Element::Kind::kLayer || element.transform.size() < 2) return {};
  return SizeFrom(2 * element.transform[0].At(0), 2 * element.transform[1].At(0));
}

class ScriptReader {
 public:
  ScriptReader(Scanner& in, Importer& importer) : in_(in), importer_(importer) {}

  // Any node but ours is skipped whole, whatever its bytes.
  void Read() {
    std::string_view last_word;
    while (!in_.AtEnd()) {
      if (in_.Peek() == '#' || in_.Peek() == '"' || in_.Peek() == '}') {
        in_.RestOfLine();
      } else if (!in_.Take('{')) {
        last_word = in_.Word();
      } else {
        ReadNode(std::exchange(last_word, {}));
      }
    }
    if (!found_roto_) throw Error("the text ends without a Roto or RotoPaint node");
    if (!importer_.project.size) importer_.project.size = kNukeDefaultSize;
    if (std::ranges::count(importer_.project.layers, kNoId, &Layer::parent) > 1) {
      importer_.notes.Add("each node became a layer, and layers render as one matte unless chosen");
    }
  }

 private:
  void ReadNode(std::string_view type) {
    if (type == "Root") {
      ReadRoot(Knobs(in_));
    } else if (type == "Roto" || type == "RotoPaint") {
      const Knobs knobs(in_);
      const size_t end = in_.offset();
      ReadRoto(knobs);
      in_.Seek(end);
    } else if (type == "Bezier") {
      importer_.notes.Add("Bezier nodes of Nuke 5 are left out", Knobs(in_).Text("name"));
    } else {
      in_.SkipRest();
    }
  }

  void ReadRoot(const Knobs& knobs) {
    root_format_ = ReadFormat(knobs);
    const std::optional<double> first = ParseNumber(knobs.Text("first_frame"));
    const std::optional<double> last = ParseNumber(knobs.Text("last_frame"));
    const std::optional<double> rate = ParseNumber(knobs.Text("fps"));
    if (rate >= 1 && rate <= 1000) importer_.project.frame_rate = rate;
    if (!first && !last) return;
    // Nuke leaves out a knob that has its default.
    const double from = first.value_or(1);
    const double to = std::max(from, last.value_or(100));
    CheckKeyTime(from, from);
    CheckKeyTime(to, from);
    importer_.project.frames = {static_cast<int>(from), static_cast<int>(to)};
  }

  nuke::Element ParseKnob(Scanner& in) {
    while (in.Peek() != '{') {
      if (in.Peek() == '}') return {};
      if (in.Word() == "AnimTree:") return nuke::ParseAnimTree(in);
    }
    return nuke::ParseCurves(in, importer_);
  }

  void ReadRoto(const Knobs& knobs) {
    found_roto_ = true;
    const std::optional<Scanner> curves = knobs.Find("curves");
    if (!curves) return;
    in_ = *curves;
    nuke::Element root;
    if (in_.Take('{')) {
      root = ParseKnob(in_);
    } else if (const std::string quoted = in_.Text(); !quoted.empty()) {
      Scanner inside(quoted);
      root = ParseKnob(inside);
    }
    if (root.children.empty()) return;
    root.name = knobs.Find("name") ? knobs.Text("name") : "Roto";
    const std::string disable = knobs.Text("disable");
    if (disable == "true") root.attributes["vis"] = {};
    if (disable.starts_with('{') || knobs.Text("useLifetime") == "true") {
      root.Lose("a node that is disabled on some frames now shows on every frame");
    }
    if (!importer_.project.size) ChooseFormat(knobs, root);
    nuke::Convert(root, importer_);
  }

  void ChooseFormat(const Knobs& knobs, const nuke::Element& root) {
    Project& project = importer_.project;
    std::optional<Format> format = ReadFormat(knobs);
    if (!format) format = root_format_;
    if (format && format->pixel_aspect != 1) project.pixel_aspect = format->pixel_aspect;
    const std::optional<Size> drawn_on = GuessSize(root);
    project.size = importer_.options.size.value_or(format ? format->size
                                                          : drawn_on.value_or(kNukeDefaultSize));
    if (!format && !importer_.options.size) {
      importer_.notes.Add(
          fmt::format("the file has no image size, so {}x{} is a guess (see --size)",
                      project.size->width, project.size->height));
    } else if (drawn_on && drawn_on != project.size) {
      importer_.notes.Add(fmt::format("the size is {}x{}, but {} seems drawn on {}x{} (see --size)",
                                      project.size->width, project.size->height, root.name,
                                      drawn_on->width, drawn_on->height));
    }
  }

  Scanner& in_;
  Importer& importer_;
  std::optional<Format> root_format_;
  bool found_roto_ = false;
};

}  // namespace

void ReadNuke(std::string_view text, Importer& importer) {
  Scan(text, [&](Scanner& in) { ScriptReader(in, importer).Read(); });
}

}  // namespace rotofold
