add_subdirectory(${PROJECT_SOURCE_DIR}/examples/plugins examples)
target_link_libraries(team-tools PRIVATE rapidjson)
set_target_properties(hardware team-tools PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(test_plugins DEPENDS hardware team-tools)

# The cast is built against a frozen copy of the version 1 header, which must keep working.
function(cast_member name source)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} PRIVATE v1)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
  add_dependencies(test_plugins ${name})
endfunction()

cast_member(actor actor.cpp)
cast_member(wrong-abi unloadable.c WRONG_ABI)
cast_member(no-export unloadable.c NO_EXPORT)
cast_member(missing-symbol unloadable.c MISSING_SYMBOL)
cast_member(crashes-at-load unloadable.c CRASHES_AT_LOAD)
