riffle_test(engine riffle::riffle riffle_model_check riffle_test_support)
