# Each mistake must stop the compiler with a message that says what to do.
function(reprise_expect_refusal mistake message)
  add_test(NAME refuses_${mistake} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    "-I$<JOIN:$<TARGET_PROPERTY:reprise::sim,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    -DMISTAKE_${mistake} ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp COMMAND_EXPAND_LISTS)
  set_tests_properties(refuses_${mistake} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: [^\n]*${message}" LABELS slow)
endfunction()

reprise_expect_refusal(float "cannot hold a float.*use reprise::Fixed")
reprise_expect_refusal(pointer "cannot hold a pointer.*use a handle")
reprise_expect_refusal(container "cannot hold this type.*reprise::List")
reprise_expect_refusal(unlisted "is not listed: add it to its REPRISE_COMPONENT")
reprise_expect_refusal(undeclared "declare this type with REPRISE_COMPONENT")
reprise_expect_refusal(actions_in_a_pawn "no member named [^ ]*pressed")
reprise_expect_refusal(observer_writes "(no viable overloaded|discards qualifiers)")

# With no mistake it compiles, so the refusals above are for the mistakes alone.
add_library(no_mistake OBJECT mistakes.cpp)
target_link_libraries(no_mistake PRIVATE reprise::sim)
reprise_configure(no_mistake)
