rotofold_test(plate rotofold_plate)
