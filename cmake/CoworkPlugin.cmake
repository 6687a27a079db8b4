# cowork_add_plugin(NAME SOURCE...) builds NAME.so.
function(cowork_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE cowork::plugin)
  # With default visibility, two plugins in one process would share their inline statics.
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(APPLE)
    target_link_options(${name} PRIVATE LINKER:-exported_symbol,_cowork_plugin)
    return()
  endif()
  target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map")
  if(NOT COWORK_SANITIZE)
    # A missing symbol is then a link error, not a plugin that is skipped.
    target_link_options(${name} PRIVATE LINKER:-z,defs)
  endif()
endfunction()
