riffle_test(model riffle_model)
