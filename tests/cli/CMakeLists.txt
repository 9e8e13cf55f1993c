rotofold_test(cli rotofold_engine)
add_dependencies(cli_test rotofold)
