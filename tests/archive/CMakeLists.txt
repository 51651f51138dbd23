riffle_test(archive riffle::riffle riffle_archive riffle_store riffle_sql riffle_model_check
            riffle_test_support Boost::headers)
