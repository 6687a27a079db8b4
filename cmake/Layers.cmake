# cowork_layer(FOLDER TYPE) builds core/FOLDER and its sub-folders as cowork_FOLDER. Whoever links it can include
# "FOLDER/x.hpp", and nobody else can. Headers in its sub-folders are its own.
function(cowork_layer folder type)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" EXCEPT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${layer_EXCEPT} "")
  list(FILTER sources EXCLUDE REGEX "/.+/module\\.cpp$")
  add_library(cowork_${folder} ${type} ${sources})

  # With core/ itself on the include path, every layer would see every other.
  set(view "${CMAKE_CURRENT_BINARY_DIR}/layers/${folder}")
  file(REMOVE_RECURSE "${view}")
  file(MAKE_DIRECTORY "${view}/${folder}")
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.hpp)
  foreach(header IN LISTS headers)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${view}/${header}" SYMBOLIC)
  endforeach()
  target_include_directories(cowork_${folder} PUBLIC "${view}")

  file(GLOB_RECURSE tables CONFIGURE_DEPENDS ${folder}/*.json ${folder}/*.toml)
  cowork_embed(cowork_${folder} ${tables})
endfunction()

# cowork_module(NAME SOURCE... LINKING LIBRARY...) builds NAME.so, for from_module() in core/base/module.hpp.
add_custom_target(modules)
function(cowork_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" LINKING)
  add_library(${name} MODULE ${module_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${module_LINKING} cowork_base)
  set_target_properties(${name} PROPERTIES PREFIX "")
  if(NOT COWORK_SANITIZE AND NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:-z,defs)
  endif()
  cowork_place(${name} ${COWORK_PRIVATE_DIR})
  add_dependencies(modules ${name})
endfunction()
