reprise_add_suite(physics reprise::games reprise::sim)
