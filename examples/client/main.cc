#include <iostream>

#include <rotofold/rotofold.h>

int main(int argc, char** argv) {
  auto project = rotofold::Project::Open(argc > 1 ? argv[1] : "project.json");
  project.Solve();
  project.RenderFiles("mattes/####.exr");
  for (const auto& key : project.SuggestKeys()) std::cout << "key frame " << key.frame << '\n';
}
