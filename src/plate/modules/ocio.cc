// Colour spaces, through OpenColorIO.

#include <array>
#include <cstdlib>
#include <sstream>

#include <OpenColorIO/OpenColorIO.h>

#include "base/error.h"
#include "plate/color.h"

namespace rotofold {
namespace {

namespace ocio = OCIO_NAMESPACE;

// The reference space is linear with sRGB's primaries. Cineon has black at code 95 and white at
// 685, with 300 codes to a factor of ten.
constexpr const char* kOwnConfig = R"(ocio_profile_version: 2
roles: {default: linear, scene_linear: linear, compositing_log: Cineon}
colorspaces:
  - !<ColorSpace> {name: linear}
  - !<ColorSpace> {name: sRGB, isdata: true}
  - !<ColorSpace>
    name: Rec.1886
    to_scene_reference: !<ExponentTransform> {value: [2.4, 2.4, 2.4, 1], style: mirror}
  - !<ColorSpace>
    name: Cineon
    from_scene_reference: !<LogAffineTransform> {base: 10, log_side_slope: 0.293255132,
      log_side_offset: 0.669599218, lin_side_slope: 0.989202248, lin_side_offset: 0.010797752}
  - !<ColorSpace>
    name: ACEScg
    to_scene_reference: !<BuiltinTransform> {style: UTILITY - ACES-AP1_to_LINEAR-REC709_BFD}
)";

// Spaces that OpenColorIO itself can take to ACES2065-1.
constexpr std::array<std::array<const char*, 2>, 8> kBuiltInSpaces = {{
    {"ACES2065-1", "IDENTITY"},
    {"ACEScct", "ACEScct_to_ACES2065-1"},
    {"ADX10", "ADX10_to_ACES2065-1"},
    {"LogC3", "ARRI_ALEXA-LOGC-EI800-AWG_to_ACES2065-1"},
    {"C-Log3", "CANON_CLOG3-CGAMUT_to_ACES2065-1"},
    {"Log3G10", "RED_LOG3G10-RWG_to_ACES2065-1"},
    {"S-Log3", "SONY_SLOG3-SGAMUT3.CINE_to_ACES2065-1"},
    {"V-Log", "PANASONIC_VLOG-VGAMUT_to_ACES2065-1"},
}};

ocio::ConstConfigRcPtr OwnConfig() {
  std::stringstream text;
  text << kOwnConfig;
  for (const auto& [name, style] : kBuiltInSpaces) {
    text << fmt::format(R"(  - !<ColorSpace>
    name: {}
    to_scene_reference: !<GroupTransform>
      children:
        - !<BuiltinTransform> {{style: {}}}
        - !<BuiltinTransform> {{style: ACEScg_to_ACES2065-1, direction: inverse}}
        - !<ColorSpaceTransform> {{src: ACEScg, dst: linear}}
)",
                        name, style);
  }
  return ocio::Config::CreateFromStream(text);
}

PixelTransform Applying(const ocio::ConstProcessorRcPtr& processor) {
  return [cpu = processor->getDefaultCPUProcessor()](Image& image) {
    ocio::PackedImageDesc pixels(image.values.data(), image.width, image.height, image.channels);
    cpu->apply(pixels);
  };
}

std::string SpaceNames(const ocio::Config& config) {
  constexpr int kMostListed = 16;
  std::string names;
  for (int i = 0; i < std::min(config.getNumColorSpaces(), kMostListed); ++i) {
    names += fmt::format("{}{}", i > 0 ? ", " : "", config.getColorSpaceNameByIndex(i));
  }
  return config.getNumColorSpaces() > kMostListed ? names + " and more" : names;
}

ColorPipeline PipelineFor(const ocio::Config& config, const std::string& name) {
  const auto space = config.getColorSpace(name.c_str());
  if (!space) {
    throw Error("there is no colour space \"{}\"; there are {}", name, SpaceNames(config));
  }
  if (space->isData()) return {.display_referred = true};
  ColorPipeline pipeline{Applying(config.getProcessor(name.c_str(), ocio::ROLE_SCENE_LINEAR))};
  if (config.getNumDisplays() > 0) {
    const char* display = config.getDefaultDisplay();
    pipeline.to_monitor = Applying(config.getProcessor(
        name.c_str(), display, config.getDefaultView(display), ocio::TRANSFORM_DIR_FORWARD));
  }
  return pipeline;
}

// A config's default rule is a guess for every format alike, so the file's own type beats it.
ColorPipeline Guess(const ocio::Config& config, const std::filesystem::path& file,
                    Transfer transfer) {
  if (!config.filepathOnlyMatchesDefaultRule(file.c_str())) {
    return PipelineFor(config, config.getColorSpaceFromFilepath(file.c_str()));
  }
  if (transfer == Transfer::kDisplay) return {.display_referred = true};
  const char* role =
      transfer == Transfer::kLog ? ocio::ROLE_COMPOSITING_LOG : ocio::ROLE_SCENE_LINEAR;
  return config.hasRole(role) ? PipelineFor(config, role) : PipelineFor(*OwnConfig(), role);
}

}  // namespace

void RotofoldFindColorPipeline(const std::string& name, const std::filesystem::path& file,
                               Transfer transfer, ColorPipeline& pipeline) {
  const char* variable = std::getenv("OCIO");
  const std::string path = variable ? variable : "";
  try {
    const auto config = path.empty() ? OwnConfig() : ocio::Config::CreateFromFile(path.c_str());
    pipeline = name.empty() ? Guess(*config, file, transfer) : PipelineFor(*config, name);
  } catch (const ocio::Exception& error) {
    throw Error("$OCIO ({}): {}", path, error.what());
  }
}

}  // namespace rotofold
