rotofold_test(engine rotofold_engine)
