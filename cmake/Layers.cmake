# cowork_layer(FOLDER TYPE) builds core/FOLDER and its sub-folders as cowork_FOLDER. Whoever links it can include
# "FOLDER/x.hpp", and nobody else can. Headers in its sub-folders are its own.
function(cowork_layer folder type)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" EXCEPT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${layer_EXCEPT} "")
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
