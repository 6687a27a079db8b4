if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# GNU ld does not escape spaces in its dependency files, so such a tree would be linked again on every build.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Leaving members out of a designated initializer is how this code takes their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -fdata-sections)
if(APPLE)
  set(COWORK_PORTABLE ON)
  set(COWORK_ORIGIN @loader_path)
  # Before Xcode 26, std::jthread needs this.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>)
  add_link_options(LINKER:-dead_strip LINKER:-dead_strip_dylibs)
else()
  set(COWORK_ORIGIN $ORIGIN)
  add_link_options(LINKER:--as-needed LINKER:--gc-sections LINKER:-z,relro)
endif()
add_compile_definitions(COWORK_HOST_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # It blames the caller of std::stable_sort for what libstdc++ 12 uses inside.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(COWORK_WERROR)
  add_compile_options(-Werror)
endif()
if(COWORK_SANITIZE)
  add_compile_options(-fsanitize=${COWORK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${COWORK_SANITIZE})
  # RapidJSON otherwise keeps flags in its pointers, which the leak checker then cannot follow.
  add_compile_definitions(RAPIDJSON_48BITPOINTER_OPTIMIZATION=0)
endif()
if(COWORK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The build tree has the layout of an install, and everything finds its parts relative to itself.
set(COWORK_PRIVATE_DIR lib/cowork-host)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

function(cowork_place target folder)
  file(RELATIVE_PATH to_libraries "/${folder}" "/${COWORK_PRIVATE_DIR}")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}"
    INSTALL_RPATH "${COWORK_ORIGIN}/${to_libraries}"
    # Otherwise CMake pads the path with empty entries, each of which means the working directory.
    BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION "${folder}")
endfunction()
