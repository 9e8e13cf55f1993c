#include <fmt/core.h>

#include "exchange/delivery.h"

namespace rotofold {
namespace {

// In the order of BlendMode.
constexpr std::array kPaintModes = {"Merge", "Subtract", "Multiply", "Maximum", "Invert"};
constexpr int kNodeSpacing = 110;

// Names have no control characters by now.
std::string LuaString(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return quoted + '"';
}

// A tool's name is an identifier. The number keeps it apart from other tools and Lua's keywords.
std::string ToolName(std::string name, size_t number) {
  std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '_');
  const bool starts_well = !name.empty() && std::isalpha(name[0]);
  return fmt::format("{}{}_{}", starts_well ? "" : "Shape", name, number);
}

std::string Polyline(const Shape& shape, const Outline& outline, Size size) {
  const auto pair = [&](const char* prefix, Vec2 offset) {
    return fmt::format("{0}X = {1}, {0}Y = {2}", prefix, Decimal(offset.x / size.width, 9),
                       Decimal(-offset.y / size.height, 9));
  };
  const Vec2 center = {size.width / 2.0, size.height / 2.0};
  std::string text = fmt::format("Polyline {{ Closed = {}, Points = {{\n", shape.topology.closed);
  for (size_t i = 0; i < outline.controls.size(); i += 3) {
    const Vec2 point = outline.controls[i];
    text += fmt::format("\t\t\t\t\t{{ {}, {}, {} }},\n", pair("", point - center),
                        pair("L", outline.controls[i + kInHandle] - point),
                        pair("R", outline.controls[i + kOutHandle] - point));
  }
  return text + "\t\t\t\t} }";
}

// A mask tool, and a spline tool for each of its inputs that is animated.
class MaskWriter {
 public:
  explicit MaskWriter(std::string name) : name_(std::move(name)) {}

  void Value(std::string_view input, std::string_view value) {
    inputs_ += fmt::format("\t\t\t\t{} = Input {{ Value = {}, }},\n", input, value);
  }

  void Link(std::string_view input, std::string_view tool, std::string_view output) {
    inputs_ += fmt::format("\t\t\t\t{} = Input {{ SourceOp = \"{}\", Source = \"{}\", }},\n", input,
                           tool, output);
  }

  void Number(std::string_view input, const Animated<double>& number, double scale) {
    if (number.keys.empty()) return Value(input, Decimal(scale * number.constant, 9));
    std::string keys;
    for (const Key<double>& key : number.keys) {
      keys += fmt::format("\t\t\t\t[{}] = {{ {}, Flags = {{ Linear = true }} }},\n", key.frame,
                          Decimal(scale * key.value, 9));
    }
    Spline(input, keys);
  }

  // The number before the flags counts the keys. Fusion blends the outlines along it.
  void Outlines(const Shape& shape, Size size) {
    std::string keys;
    for (int count = 0; const ShapeKey& key : shape.keys) {
      keys += fmt::format(
          "\t\t\t\t[{}] = {{ {}, Flags = {{ Linear = true, LockedY = true }}, Value = {} }},\n",
          key.frame, count++, Polyline(shape, key.value, size));
    }
    Spline("Polyline", keys);
  }

  std::string Finish(bool enabled, size_t column) const {
    return fmt::format(
        "\t\t{} = PolylineMask {{\n\t\t\tNameSet = true,\n\t\t\tPassThrough = {},\n"
        "\t\t\tDrawMode = \"ModifyOnly\",\n\t\t\tInputs = {{\n{}\t\t\t}},\n"
        "\t\t\tViewInfo = OperatorInfo {{ Pos = {{ {}, 0 }} }},\n\t\t}},\n{}",
        name_, !enabled, inputs_, column * kNodeSpacing, splines_);
  }

 private:
  void Spline(std::string_view input, std::string_view keys) {
    const std::string tool = name_ + std::string(input);
    Link(input, tool, "Value");
    splines_ += fmt::format(
        "\t\t{} = BezierSpline {{\n\t\t\tNameSet = true,\n\t\t\tKeyFrames = "
        "{{\n{}\t\t\t}}\n\t\t}},\n",
        tool, keys);
  }

  std::string name_;
  std::string inputs_;
  std::string splines_;
};

void PutEdge(const Shape& shape, Size size, MaskWriter& mask, Notes& notes) {
  if (!shape.topology.closed) {
    mask.Value("Solid", "0");
    mask.Number("BorderWidth", shape.width, 1.0 / size.width);
  }
  if (shape.feather != Animated<double>{0}) {
    // A blur is centred on the edge, so the edge moves to the middle of the feather.
    const double half = 0.5 / size.width;
    mask.Number("SoftEdge", shape.feather, std::copysign(half, shape.feather.At(0)));
    if (shape.topology.closed) mask.Number("BorderWidth", shape.feather, half);
    notes.Add("feather became a soft edge of about its width", shape.name);
  }
  const Outline& first = shape.keys[0].value;
  if (!first.feather.empty()) notes.Add("the feather of single points is left out", shape.name);
  if (!first.widths.empty()) notes.Add("a stroke's taper is left out", shape.name);
}

}  // namespace

// A chain of masks, each the effect mask of the next.
std::string WriteFusion(Delivery& delivery) {
  const Project& project = delivery.project;
  const Size size = *project.size;
  std::string text = "{\n\tTools = ordered() {\n";
  std::string previous;
  bool painted = false;
  for (size_t i = 0; i < project.shapes.size(); ++i) {
    const Shape& shape = project.shapes[i];
    const std::string name = ToolName(shape.name, i + 1);
    MaskWriter mask(name);
    mask.Value("Comments", LuaString(shape.name));
    mask.Value("MaskWidth", std::to_string(size.width));
    mask.Value("MaskHeight", std::to_string(size.height));
    mask.Value("PixelAspect", "{ " + Decimal(*project.pixel_aspect, 6) + ", 1 }");
    mask.Value("ClippingMode", R"(FuID { "None" })");
    mask.Value("PaintMode",
               fmt::format("FuID {{ \"{}\" }}", kPaintModes[static_cast<int>(shape.blend)]));
    mask.Value("Invert", shape.invert ? "1" : "0");
    mask.Number("Level", shape.opacity, 1);
    PutEdge(shape, size, mask, delivery.notes);
    mask.Outlines(shape, size);
    if (!previous.empty()) mask.Link("EffectMask", previous, "Mask");
    // With nothing beneath it, Fusion would paint a mask whatever its mode.
    const bool cuts = shape.blend == BlendMode::kSubtract || shape.blend == BlendMode::kIntersect;
    painted = painted || (shape.visible && !cuts);
    text += mask.Finish(shape.visible && painted, i);
    previous = name;
  }
  return text + fmt::format("\t}},\n\tActiveTool = \"{}\"\n}}\n", previous);
}

}  // namespace rotofold
