#include "matte/tiles.h"

#include <cstdint>
#include <utility>

#include "matte/feather.h"
#include "matte/loops.h"

namespace rotofold {
namespace {

constexpr int kNone = -1;

MatteStyle StyleOf(const MatteShape& shape) {
  // In the order of FalloffProfile.
  constexpr std::array<std::array<float, 3>, 4> kProfiles = {
      {{1, 0, 0}, {0, 1, 0}, {2, -1, 0}, {0, 3, -2}}};
  const auto& profile = kProfiles[static_cast<int>(shape.falloff.profile)];
  const auto opacity = static_cast<float>(std::clamp(shape.opacity, 0.0, 1.0));
  const auto paint = opacity * static_cast<float>(std::clamp(shape.value, 0.0, 1.0));
  MatteStyle style = {.falloff = {profile[0], profile[1], profile[2]},
                      .exponent = static_cast<float>(shape.falloff.exponent),
                      .invert = shape.invert ? 1.0f : 0.0f,
                      .sign = shape.invert ? -1.0f : 1.0f,
                      .keep = 1};
  switch (shape.blend) {
    case BlendMode::kAdd:
      style.keep_by_c = -opacity;
      style.add = paint;
      break;
    case BlendMode::kSubtract:
      style.keep_by_c = -paint;
      break;
    case BlendMode::kIntersect:
      style.keep = 1 - opacity;
      style.keep_by_c = paint;
      break;
    case BlendMode::kMax:
      style.floor = paint;
      break;
    case BlendMode::kDifference:
      style.keep_by_c = -2 * paint;
      style.add = paint;
      break;
  }
  return style;
}

// What a shape does to a tile that lies wholly outside it, or wholly inside.
struct Fill {
  int draw = kNone;  // kNone if it changes nothing.
  bool hides = false;
};

// A tile's column or row, or one step beyond the `count` that there are.
int TileOf(double coordinate, int tile_size, int count) {
  return static_cast<int>(std::clamp(coordinate / tile_size + 1, 0.0, count + 1.0)) - 1;
}

double Slope(Vec2 a, Vec2 b) { return b.y > a.y ? (b.x - a.x) / (b.y - a.y) : 0; }

// Sorts one shape at a time into cells, one for each tile, and then turns the cells into draws.
class Tiler {
 public:
  Tiler(const MatteFormat& format, MatteTiles& tiles)
      : format_(format),
        narrowing_(1 / format.pixel_aspect),
        tiles_(tiles),
        grid_(tiles.grid),
        cells_(static_cast<size_t>(grid_.width) * grid_.height),
        bands_(grid_.height) {}

  // From the top down, which lets a solid shape spare the work on those beneath it.
  void AddInstant(const std::vector<MatteShape>& shapes) {
    first_tile_ = tiles_.first_links.size();
    tiles_.first_links.resize(first_tile_ + cells_.size(), kNoMatteLink);
    hidden_.assign(cells_.size(), 0);
    for (size_t i = shapes.size(); i-- > 0;) {
      if (shapes[i].opacity > 0) AddShape(shapes[i]);
    }
  }

 private:
  struct Cell {
    int edge = kNone;
    int segment = kNone;
  };
  struct EdgeEntry {
    MatteEdge edge;
    bool ends_here;  // It lies wholly to the left of the next tile.
    int next;
  };
  struct SegmentEntry {
    int segment;
    int next;
  };
  using Winding = std::array<float, kMatteTileHeight>;
  // A row of tiles.
  struct Band {
    Winding winding = {};  // From edges that are left of the frame.
    int first = std::numeric_limits<int>::max();
    int last = kNone;
  };

  static void Wind(const MatteEdge& edge, Winding& winding) {
    for (int row = 0; row < kMatteTileHeight; ++row) {
      const auto y = static_cast<float>(row);
      winding[row] +=
          edge.weight * std::max(std::min(edge.bottom, y + 1) - std::max(edge.top, y), 0.f);
    }
  }

  void AddShape(const MatteShape& shape) {
    edge_entries_.clear();
    segment_entries_.clear();
    first_band_ = grid_.height;
    last_band_ = kNone;
    const std::vector<Contour> loops = BoundaryLoops(ShapeContour(shape, format_));
    const std::optional<double> feather = UniformFeather(loops);
    if (feather) {
      for (const Contour& loop : loops) SortLoop(loop, *feather);
    } else {
      SortSweep(SweepOf(loops));
    }

    MatteStyle& style = tiles_.styles.emplace_back(StyleOf(shape));
    style.feather = static_cast<float>(feather.value_or(0));
    style.swept = !feather;
    fills_ = {MakeFill(0), MakeFill(1)};
    if (fills_[0].draw != kNone) IncludeBands(0, grid_.height - 1);
    for (int band = first_band_; band <= last_band_; ++band) EmitBand(band);
  }

  void SortLoop(const Contour& loop, double feather) {
    Vec2 previous = loop.back().position;
    for (const ContourPoint& point : loop) {
      SortEdge(previous, point.position, 1);
      if (feather != 0) SortSegment(previous, point.position, std::abs(feather));
      previous = point.position;
    }
  }

  void SortSweep(const Sweep& sweep) {
    const float weight = 1 / static_cast<float>(sweep.steps);
    for (const std::vector<Vec2>& loop : sweep.untangled) {
      Vec2 previous = loop.back();
      for (const Vec2 point : loop) SortEdge(std::exchange(previous, point), point, weight);
    }
    if (sweep.plain_steps == 0) return;
    for (const std::vector<SweepPoint>& loop : sweep.loops) {
      const SweepPoint* a = &loop.back();
      for (const SweepPoint& b : loop) {
        if (a->offset == Vec2{} && b.offset == Vec2{}) {
          SortEdge(a->position, b.position,
                   static_cast<float>(sweep.plain_steps) / static_cast<float>(sweep.steps));
        } else {
          for (int step = 0; step < sweep.plain_steps; ++step) {
            const double share = (step + 0.5) / sweep.steps;
            SortEdge(a->At(share), b.At(share), weight);
          }
        }
        a = &b;
      }
    }
  }

  Fill MakeFill(float coverage) {
    const MatteStyle& style = tiles_.styles.back();
    const float c = style.invert + style.sign * coverage;
    const float kept = style.keep + style.keep_by_c * c;
    if (kept == 1 && style.add * c == 0 && style.floor * c == 0) return {};
    return {NewFlatDraw(coverage), kept == 0};
  }

  int NewFlatDraw(float winding) {
    std::ranges::fill(NewDraw().winding, winding);
    return static_cast<int>(tiles_.draws.size()) - 1;
  }

  MatteDraw& NewDraw() {
    return tiles_.draws.emplace_back(
        MatteDraw{.style = static_cast<int>(tiles_.styles.size()) - 1,
                  .first_edge = static_cast<int>(tiles_.edges.size()),
                  .first_segment = static_cast<int>(tiles_.segment_indices.size())});
  }

  void IncludeBands(int first, int last) {
    first_band_ = std::min(first_band_, first);
    last_band_ = std::max(last_band_, last);
  }

  // Calls visit(band, its top) for each band between two heights.
  template <typename Visit>
  void ForBands(double top, double bottom, const Visit& visit) {
    const int first = std::max(TileOf(top, kMatteTileHeight, grid_.height), 0);
    const int last = std::min(TileOf(bottom, kMatteTileHeight, grid_.height), grid_.height - 1);
    if (first <= last) IncludeBands(first, last);
    for (int band = first; band <= last; ++band) visit(band, 1.0 * band * kMatteTileHeight);
  }

  // Calls visit(cell, its left side, whether it holds `right`) for a band's tiles between two x.
  template <typename Visit>
  void ForCells(int band, double left, double right, const Visit& visit) {
    const int first = std::max(TileOf(left, kMatteTileWidth, grid_.width), 0);
    const int end = TileOf(right, kMatteTileWidth, grid_.width);
    const int last = std::min(end, grid_.width - 1);
    if (first > last) return;
    bands_[band].first = std::min(bands_[band].first, first);
    bands_[band].last = std::max(bands_[band].last, last);
    for (int column = first; column <= last; ++column) {
      visit(cells_[band * grid_.width + column], 1.0 * column * kMatteTileWidth, column == end);
    }
  }

  // This and the next take square pixels.
  void SortEdge(Vec2 a, Vec2 b, float weight) {
    constexpr float kSteepest = 1e9f;
    if (b.y < a.y) {
      std::swap(a, b);
    } else {
      weight = -weight;
    }
    a.x *= narrowing_;
    b.x *= narrowing_;
    const double slope = Slope(a, b);
    const float steepness = std::min(1 / std::abs(static_cast<float>(slope)), kSteepest);
    ForBands(a.y, b.y, [&](int band, double band_top) {
      const double top = std::max(a.y, band_top);
      const double bottom = std::min(b.y, band_top + kMatteTileHeight);
      const double x = a.x + (top - a.y) * slope;
      const double end_x = bottom < b.y ? a.x + (bottom - a.y) * slope : b.x;
      MatteEdge edge = {static_cast<float>(top - band_top),
                        static_cast<float>(bottom - band_top),
                        0,
                        static_cast<float>(slope),
                        steepness,
                        weight};
      if (std::max(x, end_x) < 0) Wind(edge, bands_[band].winding);
      ForCells(band, std::min(x, end_x), std::max(x, end_x),
               [&](Cell& cell, double left, bool ends) {
                 edge.x = static_cast<float>(x - left);
                 edge_entries_.push_back({edge, ends, cell.edge});
                 cell.edge = static_cast<int>(edge_entries_.size()) - 1;
               });
    });
  }

  void SortSegment(Vec2 a, Vec2 b, double reach) {
    if (b.y < a.y) std::swap(a, b);
    const double slope = Slope(a, b);
    const int segment = static_cast<int>(tiles_.segments.size());
    const size_t entries = segment_entries_.size();
    ForBands(a.y - reach, b.y + reach, [&](int band, double top) {
      // The part of the segment that is within reach of the band, and how far to its sides that is.
      const double bottom = top + kMatteTileHeight;
      const double from = a.y < top - reach ? a.x + (top - reach - a.y) * slope : a.x;
      const double to = b.y > bottom + reach ? a.x + (bottom + reach - a.y) * slope : b.x;
      const double gap = std::clamp(std::max(a.y - bottom, top - b.y), 0.0, reach);
      const double sideways = std::sqrt(reach * reach - gap * gap);
      ForCells(band, (std::min(from, to) - sideways) * narrowing_,
               (std::max(from, to) + sideways) * narrowing_, [&](Cell& cell, double, bool) {
                 segment_entries_.push_back({segment, cell.segment});
                 cell.segment = static_cast<int>(segment_entries_.size()) - 1;
               });
    });
    if (segment_entries_.size() == entries) return;
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const double length = Length(b - a);
    const Vec2 middle = Lerp(a, b, 0.5), direction = length > 0 ? (b - a) / length : Vec2{1, 0};
    tiles_.segments.push_back({narrow(middle.x), narrow(middle.y), narrow(direction.x),
                               narrow(direction.y), narrow(length / 2)});
  }

  void Link(int tile, int draw) {
    int& first = tiles_.first_links[first_tile_ + tile];
    tiles_.links.push_back({draw, first});
    first = static_cast<int>(tiles_.links.size()) - 1;
  }

  // Tiles that no edge touches, and so have one winding number. Only a wide sweep makes it a
  // fraction.
  void EmitFill(int first_tile, int end_tile, const Winding& winding) {
    constexpr float kRounding = 2e-4f;
    if (first_tile == end_tile) return;
    const Fill fill = winding[0] < kRounding       ? fills_[0]
                      : winding[0] > 1 - kRounding ? fills_[1]
                                                   : Fill{NewFlatDraw(winding[0])};
    if (fill.draw == kNone) return;
    for (int tile = first_tile; tile < end_tile; ++tile) {
      if (hidden_[tile]) continue;
      Link(tile, fill.draw);
      hidden_[tile] = fill.hides ? 1 : 0;
    }
  }

  void EmitDraw(int tile, Cell cell, const Winding& winding) {
    MatteDraw& draw = NewDraw();
    for (int i = cell.edge; i != kNone; i = edge_entries_[i].next, ++draw.num_edges) {
      tiles_.edges.push_back(edge_entries_[i].edge);
    }
    for (int i = cell.segment; i != kNone; i = segment_entries_[i].next, ++draw.num_segments) {
      tiles_.segment_indices.push_back(segment_entries_[i].segment);
    }
    std::ranges::copy(winding, draw.winding);
    Link(tile, static_cast<int>(tiles_.draws.size()) - 1);
  }

  // Walks the band from the left, and leaves its cells empty for the next shape.
  void EmitBand(int index) {
    Band band = std::exchange(bands_[index], {});
    const int row = index * grid_.width;
    const bool outward = tiles_.styles.back().feather > 0;
    int unfilled = row;
    for (int column = band.first; column <= band.last; ++column) {
      const int tile = row + column;
      const Cell cell = std::exchange(cells_[tile], {});
      const bool feathered = cell.segment != kNone && (band.winding[0] < 0.5f) == outward;
      if (cell.edge == kNone && !feathered) continue;
      EmitFill(unfilled, tile, band.winding);
      unfilled = tile + 1;
      if (!hidden_[tile]) EmitDraw(tile, cell, band.winding);
      for (int i = cell.edge; i != kNone; i = edge_entries_[i].next) {
        if (edge_entries_[i].ends_here) Wind(edge_entries_[i].edge, band.winding);
      }
    }
    EmitFill(unfilled, row + grid_.width, band.winding);
  }

  const MatteFormat& format_;
  double narrowing_;  // From square pixels to the image's, along x.
  MatteTiles& tiles_;
  Size grid_;

  // Of the instant.
  size_t first_tile_ = 0;
  std::vector<std::uint8_t> hidden_;

  // Of the shape.
  std::vector<Cell> cells_;
  std::vector<Band> bands_;
  int first_band_ = 0;
  int last_band_ = kNone;
  std::vector<EdgeEntry> edge_entries_;
  std::vector<SegmentEntry> segment_entries_;
  std::array<Fill, 2> fills_;
};

}  // namespace

void BuildTiles(const MatteFormat& format, std::span<const std::vector<MatteShape>> instants,
                MatteTiles& tiles) {
  constexpr size_t kEnoughItems = 1 << 19;
  tiles.grid = {(format.size.width + kMatteTileWidth - 1) / kMatteTileWidth,
                (format.size.height + kMatteTileHeight - 1) / kMatteTileHeight};
  tiles.instants = 0;
  const auto clear = [](auto&... arrays) { (arrays.clear(), ...); };
  clear(tiles.first_links, tiles.links, tiles.draws, tiles.styles, tiles.edges,
        tiles.segment_indices, tiles.segments);
  Tiler tiler(format, tiles);
  const auto items = [&] {
    return tiles.first_links.size() / 8 + tiles.links.size() + tiles.edges.size() +
           tiles.segment_indices.size();
  };
  while (tiles.instants < std::ssize(instants) && items() < kEnoughItems) {
    tiler.AddInstant(instants[tiles.instants++]);
  }
}

}  // namespace rotofold
