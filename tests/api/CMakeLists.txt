rotofold_test(api Rotofold::rotofold)
add_dependencies(api_test rotofold)
