riffle_test(sql riffle_sql riffle_test_support)
