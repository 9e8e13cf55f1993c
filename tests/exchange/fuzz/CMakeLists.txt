# Always compiled, so that it keeps up with the code; a program only in a build for libFuzzer.
add_library(parsers_fuzz_entry OBJECT parsers_fuzz.cc)
target_link_libraries(parsers_fuzz_entry PUBLIC rotofold_exchange)
if(ROTOFOLD_SANITIZE MATCHES fuzzer-no-link)
  add_executable(parsers_fuzz)
  target_link_libraries(parsers_fuzz PRIVATE parsers_fuzz_entry)
  target_link_options(parsers_fuzz PRIVATE -fsanitize=fuzzer)
endif()
