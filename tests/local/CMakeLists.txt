riffle_test(local riffle_engine riffle_local riffle_store riffle_redis riffle_query riffle_model
            riffle_test_support hwy::hwy)
