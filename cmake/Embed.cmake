# Makes each text file a constant: a/tool-hints.schema.json becomes embedded::tool_hints_schema, in
# "embedded/tool_hints_schema.hpp". @PROJECT_VERSION@ in a file is filled in.
function(cowork_embed target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-generated")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM LAST_ONLY stem)
    string(MAKE_C_IDENTIFIER "${stem}" name)
    file(READ "${file}" text)
    string(REPLACE "\@PROJECT_VERSION\@" "${PROJECT_VERSION}" text "${text}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.hpp.in" "${folder}/embedded/${name}.hpp" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
