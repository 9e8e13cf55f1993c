#include <utility>

#include "editor/window/panels.h"
#include "editor/window/widgets.h"

namespace rotofold {
namespace {

constexpr double kRadiansForPoint = 0.01;
constexpr double kZoomForNotch = 1.15;

class LiftPanel : public Panel {
 public:
  void Draw(Ui& ui) override {
    Editor& editor = ui.editor();
    const Shape* shape = editor.ActiveShape();
    if (!shape) {
      PaintPlaceholder(RemainingArea(), {"No shape selected", "Its shape in 3D is shown here."});
      return;
    }
    editor.lift.Want(editor.session(), *shape, editor.playhead.range());
    const LiftControl::Lifted& lifted = editor.lift.lifted();
    if (lifted.shape != shape->id) {
      PaintPlaceholder(RemainingArea(), {"Lifting the shape..."});
      return;
    }
    if (!lifted.remark.empty()) WrappedLabel(lifted.remark, kAccentColor);
    if (!lifted.scene) return;
    const std::vector<int>& frames = lifted.scene->frames();
    if (!FrameRange{frames.front(), frames.back()}.Contains(editor.frame())) {
      PaintPlaceholder(RemainingArea(), {"This frame was not lifted"});
      return;
    }
    const Box area = RemainingArea();
    Steer(editor.lift, area);
    Paint(lifted.scene->Picture(editor.frame() - frames.front(), editor.lift.orbit()),
          MakeRgba(shape->color), area);
    PaintText({area.Center().x, area.max.y - Scaled(4)}, {0.5, 1},
              editor.lift.busy() ? "Lifting again..."
                                 : "Drag to orbit. Right click for the camera's view.",
              Faded(kTextColor, 0.6), Font::kSmall);
  }

 private:
  void Steer(LiftControl& control, Box area) {
    Surface("orbit", area);
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
      control.Turn(kRadiansForPoint / Scaled(1) * FromIm(io.MouseDelta));
    }
    if (!ImGui::IsItemHovered()) return;
    zoom_ = std::clamp(zoom_ * std::pow(kZoomForNotch, io.MouseWheel), 0.25, 16.0);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
      control.ViewFromCamera();
      zoom_ = 1;
    }
  }

  void Paint(const lift::OrbitPicture& picture, Rgba color, Box area) const {
    const double radius = 0.48 * std::min(area.Extent().x, area.Extent().y);
    const auto place = [&](Vec2 p) { return ToIm(area.Center() + zoom_ * radius * p); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(ToIm(area.min), ToIm(area.max), true);
    PaintBox(area, kWellColor);
    // Smoothed edges would leave seams between the facets, and spikes on thin ones.
    const ImDrawListFlags flags =
        std::exchange(list.Flags, list.Flags & ~ImDrawListFlags_AntiAliasedFill);
    for (const lift::Facet& facet : picture.facets) {
      list.AddTriangleFilled(place(facet.corners[0]), place(facet.corners[1]),
                             place(facet.corners[2]),
                             Mix(kLineColor, kTextColor, 0.8 * facet.light * facet.light));
    }
    list.Flags = flags;
    for (const lift::Vec3 point : picture.points) {
      list.AddCircleFilled(place({point.x, point.y}), Scaled(1.5),
                           Faded(color, std::clamp(0.7 - point.z, 0.25, 1.0)), 6);
    }
    const Vec2 hub = area.min + Scaled(34) * Vec2{1, 1};
    const Vec2 camera = hub + Scaled(20) * picture.to_camera;
    list.AddCircle(ToIm(hub), Scaled(20), kLineColor);
    list.AddLine(ToIm(hub), ToIm(camera), kDimColor);
    PaintText(camera, {0.5, 0.5}, icon::kFilm, kKeyColor);
    list.PopClipRect();
  }

  double zoom_ = 1;
};

}  // namespace

std::unique_ptr<Panel> MakeLiftPanel() { return std::make_unique<LiftPanel>(); }

}  // namespace rotofold
