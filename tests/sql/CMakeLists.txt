riffle_test(sql riffle_io riffle::riffle riffle_sql riffle_test_support)
