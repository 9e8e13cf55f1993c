#include <fmt/format.h>

#include "base/error.h"
#include "base/file.h"
#include "base/parallel.h"
#include "project/file.h"
#include "project/json_text.h"
#include "project/json_writer.h"
#include "project/limits.h"
#include "project/plate_path.h"
#include "project/spelling.h"
#include "project/validate.h"

namespace rotofold {
namespace {

// Spells the document's types. For diffs, the file has a line for each field, each point of a key
// and each solved frame.
class Writer : public JsonWriter {
 public:
  using JsonWriter::JsonWriter;

  template <typename T>
  void Field(std::string_view name, const T& value) {
    Name(name);
    Write(value);
  }

  // Writes each field that it is called with, unless it has its default.
  auto ChangedFields() {
    return [this](std::string_view name, const auto& value, const auto& standard) {
      if (value != standard) Field(name, value);
    };
  }

  template <typename T, typename WriteValue>
  void Keys(const std::vector<Key<T>>& keys, const WriteValue& write_value) {
    Name("keys");
    List(keys, Layout::kLines, [&](const Key<T>& key) {
      Group("{}", Layout::kOneLine, [&] {
        Field("frame", key.frame);
        ChangedFields()("interpolation", key.interpolation, Interpolation::kLinear);
        write_value(key.value);
      });
    });
  }

  void Controls(std::string_view name, const Topology& topology, std::span<const Vec2> controls,
                Layout layout) {
    Name(name);
    Group("[]", layout, [&] {
      for (size_t i = 0; i < controls.size(); i += topology.ControlsPerPoint()) {
        StartItem();
        List(controls.subspan(i, topology.ControlsPerPoint()), Layout::kOneLine, [&](Vec2 control) {
          Write(control.x);
          Raw(", ");
          Write(control.y);
        });
      }
    });
  }

 private:
  void Write(double number) { Number(number); }
  void Write(std::integral auto value) { Raw(fmt::to_string(value)); }
  void Write(const std::string& text) { Raw(JsonString(text)); }
  void Write(Size size) { Write(std::array{size.width, size.height}); }
  void Write(FrameRange range) { Write(std::array{range.first, range.last}); }
  void Write(const Homography& transform) { Write(transform.m); }

  template <typename T>
    requires std::is_enum_v<T>
  void Write(T value) {
    Write(std::string(Spellings(value)[static_cast<size_t>(value)]));
  }

  void Write(const std::ranges::range auto& items) {
    List(items, Layout::kOneLine, [&](const auto& item) { Write(item); });
  }

  template <typename T>
  void Write(const std::optional<T>& value) {
    Write(*value);
  }

  template <typename T>
  void Write(const Animated<T>& animated) {
    if (animated.keys.empty()) return Write(animated.constant);
    Group("{}", Layout::kOneLine, [&] {
      Field("constant", animated.constant);
      Keys(animated.keys, [&](const T& value) { Field("value", value); });
    });
  }
};

using Layout = Writer::Layout;

void WriteOutline(Writer& out, const Topology& topology, const Outline& outline, Layout layout) {
  out.Controls("points", topology, outline.controls, layout);
  if (!outline.feather.empty()) out.Controls("feather", topology, outline.feather, layout);
  if (!outline.widths.empty()) out.Field("widths", outline.widths);
}

void WriteGap(Writer& out, const Topology& topology, const SolvedGap& gap) {
  out.Group("{}", Layout::kOneLine, [&] {
    out.Field("first", gap.first);
    out.Field("inputs", fmt::format("{:016x}", gap.inputs));
    out.Name("frames");
    out.List(*gap.frames, Layout::kLines, [&](const SolvedFrame& frame) {
      out.Group("{}", Layout::kOneLine, [&] {
        WriteOutline(out, topology, frame.outline, Layout::kOneLine);
        if (!frame.doubt.empty()) out.Field("doubt", frame.doubt);
      });
    });
  });
}

// Footage or a guide.
void WritePlate(Writer& out, const char* name, const char* absolute_name,
                const std::filesystem::path& plate, const std::filesystem::path& project) {
  if (plate.empty()) return;
  const StoredPlate stored = StorePlate(plate, project);
  const auto is_text = [](const std::string& path) { return ValidUtf8(path) == path; };
  if (!is_text(stored.relative)) throw Error("{}: the path is not UTF-8", name);
  out.Field(name, stored.relative.string());
  if (!stored.absolute.empty() && is_text(stored.absolute)) {
    out.Field(absolute_name, stored.absolute.string());
  }
}

std::string FormatShape(const Shape& shape, const std::filesystem::path& project) {
  const Shape standard;
  Writer out(/*depth=*/2);
  out.Group("{}", Layout::kLines, [&] {
    out.Field("name", shape.name);
    out.Field("closed", shape.topology.closed);
    VisitShapeFields(out.ChangedFields(), shape, standard);
    WritePlate(out, "guide", "guide_absolute", shape.settings.guide, project);
    out.Keys(shape.keys, [&](const Outline& outline) {
      WriteOutline(out, shape.topology, outline, Layout::kLines);
    });
    if (shape.solution.empty()) return;
    out.Name("solution");
    out.List(shape.solution, Layout::kLines,
             [&](const SolvedGap& gap) { WriteGap(out, shape.topology, gap); });
  });
  return out.Finish();
}

std::string FormatValid(const Project& project, const std::filesystem::path& path) {
  std::vector<std::string> shapes(project.shapes.size());
  ParallelFor(static_cast<int>(shapes.size()),
              [&](int i) { shapes[i] = FormatShape(project.shapes[i], path); });
  const Project standard;
  const Layer standard_layer;
  Writer out;
  out.Group("{}", Layout::kLines, [&] {
    out.Field("format", std::string("rotofold"));
    out.Field("version", kFormatVersion);
    WritePlate(out, "plate", "plate_absolute", project.plate, path);
    VisitShotFields(out.ChangedFields(), project, standard);
    if (!project.layers.empty()) {
      out.Name("layers");
      out.List(project.layers, Layout::kLines, [&](const Layer& layer) {
        out.Group("{}", Layout::kLines,
                  [&] { VisitLayerFields(out.ChangedFields(), layer, standard_layer); });
      });
    }
    out.Name("shapes");
    out.List(shapes, Layout::kLines, [&](const std::string& shape) { out.Raw(shape); });
  });
  out.Raw("\n");
  return out.Finish();
}

}  // namespace

std::string FormatProject(const Project& project, const std::filesystem::path& path) {
  try {
    Validate(project);
    std::string text = FormatValid(project, path);
    if (text.size() > kMaxProjectBytes) {
      throw Error("{} bytes is over the limit of {}", text.size(), kMaxProjectBytes);
    }
    return text;
  } catch (const Error& error) {
    throw Error("{}: cannot save: {}", path.string(), error.what());
  }
}

void SaveProject(const Project& project, const std::filesystem::path& path) {
  WriteFile(path, FormatProject(project, path));
}

}  // namespace rotofold
