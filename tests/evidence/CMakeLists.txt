rotofold_test(evidence rotofold_evidence)
target_compile_options(evidence_test PRIVATE -Wno-psabi)
