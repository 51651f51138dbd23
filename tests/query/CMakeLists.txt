riffle_test(query riffle_query riffle_model)
