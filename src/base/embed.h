#pragma once

#include <string_view>

// Builds the file at `path` into the program. The assembler reads it, which is far quicker than
// compiling it as an array. Use it outside any namespace.
#define ROTOFOLD_EMBED(name, path)                                           \
  asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" path "\"\n" #name \
      "_end:\n"                                                              \
      ".popsection");                                                        \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[]

#define ROTOFOLD_EMBEDDED(name) std::string_view(name##_begin, name##_end)
