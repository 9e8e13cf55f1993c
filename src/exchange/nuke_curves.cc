#include "exchange/nuke_tree.h"
#include "project/limits.h"

namespace rotofold::nuke {
namespace {

// Present in `px` and `tx` blocks, whose keys have no times of their own.
using SharedTimes = std::optional<std::vector<double>>;

struct Record {
  double value = 0;
  Interpolation interpolation = Interpolation::kSmooth;
};

class CurvesParser {
 public:
  CurvesParser(Scanner& scanner, Importer& importer) : in_(scanner), importer_(importer) {}

  Element Parse() {
    in_.Expect('{');
    while (!in_.TakeBlock("n")) {
      if (in_.Take('}')) return {};
      in_.SkipItem();
    }
    Element root;
    if (in_.TakeBlock("layer")) ReadLayer(root, 1);
    return root;
  }

 private:
  void ReadLayer(Element& layer, int depth) {
    if (depth >= kMaxLayerDepth) throw Error("layers nest over {} deep", kMaxLayerDepth);
    layer.name = in_.Text();
    while (!in_.Take('}')) {
      if (in_.TakeBlock("layer")) {
        ReadLayer(layer.children.emplace_back(), depth + 1);
      } else if (in_.TakeBlock("curvegroup")) {
        ReadShape(layer.children.emplace_back());
      } else if (in_.TakeBlock("cubiccurve")) {
        layer.children.push_back({Element::Kind::kPaintStroke, in_.Text()});
        in_.SkipRest();
      } else {
        ReadProperty(layer);
      }
    }
  }

  void ReadShape(Element& shape) {
    element_ = &shape;
    shape.kind = Element::Kind::kShape;
    shape.name = in_.Text();
    shape.flags = in_.Integer();
    if (in_.Take("bspline")) {
      shape.basis = Basis::kBSpline;
    } else if (!in_.Take("bezier")) {
      shape.kind = Element::Kind::kPaintStroke;
      return in_.SkipRest();
    }
    in_.Expect('{');
    while (!in_.Take('}')) {
      if (in_.TakeBlock("cc")) {
        ReadSpline(shape.splines.emplace_back());
      } else if (!in_.Take("idem")) {
        SkipUnknown();
      }
    }
    while (!in_.Take('}')) ReadProperty(shape);
  }

  void ReadProperty(Element& element) {
    element_ = &element;
    SharedTimes times;
    if (in_.TakeBlock("f")) {
      element.flags = ReadFlags();
    } else if (in_.TakeBlock("a")) {
      ReadAttributes(element.attributes);
    } else if (TakeTimedBlock("t", "tx", times)) {
      while (!in_.Take('}')) element.transform.push_back(ReadChannel(times));
    } else {
      SkipUnknown();
    }
  }

  void SkipUnknown() {
    element_->Lose("data of an unknown kind, such as stereo views, is left out");
    in_.SkipItem();
  }

  int ReadFlags() {
    const int flags = in_.Integer();
    in_.Expect('}');
    return flags;
  }

  bool TakeTimedBlock(std::string_view own, std::string_view shared, SharedTimes& times) {
    if (in_.TakeBlock(own)) return true;
    if (!in_.TakeBlock(shared)) return false;
    times.emplace();
    if (!in_.Take('{')) {
      times->push_back(in_.Number());
      return true;
    }
    while (!in_.Take('}')) times->push_back(in_.Number());
    return true;
  }

  void ReadAttributes(Attributes& attributes) {
    while (!in_.Take('}')) {
      Channel& channel = attributes[in_.Text()];
      channel = ReadChannel({});
    }
  }

  void ReadSpline(Spline& spline) {
    while (!in_.Take('}')) {
      SharedTimes times;
      if (in_.TakeBlock("f")) {
        spline.flags = ReadFlags();
      } else if (TakeTimedBlock("p", "px", times)) {
        for (const double time : times.value_or(std::vector<double>())) {
          spline.times.AddKey(time, 0, Interpolation::kSmooth);
        }
        while (!in_.Take('}')) spline.points.push_back(ReadPoint(times));
      } else {
        SkipUnknown();
      }
      if (spline.points.size() > 3 * size_t{kMaxShapePoints}) {
        throw Error("a shape has over {} points", kMaxShapePoints);
      }
    }
  }

  Point ReadPoint(const SharedTimes& times) {
    importer_.Spend(sizeof(Point) / 8.0);
    Point point;
    in_.Expect('{');
    if (in_.TakeBlock("a")) ReadAttributes(point.attributes);
    if (in_.Peek() != '}') point.x = ReadChannel(times);
    if (in_.Peek() != '}') point.y = ReadChannel(times);
    in_.SkipRest();
    return point;
  }

  Channel ReadChannel(const SharedTimes& times, int depth = 0) {
    Channel channel;
    if (!in_.Take('{')) {
      channel.ticks.constant = in_.Number();
      return channel;
    }
    if (depth > 4) throw Error("a curve is wrapped too many times");
    if (in_.TakeBlock("f")) {
      ReadFlags();
      if (in_.Peek() != '}') channel = ReadChannel(times, depth + 1);
      in_.Expect('}');
    } else if (in_.Take('=') || in_.Peek() == '"') {
      element_->Lose(kExpressionLoss);
      channel = ReadLastItem(times, depth);
    } else if (in_.Take("v")) {
      element_->Lose("of several stereo views, one is kept");
      channel = ReadLastItem(times, depth);
    } else if (in_.Take("r")) {
      in_.Expect('{');
      while (!in_.Take('}')) ReadRun(channel);
      in_.Expect('}');
    } else if (times) {
      ReadRecords(*times, channel);
    } else {
      while (!in_.Take('}')) ReadKey(channel);
    }
    channel.SortKeys();
    return channel;
  }

  // An expression may hold anything, so the channel inside it is known only by coming last.
  Channel ReadLastItem(const SharedTimes& times, int depth) {
    Scanner last = in_;
    while (in_.Peek() != '}') {
      last = in_;
      in_.SkipItem();
    }
    const Scanner end = in_;
    Channel channel;
    if (last.Peek() == '{' || ParseNumber(Scanner(last).Word())) {
      in_ = last;
      channel = ReadChannel(times, depth + 1);
    }
    in_ = end;
    in_.Expect('}');
    return channel;
  }

  // A value, its tangents and its interpolation, up to the closing brace. Stored tangents are left
  // over from earlier edits, and Nuke computes its own.
  Record ReadRestOfRecord() {
    Record record = {in_.Number()};
    const int tangents = in_.Take("-") ? 0 : 4;
    for (int i = 0; i < tangents && in_.Peek() != '}'; ++i) in_.Word();
    if (in_.Peek() != '}') record.interpolation = InterpolationOf(in_.Integer(), *element_);
    in_.SkipRest();
    return record;
  }

  // Returns the key's time.
  double ReadKey(Channel& channel) {
    in_.Expect('{');
    const double time = in_.Number();
    Record record;
    if (!in_.Take('}')) {
      record = ReadRestOfRecord();
    } else if (!channel.ticks.keys.empty()) {
      record = {channel.ticks.keys.back().value, channel.ticks.keys.back().interpolation};
    }
    channel.AddKey(time, record.value, record.interpolation);
    return time;
  }

  void ReadRun(Channel& channel) {
    in_.Expect('{');
    const double time = ReadKey(channel);
    const Key<double> key = channel.ticks.keys.back();
    const int count = ReadCount();
    for (int i = 1; i < count; ++i) channel.AddKey(time + i, key.value, key.interpolation);
    in_.Expect('}');
  }

  int ReadCount() {
    const int count = in_.Integer();
    if (count < 1) throw Error("a key cannot repeat {} times", count);
    importer_.Spend(3.0 * count);
    return count;
  }

  void ReadRecords(const std::vector<double>& times, Channel& channel) {
    const auto read = [&] { return in_.Take('{') ? ReadRestOfRecord() : Record{in_.Number()}; };
    size_t count = 0;
    while (!in_.Take('}')) {
      const bool repeats = in_.TakeBlock("x");
      const size_t end = count + (repeats ? ReadCount() : 1);
      const Record record = read();
      if (repeats) in_.Expect('}');
      for (; count < std::min(end, times.size()); ++count) {
        channel.AddKey(times[count], record.value, record.interpolation);
      }
      count = end;
    }
    if (count > 1 && count != times.size()) {
      throw Error("a curve has {} values for {} key times", count, times.size());
    }
  }

  Scanner& in_;
  Importer& importer_;
  Element* element_ = nullptr;  // The one being read.
};

}  // namespace

Interpolation InterpolationOf(int word, Element& element) {
  const int type = word & 0xFF;
  if (type >= kFirstUnknownKey) element.Lose("keys with their own tangents became smooth keys");
  if (type == kHoldKey) return Interpolation::kHold;
  return type == kLinearKey ? Interpolation::kLinear : Interpolation::kSmooth;
}

Element ParseCurves(Scanner& scanner, Importer& importer) {
  return CurvesParser(scanner, importer).Parse();
}

}  // namespace rotofold::nuke
