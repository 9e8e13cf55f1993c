#include "editor/window/forms.h"

#include "editor/window/widgets.h"

namespace rotofold {
namespace {

struct RenderFormat {
  const char* label;
  const char* ending;
  RenderView view = RenderView::kMatte;
  int bits = 8;
};

constexpr std::array<RenderFormat, 7> kRenderFormats = {{
    {"Matte: PNG, 8 bits", ".####.png"},
    {"Matte: PNG, 16 bits", ".####.png", RenderView::kMatte, 16},
    {"Matte: EXR, with a channel for each layer", ".####.exr"},
    {"Matte: TIFF, 16 bits", ".####.tif", RenderView::kMatte, 16},
    {"Matte: ProRes movie", ".mov"},
    {"Review movie: outlines on the footage", ".mp4", RenderView::kOutlines},
    {"Review movie: the cut-out", ".mp4", RenderView::kCutout},
}};

struct SplineFormat {
  const char* label;
  const char* ending;
};

constexpr std::array<SplineFormat, 6> kSplineFormats = {{{"Nuke", ".nk"},
                                                         {"Silhouette", ".fxs"},
                                                         {"After Effects script", ".jsx"},
                                                         {"Fusion", ".setting"},
                                                         {"Blender script", ".py"},
                                                         {"SVG", ".svg"}}};

template <typename Formats>
void FormatChoice(const Formats& formats, int& index, FileBrowser& browser) {
  std::vector<const char*> labels(formats.size());
  std::ranges::transform(formats, labels.begin(), &Formats::value_type::label);
  Choice("Format", index, labels);
  browser.SetEnding(formats[index].ending);
}

void OffsetRow(const Ui& ui, std::optional<int>& offset) {
  bool by_hand = offset.has_value();
  int frames = offset.value_or(0);
  FormRow("Frames");
  ImGui::Checkbox("Shift by", &by_hand);
  Tooltip(ui, "Otherwise they are matched to the footage. Nuke counts a movie from 1.");
  ImGui::BeginDisabled(!by_hand);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(Scaled(130));
  ImGui::InputInt("##offset", &frames);
  ImGui::EndDisabled();
  offset = by_hand ? std::optional(frames) : std::nullopt;
}

}  // namespace

void Forms::DrawScope(const Editor& editor) {
  const auto option = [](const std::string& label, bool& value, bool possible) {
    value = value && possible;
    ImGui::BeginDisabled(!possible);
    ImGui::Checkbox(label.c_str(), &value);
    ImGui::EndDisabled();
  };
  const FrameRange range = editor.playhead.range();
  FormRow("Only");
  option(fmt::format("In to out ({} to {})", range.first, range.last), in_to_out_,
         editor.playhead.HasRange());
  ImGui::SameLine(0, Scaled(18));
  option("Selected shapes", selected_only_, !editor.selection.shapes.empty());
}

void Forms::DrawRender(Ui& ui, FileBrowser& browser) {
  FormatChoice(kRenderFormats, render_format_, browser);
  DrawScope(ui.editor());
  FormRow("Motion blur");
  ImGui::Checkbox("##blur", &blur_);
  ImGui::BeginDisabled(!blur_);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(Scaled(220));
  ImGui::SliderFloat("##angle", &shutter_angle_, 1, 360, "Shutter %.0f\u00b0",
                     ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::Combo("##phase", &shutter_phase_,
               "Centred on the frame\0Opens on the frame\0Closes on the frame\0");
  ImGui::EndDisabled();
}

void Forms::DrawExport(Ui& ui, FileBrowser& browser) {
  FormatChoice(kSplineFormats, export_format_, browser);
  DrawScope(ui.editor());
  FormRow("Keys");
  ImGui::Checkbox("On every frame", &every_frame_);
  ImGui::BeginDisabled(every_frame_);
  ImGui::SameLine(0, Scaled(18));
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderFloat("##tolerance", &tolerance_, 0.1F, 10, "As few as stay within %.1f px at HD",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  ImGui::EndDisabled();
  OffsetRow(ui, export_offset_);
}

void Forms::DrawImport(Ui& ui) {
  FormRow("Keys");
  ImGui::Checkbox("Only those that the artist set", &import_.keys_only);
  Tooltip(ui,
          "For shapes that you will solve. Otherwise more frames may be keyed, so that each moves "
          "just as it did.");
  OffsetRow(ui, import_.frame_offset);
}

RenderOptions Forms::Render(const Editor& editor, const std::filesystem::path& output) const {
  const RenderFormat& format = kRenderFormats[render_format_];
  RenderOptions options = {.output = output, .view = format.view, .bits = format.bits};
  if (in_to_out_) options.frames = editor.playhead.range();
  if (selected_only_) options.matte.only = editor.selection.shapes;
  if (blur_) options.matte.shutter.angle = shutter_angle_;
  if (blur_ && shutter_phase_ > 0) {
    options.matte.shutter.phase = shutter_phase_ == 1 ? 0 : -shutter_angle_;
  }
  return options;
}

ExportOptions Forms::Export(const Editor& editor, const std::filesystem::path& output) const {
  ExportOptions options = {.every_frame = every_frame_};
  options.frame_offset =
      export_offset_.value_or(HostFrameOffset(editor.shot(), ExportFormatOf(output)));
  if (tolerance_ != 1) options.tolerance = tolerance_ * editor.shot().size.width / 1920.0;
  if (in_to_out_) options.frames = editor.playhead.range();
  if (selected_only_) options.shapes = editor.selection.shapes;
  return options;
}

}  // namespace rotofold
