#include "exchange/nuke_tree.h"
#include "project/limits.h"

namespace rotofold::nuke {
namespace {

constexpr int kLayerNode = 1;
constexpr int kShapeNode = 3;
constexpr int kBSplineCurve = 2;

void Skip(Scanner& in, int words) {
  for (int i = 0; i < words; ++i) in.Word();
}

// `S n`, n pairs of time and value, and a constant unless n is 1.
void ReadShortChannel(Scanner& in, Channel& channel) {
  const int count = in.Integer();
  for (int i = 0; i < count; ++i) {
    const double time = in.Number();
    channel.AddKey(time, in.Number(), Interpolation::kSmooth);
  }
  if (count != 1) channel.ticks.constant = in.Number();
}

// `L`, six settings, an expression, whether it is used, a count, the keys and a constant.
void ReadLongChannel(Scanner& in, Channel& channel, Element& element) {
  Skip(in, 7);
  if (in.Integer() != 0) element.Lose(kExpressionLoss);
  for (int count = in.Integer(); count > 0; --count) {
    Skip(in, 1);
    const double time = in.Number();
    const double value = in.Number();
    Skip(in, 4);
    channel.AddKey(time, value, InterpolationOf(in.Integer(), element));
    Skip(in, 1);
  }
  channel.ticks.constant = in.Number();
}

std::optional<Channel> TakeChannel(Scanner& in, Element& element) {
  Channel channel;
  if (in.Take("S")) {
    ReadShortChannel(in, channel);
  } else if (in.Take("L")) {
    ReadLongChannel(in, channel, element);
  } else {
    return {};
  }
  channel.SortKeys();
  return channel;
}

Channel ReadChannel(Scanner& in, Element& element) {
  std::optional<Channel> channel = TakeChannel(in, element);
  if (!channel) throw Error("expected a curve, which starts with S or L");
  return std::move(*channel);
}

void ReadAttributes(Scanner& in, Attributes& attributes, Element& element) {
  for (int count = in.Integer(); count > 0; --count) {
    Channel& channel = attributes[in.Text()];
    channel = ReadChannel(in, element);
  }
}

void ReadTransform(Scanner& in, Element& element) {
  constexpr std::array<int, 8> kSlots = {
      kTranslation, kTranslation + 1, kRotation + 2, kScale, kScale + 1, kSkew, kPivot, kPivot + 1};
  Skip(in, 2);
  element.transform.resize(kSkew + 1);
  for (const int slot : kSlots) element.transform[slot] = ReadChannel(in, element);
  while (TakeChannel(in, element)) element.Lose("an unknown part of the transform is left out");
}

void ReadSpline(Scanner& in, Element& shape) {
  Spline& spline = shape.splines.emplace_back();
  int dimensions = 2;
  in.Text();
  in.Expect('{');
  while (!in.Take('}')) {
    if (in.Take("Type:")) {
      shape.basis = in.Integer() == kBSplineCurve ? Basis::kBSpline : Basis::kBezier;
    } else if (in.Take("Flag:")) {
      spline.flags = in.Integer();
    } else if (in.Take("Dim:")) {
      dimensions = in.Integer();
    } else if (in.Take("NumOfPoints:")) {
      for (int count = in.Integer(); count > 0; --count) {
        Point& point = spline.points.emplace_back();
        Skip(in, 1);
        point.x = ReadChannel(in, shape);
        point.y = ReadChannel(in, shape);
        for (int i = 2; i < dimensions; ++i) ReadChannel(in, shape);
        ReadAttributes(in, point.attributes, shape);
      }
    } else {
      in.SkipItem();
    }
  }
}

// The block after a node's name, which for a shape holds one more, its CurveGroup.
void ReadFields(Scanner& in, Element& element) {
  in.Expect('{');
  for (int depth = 1; depth > 0;) {
    if (in.Take('}')) {
      --depth;
    } else if (depth == 1 && in.Take("Flag:")) {
      element.flags = in.Integer();
    } else if (in.Take("NodeType:")) {
      const int type = in.Integer();
      if (type == kShapeNode) {
        element.kind = Element::Kind::kShape;
      } else if (type != kLayerNode) {
        element.kind = Element::Kind::kPaintStroke;
        return in.SkipRest();
      }
    } else if (in.Take("CurveGroup:")) {
      in.Text();
      in.Expect('{');
      ++depth;
    } else if (in.Take("Transform:")) {
      ReadTransform(in, element);
    } else if (in.Take("CubicCurve:")) {
      ReadSpline(in, element);
    } else if (in.Take("NumOfAttributes:")) {
      ReadAttributes(in, element.attributes, element);
    } else {
      in.SkipItem();
    }
  }
}

Element ReadNode(Scanner& in, int depth) {
  if (depth >= kMaxLayerDepth) throw Error("layers nest over {} deep", kMaxLayerDepth);
  Element element;
  in.Expect('{');
  while (!in.Take('}')) {
    if (in.Take("NodeName:")) {
      element.name = in.Text();
      ReadFields(in, element);
    } else if (in.Take("Node:")) {
      element.children.push_back(ReadNode(in, depth + 1));
    } else {
      in.SkipItem();
    }
  }
  return element;
}

}  // namespace

Element ParseAnimTree(Scanner& scanner) {
  scanner.Text();
  Element tree = ReadNode(scanner, 0);
  return tree.children.empty() ? Element() : std::move(tree.children[0]);
}

}  // namespace rotofold::nuke
