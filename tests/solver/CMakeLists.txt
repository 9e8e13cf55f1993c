rotofold_test(solver rotofold_solver)
