#include "editor/window/painter.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <imgui.h>

#include "editor/window/embedded.h"

namespace rotofold {
namespace {

GLuint Link(std::string_view vertex, std::string_view fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_FRAGMENT_SHADER, fragment)}) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.data();
    const GLint length = GLint(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  std::array<char, 512> log = {};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  throw Error("the graphics driver refused a shader: {}", log.data());
}

void Upload(const Picture& picture) {
  const auto [width, height] = picture.size;
  const bool bytes = picture.format == Picture::Format::kRgbaBytes;
  const bool grey = picture.format == Picture::Format::kGreyFloats;
  const GLint stored = bytes ? GL_RGBA8 : (grey ? GL_R32F : GL_RGB16F);
  const GLenum channels = bytes ? GL_RGBA : (grey ? GL_RED : GL_RGB);
  glTexImage2D(GL_TEXTURE_2D, 0, stored, width, height, 0, channels,
               bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, picture.pixels.get());
  for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
  }
}

}  // namespace

class Painter::Gl {
 public:
  Gl() {
    glGenVertexArrays(1, &no_vertices_);
    glGenVertexArrays(1, &stroke_vertices_);
    glGenBuffers(1, &stroke_buffer_);
    glBindVertexArray(stroke_vertices_);
    glBindBuffer(GL_ARRAY_BUFFER, stroke_buffer_);
    const auto attribute = [](GLuint index, GLint count, GLenum type, size_t offset) {
      glEnableVertexAttribArray(index);
      // OpenGL takes an offset into the buffer as a pointer.
      const auto* at = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
      glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(Stroke), at);
      glVertexAttribDivisor(index, 1);
    };
    attribute(0, 4, GL_FLOAT, offsetof(Stroke, ends));
    attribute(1, 1, GL_FLOAT, offsetof(Stroke, width));
    attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(Stroke, color));
  }

  void Plate(Box area, const Homography& to_window, const Picture& image, const Picture& matte,
             const ViewOptions& view) {
    Use(plate_, area);
    const double span =
        ImGui::GetIO().DisplayFramebufferScale.y * Length(to_window({0, 1}) - to_window({0, 0}));
    Bind("matte", 1, matte ? matte : image, span);
    Bind("image", 0, image, span);
    glUniform1i(Uniform("mode"), static_cast<int>(matte ? view.mode : ViewMode::kPlate));
    glUniform1f(Uniform("gain"), view.gain);
    glUniform1f(Uniform("gamma"), view.gamma);
    Fill(to_window);
  }

  void HeatMap(Box area, const Picture& variance) {
    Use(heat_map_, area);
    Bind("image", 0, variance, variance.size.height);
    Fill(Homography::Translation(area.min) * Homography::Scaling(area.Extent()));
  }

  void Draw(Box area, const std::vector<Stroke>& strokes) {
    Use(strokes_, area);
    glUniform1f(Uniform("pixels_per_point"), ImGui::GetIO().DisplayFramebufferScale.y);
    glBindVertexArray(stroke_vertices_);
    glBindBuffer(GL_ARRAY_BUFFER, stroke_buffer_);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(strokes.size() * sizeof(Stroke)), strokes.data(),
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, GLsizei(strokes.size()));
  }

  void DropUnusedTextures() {
    if (!std::exchange(drawn_, false)) return;
    for (auto at = textures_.begin(); at != textures_.end();) {
      if (std::exchange(at->second.used, false)) {
        ++at;
      } else {
        glDeleteTextures(1, &at->second.name);
        at = textures_.erase(at);
      }
    }
  }

 private:
  struct Texture {
    Picture picture;  // Held so that its address names no other.
    GLuint name = 0;
    bool has_levels = false;
    bool used = false;
  };

  GLint Uniform(const char* name) const { return glGetUniformLocation(program_, name); }

  void Use(GLuint program, Box area) {
    drawn_ = true;
    glUseProgram(program_ = program);
    glUniform4f(Uniform("area"), float(area.min.x), float(area.min.y), float(area.Extent().x),
                float(area.Extent().y));
  }

  // `span` is the picture's height on screen, in pixels.
  void Bind(const char* sampler, int unit, const Picture& picture, double span) {
    Texture& texture = textures_[picture.pixels.get()];
    const bool fresh = texture.name == 0;
    if (fresh) glGenTextures(1, &texture.name);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    if (fresh) Upload(texture.picture = picture);
    texture.used = true;
    const double zoom = span / picture.size.height;
    const bool small = zoom < 0.45;
    if (small && !std::exchange(texture.has_levels, true)) glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    small ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR);
    // Close up, an artist needs to see the pixels themselves.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, zoom >= 4 ? GL_NEAREST : GL_LINEAR);
    glUniform1i(Uniform(sampler), unit);
  }

  void Fill(const Homography& to_window) {
    std::array<float, 9> to_unit = {};
    std::ranges::copy(to_window.Inverse().m, to_unit.begin());
    glUniformMatrix3fv(Uniform("to_unit"), 1, GL_TRUE, to_unit.data());
    glBindVertexArray(no_vertices_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  // These live as long as the context.
  GLuint plate_ = Link(Embedded().image_vert, Embedded().plate_frag);
  GLuint heat_map_ = Link(Embedded().image_vert, Embedded().heat_map_frag);
  GLuint strokes_ = Link(Embedded().stroke_vert, Embedded().stroke_frag);
  GLuint no_vertices_ = 0, stroke_vertices_ = 0, stroke_buffer_ = 0;
  GLuint program_ = 0;
  std::map<const void*, Texture> textures_;
  bool drawn_ = false;
};

Painter::Painter() = default;
Painter::~Painter() = default;

void Painter::NewFrame() {
  passes_.clear();
  if (gl_) gl_->DropUnusedTextures();
}

void Painter::Plate(Box area, const Homography& to_window, const Picture& image,
                    const Picture& matte, const ViewOptions& view) {
  Add(area, [=](Gl& gl, Box within) { gl.Plate(within, to_window, image, matte, view); });
}

void Painter::HeatMap(Box area, const Picture& variance) {
  Add(area, [=](Gl& gl, Box within) { gl.HeatMap(within, variance); });
}

void Painter::Draw(Box area, Strokes strokes) {
  Add(area, [drawn = std::move(strokes)](Gl& gl, Box within) { gl.Draw(within, drawn.list()); });
}

void Painter::Add(Box area, std::function<void(Gl&, Box)> draw) {
  area = {{std::floor(area.min.x), std::floor(area.min.y)},
          {std::floor(area.max.x), std::floor(area.max.y)}};
  if (area.Extent().x <= 0 || area.Extent().y <= 0) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCallback(RunPass, &passes_.emplace_back(Pass{this, area, std::move(draw)}));
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void Painter::RunPass(const ImDrawList* /*list*/, const ImDrawCmd* command) {
  const Pass& pass = *static_cast<const Pass*>(command->UserCallbackData);
  const ImGuiIO& io = ImGui::GetIO();
  const auto set = [&](auto rectangle, Box box) {
    const auto pixels = [&](double points) {
      return GLint(std::lround(points * io.DisplayFramebufferScale.y));
    };
    rectangle(pixels(box.min.x), pixels(io.DisplaySize.y - box.max.y), pixels(box.Extent().x),
              pixels(box.Extent().y));
  };
  const ImVec4 clip = command->ClipRect;
  set(glViewport, pass.area);
  set(glScissor, {{clip.x, clip.y}, {clip.z, clip.w}});
  std::unique_ptr<Gl>& gl = pass.painter->gl_;
  if (!gl) gl = std::make_unique<Gl>();
  pass.draw(*gl, pass.area);
}

}  // namespace rotofold
