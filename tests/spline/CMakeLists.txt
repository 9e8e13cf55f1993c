rotofold_test(spline rotofold_spline)
