rotofold_test(exchange rotofold_exchange simdjson::simdjson)
