#include "exchange/scanner.h"
#include "exchange/track.h"

namespace rotofold {
namespace {

constexpr Size kAssumedSize = {1920, 1080};

// A line is a keyword and its values.
class ShakeReader {
 public:
  ShakeReader(Scanner& in, Importer& importer) : in_(in), importer_(importer) {}

  void Read() {
    if (!in_.Take("shake_shape_data")) throw Error("a Shake file starts with shake_shape_data");
    SkipTo("num_shapes");
    for (int count = in_.Integer(); count > 0; --count) ReadShape();
    if (!in_.AtEnd()) throw Error("there is more here than num_shapes and num_key_times announce");
  }

 private:
  void SkipTo(std::string_view keyword) {
    while (!in_.Take(keyword)) in_.RestOfLine();
  }

  void ReadShape() {
    Shape shape = {.id = importer_.NewId()};
    SkipTo("shape_name");
    shape.name = in_.RestOfLine();
    while (!in_.Take("num_key_times")) {
      if (in_.Take("closed")) {
        shape.topology.closed = in_.Integer() != 0;
      } else if (in_.Take("visible")) {
        shape.visible = in_.Integer() != 0;
      } else if (in_.Take("locked")) {
        shape.locked = in_.Integer() != 0;
      } else if (in_.Take("num_vertices")) {
        shape.topology.num_points = in_.Integer();
      } else if (!in_.Take("parent_name")) {
        in_.RestOfLine();
      } else if (!in_.RestOfLine().empty()) {
        importer_.notes.Add("links to a parent shape are left out", shape.name);
      }
    }
    Track<Outline> outline;
    Channel value = {{1}};
    for (int count = in_.Integer(); count > 0; --count) ReadKey(shape.topology, outline, value);
    if (outline.ticks.keys.empty() || shape.topology.num_points < 1) {
      return importer_.notes.Add("shapes without points are left out", shape.name);
    }
    outline.SortKeys();
    value.SortKeys();
    KeyOutline(outline, shape.name, shape, importer_);
    Timing timing;
    timing.AddIfMoving(value);
    shape.value = KeyNumber(timing, [&](int frame) { return value.At(frame); }, importer_);
    importer_.project.shapes.push_back(std::move(shape));
  }

  void ReadKey(const Topology& topology, Track<Outline>& track, Channel& value) {
    SkipTo("key_time");
    const double time = in_.Number();
    while (!in_.Take("vertex_data")) {
      if (in_.Take("color_a")) value.AddKey(time, in_.Number(), Interpolation::kLinear);
      in_.RestOfLine();
    }
    const auto read_control = [&] {
      const double x = in_.Number();
      return Vec2{x, importer_.project.size->height - in_.Number()};
    };
    Outline outline;
    for (int point = 0; point < topology.num_points; ++point) {
      for (int i = 0; i < 3; ++i) outline.controls.push_back(read_control());
      for (int i = 0; i < 3; ++i) {
        outline.feather.push_back(read_control() - outline.controls[3 * point + i]);
      }
    }
    if (!in_.RestOfLine().empty()) throw Error("vertex_data is longer than num_vertices announces");
    track.AddKey(time, std::move(outline), Interpolation::kLinear);
  }

  Scanner& in_;
  Importer& importer_;
};

}  // namespace

void ReadShake(std::string_view text, Importer& importer) {
  importer.project.size = importer.options.size.value_or(kAssumedSize);
  if (!importer.options.size) {
    importer.notes.Add("the file has no image size, so 1920x1080 is a guess (see --size)");
  }
  Scan(text, [&](Scanner& in) { ShakeReader(in, importer).Read(); });
}

}  // namespace rotofold
