rotofold_test(base)
