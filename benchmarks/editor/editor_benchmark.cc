// The latency of editing, with no window: editor_benchmark [cpu | cuda | auto]

#include <thread>

#include "engine/drag.h"
#include "latency.h"
#include "project/evaluate.h"
#include "synthetic/synthetic_shot.h"

namespace rotofold {
namespace {

Vec2 Wander(int step) { return {std::sin(0.11 * step), std::cos(0.07 * step)}; }

void TakeUp(Editor& editor, Id shape, int frame) {
  editor.selection.SelectOnly(shape);
  editor.playhead.Seek(frame);
  editor.Poll(0);
  while (editor.busy()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    editor.Poll(0);
  }
}

Pointer OnPoint(const Editor& editor, int point) {
  return {editor.ToWindow()(
      editor.ShownOutline(*editor.ActiveShape(), editor.frame()).controls[3 * point])};
}

void MeasureScrub(Editor& editor, const std::string& name, Id shape, int frame) {
  TakeUp(editor, shape, frame);
  const Box bounds = editor.latent.map()->bounds;
  Measure(name, 2000, [&](int i) {
    editor.latent.Drag(editor.session(), shape, frame,
                       bounds.Center() + bounds.Extent().x / 3 * Wander(i));
  });
  editor.latent.Cancel();
}

void MeasureDrag(Editor& editor) {
  editor.tool = Tool::kIntelligent;
  Pointer press;
  const auto move = [&](int i) { editor.Move({press.position + Vec2{40, 0} + 30 * Wander(i)}); };
  const auto grab = [&](int i) {
    editor.CancelGesture();
    TakeUp(editor, 2 + i % 49, 7 + i * 37 % 280);
    editor.Press(press = OnPoint(editor, i % 32));
  };
  Measure("intelligent drag, first step", 200, move, grab);
  Measure("intelligent drag, each later step", 2000, move, [&](int i) {
    if (i % 40 != 0) return;
    grab(i / 40);
    move(0);
  });
  editor.CancelGesture();
  editor.tool = Tool::kSelect;
}

// Over footage, a drag also follows the edges in the viewer's picture.
void MeasureDragOverFootage(const std::string& name, Size size) {
  const SyntheticShot made = MakeSyntheticShot({.size = size, .frames = 20});
  const auto shown = AsPlate(BytePicture(made.plate->Read(0)), 0);
  const Shape& shape = made.truth.shapes[0];
  Progress progress;
  const LatentMap map =
      MakeLatentMap(made.truth, MakeShot(made.truth, made.plate), shape, nullptr, "cpu", progress);
  std::optional<IntelligentDrag> drag;
  Measure(
      name + " footage: drag, first step", 100,
      [&](int i) {
        drag.emplace(made.truth, shown, shape, 0, std::array{i % shape.topology.num_points},
                     std::span<const int>(), &map);
        drag->QuickStep(10 * Wander(i));
      },
      [&](int) { drag.reset(); });
  drag->Step({});
  Measure(name + " footage: drag, each later step", 2000,
          [&](int i) { drag->QuickStep(10 * Wander(i)); });
}

// From letting go of a point on an unkeyed frame, through the preview, to the undo step.
void MeasureKey(Editor& editor, const std::string& name, int count, Id first, int shapes) {
  Measure(
      name, count, [&](int) { editor.Release(); },
      [&](int i) {
        editor.Undo();
        const Shape& shape = *FindShape(editor.project(), first + i % shapes);
        int frame = 20 + i * 37 % 260;
        frame += FindKey(shape, frame) ? 1 : 0;
        TakeUp(editor, shape.id, frame);
        const Pointer press = OnPoint(editor, i % 32);
        editor.Press(press);
        editor.Move({press.position + Vec2{9, 6}});
      });
  editor.Undo();
}

void Measure4kCache() {
  constexpr Size kSize = {3840, 2160};
  constexpr size_t kLimit = size_t{512} << 20;
  FrameFeed feed(MakePlate({kSize, {0, 299}}, [&](int) { return Image(kSize, 3, 0.5F); }), kLimit);
  const auto fill = [&](int frame) {
    do {
      feed.Wait();
      feed.Poll({frame, {0, 299}});
    } while (feed.busy());
  };
  fill(100);
  size_t most = 0;
  int frame = 100;
  Measure(
      "4K: step to a cached frame", 200,
      [&](int) {
        feed.Poll({frame, {0, 299}});
        if (!feed.Find(frame)) throw Error("frame {} was not cached", frame);
      },
      [&](int i) {
        fill(frame);
        most = std::max(most, feed.HeldBytes());
        frame += i % 20 < 11 ? 1 : -1;
      });
  fmt::print("\nThe 4K cache held at most {} MB of its {} MB.\n", most >> 20, kLimit >> 20);
}

void Run(Workspace& workspace) {
  Editor& editor = *workspace.editor();
  editor.viewport.Layout({{0, 0}, {1920, 1080}}, editor.shot().size, 1);
  MeasureScrub(editor, "scrub, even keys", 2, 150);
  MeasureScrub(editor, "scrub, all 280 unkeyed frames", 1, 150);
  MeasureDrag(editor);
  MeasureDragOverFootage("HD", {1920, 1080});
  MeasureDragOverFootage("4K", {3840, 2160});
  MeasureKey(editor, "new key to preview, even keys", 300, 2, 49);
  MeasureKey(editor, "new key to preview, all 280 unkeyed frames", 100, 1, 1);
  Measure4kCache();
}

}  // namespace
}  // namespace rotofold

int main(int argc, char** argv) { return rotofold::RunLatencyBenchmark(argc, argv, rotofold::Run); }
