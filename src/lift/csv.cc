#include "lift/csv.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "lift/table.h"

namespace rotofold::lift {
namespace {

constexpr std::uintmax_t kMaxBytes = 2'000'000'000;

template <typename Parse>
auto ParseFile(const std::filesystem::path& path, const Parse& parse) {
  std::string bytes = ReadFile(path, kMaxBytes);
  try {
    return parse(DecodeText(std::move(bytes)));
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

// The whole numbers in one column.
class Numbering {
 public:
  Numbering(const Table& table, int column, std::string_view name) {
    for (int row = 0; row < table.values.rows(); ++row) {
      const double value = table.values[row][column];
      if (!numbers_.empty() && numbers_.back() == value) continue;
      try {
        if (std::isnan(value)) throw Error("{} is missing", name);
        numbers_.push_back(WholeNumber(value, name));
      } catch (const Error& error) {
        throw Error("line {}: {}", table.lines[row], error.what());
      }
    }
    std::ranges::sort(numbers_);
    numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());
    numbers_.shrink_to_fit();
  }

  const std::vector<int>& numbers() const { return numbers_; }
  int Index(double value) const {
    return std::ranges::lower_bound(numbers_, static_cast<int>(value)) - numbers_.begin();
  }

 private:
  std::vector<int> numbers_;
};

// A table whose first columns are the frame and the point, laid out by them.
struct Grid {
  explicit Grid(const Table& table) : frames(table, 0, "the frame"), points(table, 1, "the point") {
    CheckSize(frames.numbers().size(), points.numbers().size());
    rows.assign(frames.numbers().size() * points.numbers().size(), -1);
    for (int row = 0; row < table.values.rows(); ++row) {
      const double* values = table.values[row];
      int& slot = rows[frames.Index(values[0]) * points.numbers().size() + points.Index(values[1])];
      if (slot >= 0) {
        throw Error("line {}: duplicate row for frame {}, point {}, which line {} already gives",
                    table.lines[row], values[0], values[1], table.lines[slot]);
      }
      slot = row;
    }
  }

  // The table's row, or -1.
  int Row(int t, int j) const { return rows[t * points.numbers().size() + j]; }

  Numbering frames;
  Numbering points;
  std::vector<int> rows;
};

Tracks ParseTracks(std::string_view text) {
  const Table table = ParseTable(text, {"frame", "point", "x", "y"});
  const Grid grid(table);
  Tracks tracks(grid.frames.numbers(), grid.points.numbers());
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      const int row = grid.Row(t, j);
      if (row < 0) continue;
      const Vec2 p = {table.values[row][2], table.values[row][3]};
      if (std::isnan(p.x) != std::isnan(p.y)) {
        throw Error("line {}: only one of x and y is given", table.lines[row]);
      }
      if (!std::isnan(p.x)) tracks.Set(t, j, p);
    }
  }
  return tracks;
}

Shapes ParseShapes(std::string_view text) {
  const Table table = ParseTable(text, {"frame", "point", "x", "y", "z"}, "frame");
  const Grid grid(table);
  Shapes shapes{grid.frames.numbers(), grid.points.numbers(), {}};
  shapes.positions = Matrix(3 * shapes.num_frames(), shapes.num_points());
  for (int t = 0; t < shapes.num_frames(); ++t) {
    for (int j = 0; j < shapes.num_points(); ++j) {
      const int row = grid.Row(t, j);
      if (row < 0)
        throw Error("frame {} has no row for point {}", shapes.frames[t], shapes.points[j]);
      const Vec3 p = {table.values[row][2], table.values[row][3], table.values[row][4]};
      if (std::isnan(Length(p))) throw Error("line {}: x, y or z is missing", table.lines[row]);
      SetPoint(shapes[t], j, p);
    }
  }
  return shapes;
}

Lens ParseLens(std::string_view text) {
  const Table table = ParseTable(text, {"fx", "fy", "cx", "cy"});
  if (table.values.rows() > 1) {
    throw Error("line {}: a second row; one lens serves the whole shot", table.lines[1]);
  }
  const double* v = table.values[0];
  if (!(v[0] > 0 && v[1] > 0) || std::isnan(v[2] + v[3])) {
    throw Error("line {}: fx and fy must be above 0, and cx and cy given", table.lines[0]);
  }
  return Lens::Pinhole(v[0], v[1], {v[2], v[3]});
}

template <typename... Numbers>
void AppendRow(std::string& text, Numbers... numbers) {
  std::array<char, 32 * sizeof...(numbers)> row;
  char* end = row.data();
  ((end = std::to_chars(end, end + 31, numbers).ptr, *end++ = ','), ...);
  end[-1] = '\n';
  text.append(row.data(), end);
}

}  // namespace

Tracks ReadTracks(const std::filesystem::path& path) { return ParseFile(path, ParseTracks); }
Shapes ReadShapes(const std::filesystem::path& path) { return ParseFile(path, ParseShapes); }
Lens ReadLens(const std::filesystem::path& path) { return ParseFile(path, ParseLens); }

std::string ToCsv(const Tracks& tracks) {
  std::string text = "frame,point,x,y\n";
  for (int t = 0; t < tracks.num_frames(); ++t) {
    for (int j = 0; j < tracks.num_points(); ++j) {
      const Vec2 p = tracks.At(t, j);
      if (tracks.Sees(t, j)) AppendRow(text, tracks.frames[t], tracks.points[j], p.x, p.y);
    }
  }
  return text;
}

std::string ToCsv(const Shapes& shapes) {
  std::string text = "frame,point,x,y,z\n";
  for (int t = 0; t < shapes.num_frames(); ++t) {
    for (int j = 0; j < shapes.num_points(); ++j) {
      const Vec3 p = PointOf(shapes[t], j);
      AppendRow(text, shapes.frames[t], shapes.points[j], static_cast<float>(p.x),
                static_cast<float>(p.y), static_cast<float>(p.z));
    }
  }
  return text;
}

}  // namespace rotofold::lift
