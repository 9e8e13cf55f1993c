rotofold_test(matte rotofold_matte)
