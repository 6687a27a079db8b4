cmake_minimum_required(VERSION 3.22)
project(cowork-host VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Tells what an AI agent can do, what it can destroy, and what a task will cost")

option(COWORK_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(COWORK_WERROR "Treat warnings as errors" OFF)
option(COWORK_PORTABLE "On Linux, build the system calls that a Mac uses" OFF)
option(COWORK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(COWORK_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(Dependencies)
include(Embed)
include(Layers)
include(CoworkPlugin)

add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(host)
include(Packaging)

if(COWORK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
