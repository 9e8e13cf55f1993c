#include <bit>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "exchange/delivery.h"
#include "exchange/nuke_tree.h"

namespace rotofold {
namespace {

using namespace nuke;

constexpr int kDefaultExtrapolation = 256;

// Quoted unless it is a plain word, with all that Tcl would act on escaped.
std::string Name(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return c < 128 && (std::isalnum(c) || c == '_'); };
  if (name.empty()) return "unnamed";
  if (std::ranges::all_of(name, is_plain)) return std::string(name);
  std::string quoted = "\"";
  for (const char c : name) {
    if (std::string_view(R"("'\{}[]$)").find(c) != std::string_view::npos) quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

// One of a spline's points: y up, in Nuke's order, and a handle as an offset from its vertex.
Vec2 NukePoint(const Topology& topology, const Outline& outline, int index, bool feather,
               double height) {
  const int stride = topology.ControlsPerPoint();
  const int vertex = index - index % stride;
  const int control = stride == 1 ? index : vertex + std::array{1, 0, 2}[index % 3];
  Vec2 point = feather ? outline.feather[control] : Vec2{0, -height} + outline.controls[control];
  if (control != vertex) {
    point = outline.controls[control] - outline.controls[vertex];
    if (feather) point += outline.feather[control] - outline.feather[vertex];
  }
  return {point.x, -point.y};
}

class CurvesWriter {
 public:
  explicit CurvesWriter(Delivery& delivery)
      : project_(delivery.project),
        notes_(delivery.notes),
        center_{project_.size->width / 2.0, project_.size->height / 2.0},
        // Nuke blurs a shape that asks for it at once, so none asks unless the artist has chosen.
        chooses_blur_(!std::ranges::all_of(project_.shapes, &Shape::motion_blur)) {}

  std::string Write() {
    text_ = "{{{v x3f99999a}\n  {f 0}\n  {n";
    Enter({.name = "Root"});
    WalkTree(project_, Stacking::kTopFirst,
             {[&](const Layer& layer) { Enter(layer); }, [&](const Shape& shape) { Put(shape); },
              [&] { Leave(); }});
    Leave();
    return std::move(text_) + "}}}";
  }

 private:
  void Line(int indent, std::string_view start) {
    text_.append("\n").append(depth_ + indent, ' ').append(start);
  }

  // As Nuke writes them: exact, and the same in any locale.
  void Number(double number) {
    const auto single = static_cast<float>(number);
    if (text_.back() != '{' && text_.back() != ' ') text_ += ' ';
    if (single == 0 || single == 1) {
      text_ += single == 0 ? '0' : '1';
    } else {
      std::array<char, 9> hex = {};
      fmt::format_to(hex.data(), FMT_COMPILE("x{:08x}"), std::bit_cast<std::uint32_t>(single));
      text_.append(hex.data(), hex.size());
    }
  }

  void Open() { text_ += text_.back() == '{' || text_.back() == ' ' ? "{" : " {"; }

  // The slopes are those of the curve itself, so Nuke agrees whether or not it computes its own.
  void Curve(const Animated<double>& curve, bool own_times) {
    const auto is_still = [&](const Key<double>& key) {
      return static_cast<float>(key.value) == static_cast<float>(curve.keys[0].value);
    };
    if (std::ranges::all_of(curve.keys, is_still)) return Number(curve.At(0));
    constexpr double kStep = 1.0 / (1 << 20);
    Open();
    bool held = false;
    for (const Key<double>& key : curve.keys) {
      Open();
      if (own_times) Number(key.frame);
      Number(key.value);
      Number(held ? 0 : (key.value - curve.At(key.frame - kStep)) / kStep);
      Number(1);
      Number((curve.At(key.frame + kStep) - key.value) / kStep);
      Number(1);
      held = key.interpolation == Interpolation::kHold;
      if (key.interpolation != Interpolation::kSmooth) {
        text_.append(" ").append(
            std::to_string(kDefaultExtrapolation + (held ? kHoldKey : kLinearKey)));
      }
      text_ += '}';
    }
    text_ += '}';
  }

  template <typename T, typename Pick>
  void CurveOf(const std::vector<Key<T>>& keys, bool own_times, const Pick& pick) {
    scratch_.keys.clear();
    for (const Key<T>& key : keys) {
      scratch_.keys.push_back({key.frame, pick(key.value), key.interpolation});
    }
    Curve(scratch_, own_times);
  }

  template <typename T>
  void Times(const std::vector<Key<T>>& keys) {
    if (keys.size() > 1) Open();
    for (const Key<T>& key : keys) Number(key.frame);
    if (keys.size() > 1) text_ += '}';
  }

  void Attribute(std::string_view name, const Animated<double>& value, double standard) {
    if (value == Animated<double>{standard}) return;
    text_.append(" ").append(name);
    Curve(value, /*own_times=*/true);
  }

  // A track goes into the extra matrix, as those of Nuke's planar tracker do.
  void Transform(const Animated<Homography>& transform) {
    std::vector<Key<Homography>> keys = transform.keys;
    if (keys.empty()) keys.push_back({project_.frames->first, transform.constant});
    for (Key<Homography>& key : keys) key.value = Flipped(key.value, 2 * center_.y);
    const bool identity = transform == Animated<Homography>();
    Line(1, identity ? "{t" : "{tx");
    if (!identity) Times(keys);
    Number(center_.x);
    Number(center_.y);
    for (int slot = 2; slot < kNumSlots && !identity; ++slot) {
      const auto element = std::ranges::find(kMatrixIndex, slot - kMatrixSlot);
      if (element == kMatrixIndex.end()) {
        Number(SlotDefault(slot));
        continue;
      }
      Line(2, "");
      CurveOf(keys, /*own_times=*/false,
              [&](const Homography& h) { return h.m[element - kMatrixIndex.begin()]; });
    }
    text_ += '}';
  }

  void Enter(const Layer& layer) {
    ++depth_;
    Line(0, "{layer " + Name(layer.name));
    Line(1, fmt::format("{{f {}}}", kRenderableFlag | (layer.locked ? kLockedFlag : 0)));
    Transform(layer.transform);
    Line(1, layer.visible ? "{a}" : "{a vis 0}");
  }

  void Leave() {
    text_ += '}';
    --depth_;
  }

  void PointAttributes(const Shape& shape, int index) {
    if (shape.topology.basis == Basis::kBSpline) {
      text_ += "{a t 1 rp 1 te x40800000}";
    } else if (!shape.topology.closed && index % 3 == 1) {
      text_ += "{a osw";
      CurveOf(shape.keys, /*own_times=*/true,
              [&](const Outline& o) { return o.widths.empty() ? 1 : o.widths[index / 3]; });
      text_ += " osf 0}";
    }
  }

  void PutSpline(const Shape& shape, bool feather) {
    const int open = shape.topology.closed ? 0 : kOpenFlag | kOpenSplineFlag;
    text_ += "{cc";
    Line(4, fmt::format("{{f {}}}", kRelativeTangentsFlag | open));
    Line(4, "{px");
    Times(shape.keys);
    for (int index = 0; index < shape.topology.NumControls(); ++index) {
      Line(5, "{");
      if (!feather) PointAttributes(shape, index);
      for (const auto axis : {&Vec2::x, &Vec2::y}) {
        CurveOf(shape.keys, /*own_times=*/false, [&](const Outline& outline) {
          return NukePoint(shape.topology, outline, index, feather, 2 * center_.y).*axis;
        });
      }
      text_ += '}';
    }
    text_ += "}}";
  }

  // A black shape cuts a hole without going below zero, as minus would. Intersecting is cutting
  // away the outside.
  void PutBlend(const Shape& shape) {
    const bool intersects = shape.blend == BlendMode::kIntersect;
    const bool cuts = intersects || shape.blend == BlendMode::kSubtract;
    for (const char* channel : {"r", "g", "b", "a"}) {
      Attribute(channel, cuts ? Animated<double>{0} : shape.value, 1);
    }
    Attribute("opc", shape.opacity, 1);
    Attribute("inv", {shape.invert != intersects ? 1.0 : 0.0}, 0);
    if (shape.blend == BlendMode::kMax) Attribute("bm", {kMax}, kOver);
    if (shape.blend == BlendMode::kDifference) Attribute("bm", {kDifference}, kOver);
  }

  // With one end, both numbers get it, since readers disagree on which of them counts.
  void PutLifetime(const Shape& shape) {
    const std::optional<int> first = shape.first_frame;
    const std::optional<int> last = shape.last_frame;
    if (!first && !last) return;
    LifetimeType type = first == last ? kOneFrame : kFrameRange;
    if (!first || !last) type = first ? kFromFrame : kUntilFrame;
    text_ += fmt::format(" ltt {} ltn {} ltm {}", int{type}, first ? *first : *last,
                         last ? *last : *first);
  }

  void PutAttributes(const Shape& shape) {
    Line(2, "{a");
    const bool lives = !shape.last_frame || shape.first_frame <= shape.last_frame;
    Attribute("vis", {shape.visible && lives ? 1.0 : 0.0}, 1);
    PutBlend(shape);
    for (int i = 0; i < 3 && shape.color != Shape().color; ++i) {
      Attribute(std::array{"ro", "go", "bo"}[i], {shape.color[i]}, 0);
    }
    if (shape.topology.closed) {
      Attribute("fx", shape.feather, 0);
      Attribute("fy", shape.feather, 0);
    } else {
      Attribute("osw", shape.width, -1);
      Attribute("osf", shape.feather, 0);
    }
    Attribute("ff", {shape.falloff.exponent}, 1);
    Attribute("ft", {static_cast<double>(shape.falloff.profile)}, 0);
    Attribute("mbo", {chooses_blur_ && shape.motion_blur ? 1.0 : 0.0}, 0);
    Attribute("spx", {center_.x}, 0);
    Attribute("spy", {center_.y}, 0);
    PutLifetime(shape);
    text_ += '}';
  }

  void Put(const Shape& shape) {
    const Topology& topology = shape.topology;
    const Outline& first = shape.keys[0].value;
    Line(1, fmt::format("{{curvegroup {} {} {}", Name(shape.name),
                        kRenderableFlag | (shape.locked ? kLockedFlag : 0) |
                            (topology.closed ? 0 : kOpenSplineFlag),
                        topology.basis == Basis::kBezier ? "bezier" : "bspline"));
    Line(2, "{");
    PutSpline(shape, /*feather=*/false);
    Line(3, "");
    if (topology.closed && !first.feather.empty()) {
      PutSpline(shape, /*feather=*/true);
    } else {
      text_ += "idem";
      if (!first.feather.empty()) notes_.Add("a stroke's feather curve is left out", shape.name);
    }
    text_ += '}';
    const Vec2 pivot = BoundingBox(first.controls).Center();
    Line(2, "{tx");
    for (const double number : {1.0 * shape.keys[0].frame, pivot.x, 2 * center_.y - pivot.y}) {
      Number(number);
    }
    text_ += '}';
    PutAttributes(shape);
    text_ += '}';
  }

  const Project& project_;
  Notes& notes_;
  const Vec2 center_;
  const bool chooses_blur_;
  std::string text_;
  int depth_ = 2;
  Animated<double> scratch_;
};

std::string FormatKnob(const Project& project) {
  return fmt::format("format \"{0} {1} 0 0 {0} {1} {2} \"", project.size->width,
                     project.size->height, Decimal(*project.pixel_aspect, 6));
}

std::string RotoNode(Delivery& delivery) {
  return fmt::format(" output alpha\n {}\n curves {}\n name Rotofold1\n}}\n",
                     FormatKnob(delivery.project), CurvesWriter(delivery).Write());
}

}  // namespace

std::string WriteNuke(Delivery& delivery) {
  const Project& project = delivery.project;
  return fmt::format(
      "Root {{\n inputs 0\n first_frame {}\n last_frame {}\n fps {}\n {}\n}}\nRoto {{\n inputs "
      "0\n{}",
      project.frames->first, project.frames->last, Decimal(*project.frame_rate, 6),
      FormatKnob(project), RotoNode(delivery));
}

std::string WriteNukeClipboard(Delivery& delivery) {
  return "set cut_paste_input [stack 0]\npush $cut_paste_input\nRoto {\n" + RotoNode(delivery);
}

}  // namespace rotofold
